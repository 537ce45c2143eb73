import pytest
import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from advsup.hub import load_pretrained
from advsup.validity import scorers
from advsup.validity.scorers import ENTAILMENT_MODEL, FLUENCY_MODEL, entailment, surprisal

CPU = torch.device("cpu")
TEXTS = [
    "The soup was cold, so we sent it back.",
    "The soup was cold, so we left.",
    "The soup was cold",
    "We sent the soup back because it was cold.",
    "Nobody liked the café's 2 soups 🙂",
    "No",
]
PAIRS = list(zip(TEXTS, TEXTS[1:] + TEXTS[:1], strict=True))


@torch.inference_mode()
def test_entailment_is_that_of_transformers():
    tokenizer = load_pretrained(AutoTokenizer, ENTAILMENT_MODEL)
    model = load_pretrained(AutoModelForSequenceClassification, ENTAILMENT_MODEL).eval()
    # Beyond 128 pieces, distances share buckets.
    pairs = [*PAIRS, (" ".join(TEXTS * 3), TEXTS[3])]
    logits = torch.cat([model(**tokenizer(*pair, return_tensors="pt")).logits for pair in pairs])
    expected = logits.softmax(-1)[:, model.config.label2id["entailment"]].tolist()
    assert entailment(pairs) == pytest.approx(expected, rel=1e-3)


@torch.inference_mode()
def test_surprisal_is_that_of_transformers():
    tokenizer = load_pretrained(AutoTokenizer, FLUENCY_MODEL)
    model = load_pretrained(AutoModelForCausalLM, FLUENCY_MODEL).eval()
    in_floats = scorers.FluencyScorer(CPU, in_int8=False)(TEXTS)
    for text, exact, usual in zip(TEXTS, in_floats, surprisal(TEXTS), strict=True):
        ids = torch.tensor([tokenizer.bos_token_id, *tokenizer(text).input_ids])
        logits = model(ids[None]).logits[0, :-1]
        expected = torch.nn.functional.cross_entropy(logits, ids[1:], reduction="none").tolist()
        assert exact.nats == pytest.approx(expected, abs=1e-3)
        assert usual.nats == pytest.approx(expected, abs=0.5)


def test_a_score_does_not_depend_on_its_batch(monkeypatch):
    monkeypatch.setattr(scorers, "remembered", lambda memory, texts, score: score(texts))
    alone = [surprisal([text])[0].total for text in TEXTS]
    assert [one.total for one in surprisal(TEXTS)] == pytest.approx(alone, abs=1e-3)
    assert entailment(PAIRS) == pytest.approx([entailment([pair])[0] for pair in PAIRS], rel=1e-4)


def test_a_text_that_is_too_long_has_no_score_and_spoils_no_other():
    long = "word " * 600
    assert [one is None for one in surprisal([long, "", "Fine."])] == [True, True, False]
    assert [one is None for one in entailment([(long, "No"), PAIRS[0]])] == [True, False]
