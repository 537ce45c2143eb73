import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from advsup.hub import load_pretrained
from advsup.neural import deberta, int8
from advsup.neural.low_rank import LowRank
from advsup.neural.pretrained import Weights
from advsup.validity.network import CHANGED, KEPT, MOVED, Answer, encode, joint_log_odds
from advsup.validity.protocol import BASE_MODEL

TEXTS = ["The soup was cold, so we sent it back.", "Nobody liked the café's 2 soups 🙂", "No"]


@torch.inference_mode()
def test_the_encoder_is_that_of_transformers():
    tokenizer = load_pretrained(AutoTokenizer, BASE_MODEL)
    model = load_pretrained(AutoModelForSequenceClassification, BASE_MODEL).eval()
    # Beyond 128 pieces, distances share buckets.
    rows = [tokenizer(text, TEXTS[0]).input_ids for text in [*TEXTS, " ".join(TEXTS * 6)]]
    weights = Weights(BASE_MODEL, torch.device("cpu"))
    ours = deberta.Deberta(weights, lambda _, weight, bias: int8.linear(weight, bias))
    pooled, _ = ours(rows, torch.zeros(()), depth=1)
    expected = torch.cat([model(torch.tensor([row])).logits for row in rows])
    assert torch.allclose(model.classifier(pooled), expected, atol=1e-3)


def test_each_piece_is_marked_with_what_became_of_it():
    [row] = encode([("The big dog saw a cat .", "the dog saw a big rat.")])
    fates = [mark % 3 for mark in row.marks]
    assert fates[1:8] == [KEPT, MOVED, KEPT, KEPT, KEPT, CHANGED, KEPT]
    assert fates[9:-1] == [KEPT, KEPT, KEPT, KEPT, MOVED, CHANGED, KEPT]
    assert row.place(14) == (1, len("the dog saw a big ra"), False)


def test_the_joint_chance_is_the_product():
    odds = torch.tensor([0.3, -1.2])
    joint = torch.tensor(joint_log_odds(*(Answer(one, 0) for one in odds.tolist())))
    assert joint.sigmoid().item() == pytest.approx(odds.sigmoid().prod().item())


@pytest.mark.parametrize(("switch", "tolerance"), [("off", 1e-4), ("", 0.05)])
def test_a_low_rank_change_trains_as_it_runs(monkeypatch, switch, tolerance):
    monkeypatch.setenv("ADVSUP_INT8", switch)
    torch.manual_seed(0)
    changes, weight, bias = LowRank({"a": (64, 32)}, 4), torch.randn(32, 64), torch.randn(32)
    torch.nn.init.normal_(changes.up["a"])
    states, pull = torch.randn(50, 64, requires_grad=True), torch.randn(50, 32)
    exact = states @ (weight + changes.up["a"] @ changes.down["a"]).T + bias
    trained = changes.trainable("a", weight, bias)(states)
    wanted = [states, changes.up["a"], changes.down["a"]]
    gradients = [torch.autograd.grad(one, wanted, pull) for one in (trained, exact)]
    merged = changes.merged("a", weight, bias)(states.detach())
    for found, expected in [(trained, exact), (merged, exact), *zip(*gradients, strict=True)]:
        assert (found - expected).norm() < tolerance * expected.norm()
