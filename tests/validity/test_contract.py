"""What every check must do, and what is particular to those that users supply."""

import ast
import json
import shutil
from pathlib import Path

import numpy
import pytest
import torch
import transformers

from advsup import AdvsupError, validity
from advsup.neural import saving
from advsup.validity.check import ValidityCheck
from advsup.validity.loading import CHECKS, load_check
from advsup.validity.protocol import Check, Verdict
from advsup.victims.checkpoint import Checkpoint

KETTLE = "I returned the kettle because the lid would not close."
PAIRS = [
    (KETTLE, "Because the lid would not close, I returned the kettle."),
    (KETTLE, "I returned the kettle because the lid would close."),
    ("The film is good.", "The film is good."),
    ("The film is good.", "The plot is not bad."),
    (KETTLE, "Because the lid would not close, I returned the kettle."),
]
LABELS = ["contradiction", "neutral", "ENTAILMENT"]
OWN = "def same(pairs):\n    return [('not' in a) == ('not' in b) for a, b in pairs]\n"


def tiny(folder="nli", labels=LABELS, seed=0, kind=transformers.BertForSequenceClassification):
    """Saves a seeded BERT that reads 32 tokens, and gives the name of its check."""
    words = (
        "[PAD] [UNK] [CLS] [SEP] [MASK] the film plot is good bad not lid kettle close .".split()
    )
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "vocab.txt").write_text("\n".join(words))
    transformers.BertTokenizerFast(f"{folder}/vocab.txt").save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
        initializer_range=0.5,
        id2label=dict(enumerate(labels)),
    )
    torch.manual_seed(seed)
    kind(config).save_pretrained(folder)
    return f"hf:{folder}"


def own_file():
    Path("own.py").write_text(OWN)
    return "own.py:same"


class ByLength:
    name = "by length"

    def check(self, pairs):
        return [Verdict(len(source) == len(candidate)) for source, candidate in pairs]


CHOICES = {
    "builtin": lambda: "builtin",
    "builtin:FOLDER": lambda: f"builtin:{shutil.copytree(saving.SHIPPED / 'check', 'mine')}",
    "none": lambda: "none",
    "hf:NAME": tiny,
    "chat:MODEL@URL": None,
    "file.py:name": own_file,
    "function": lambda: lambda pairs: numpy.array([len(one) % 10 / 10 for _, one in pairs]),
    "object": ByLength,
}


@pytest.fixture(params=CHOICES)
def check(request):
    def answer(asked):
        return "no" if "would close" in asked["messages"][-1]["content"] else "yes"

    make = CHOICES[request.param] or (lambda: request.getfixturevalue("serve_chat")(answer).model)
    return load_check(make())


def assert_sound(verdicts, pairs):
    assert len(verdicts) == len(pairs)
    for verdict in verdicts:
        assert type(verdict.accepted) is bool
        assert type(verdict.score) is float and 0 <= verdict.score <= 1
        assert verdict.accepted or len(verdict.reason.split()) > 2


def test_the_contract_covers_every_check_that_has_a_name():
    assert set(CHECKS) <= set(CHOICES)


def test_a_verdict_does_not_depend_on_the_batch_or_its_order(check):
    assert isinstance(check, Check) and check.name
    assert check.check([]) == []
    together = check.check(PAIRS)
    assert_sound(together, PAIRS)
    for others in (check.check(PAIRS[::-1])[::-1], [check.check([pair])[0] for pair in PAIRS]):
        assert [it.accepted for it in others] == [it.accepted for it in together]
        assert [it.score for it in others] == pytest.approx([it.score for it in together], abs=2e-3)


def test_awkward_text_gets_a_verdict(check, cases):
    lines = (cases / "awkward_text.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    texts += ["", " ", "...", "a\0b \x1b[2J", "caf\udce9 is good", "word " * 700]
    pairs = [pair for text in texts for pair in ((text, "It is good."), ("It is good.", text))]
    assert_sound(check.check(pairs), pairs)


def test_no_check_imports_a_victim():
    """`checkpoint` only reads a transformers model, and the judge is not a check."""
    imported = {
        node.module
        for path in Path(validity.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and path.name != "judge.py"
    }
    assert {one for one in imported if "victims" in str(one)} <= {Checkpoint.__module__}


def test_the_built_in_score_is_a_chance_and_a_copy_is_certain():
    moved, negated, same = ValidityCheck().check(PAIRS[:3])
    assert moved.accepted and 0.5 <= moved.score < 1
    assert not negated.accepted and negated.score < 0.1
    assert (same.accepted, same.score) == (True, 1)


@pytest.mark.parametrize("kind", [list, tuple, numpy.array, torch.tensor, iter])
@pytest.mark.parametrize("answers", [[True, False], [1, 0], [0.5, 0.49]])
def test_a_function_gives_booleans_or_scores(kind, answers):
    verdicts = load_check(lambda pairs: kind(answers)).check(PAIRS[:2])
    assert [it.accepted for it in verdicts] == [True, False]
    assert [it.score for it in verdicts] == pytest.approx(list(map(float, answers)))


@pytest.mark.parametrize(
    "answers",
    [[float("nan")], [7], [-0.1], ["yes"], ["0.9"], [None], [[0.1, 0.9]], [], [1, 1], None, True],
)
def test_any_other_answer_is_refused(answers):
    with pytest.raises(AdvsupError, match="returned .* True, False or a score from 0 to 1"):
        load_check(lambda pairs: answers).check(PAIRS[:1])


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("bultin", "Choose builtin, builtin:FOLDER, none, hf:NAME"),
        ("none:x", "Unknown check"),
        ("hf", "Unknown check"),
        ("hf:", "neither a folder nor a name"),
        ("absent.py:same", "does not exist"),
        ("own.py", "Say which function"),
        ("own.py:other", "has no function"),
        (ValidityCheck, "Give a function"),
        (None, "Give a function"),
    ],
)
def test_a_wrong_choice_fails_at_once(choice, message):
    own_file()
    with pytest.raises(AdvsupError, match=message):
        load_check(choice)


def test_a_name_changes_with_what_was_loaded():
    saved = [{}, {}, {"seed": 1}, {"labels": LABELS[::-1]}]
    names = [load_check(tiny(**options)).name for options in saved]
    assert names[0] == names[1] and len(set(names)) == 3
    before = load_check(own_file()).name
    Path("own.py").write_text(OWN.replace("not", "never"))
    assert load_check("own.py:same").name != before


@pytest.mark.parametrize("labels", [LABELS, ["entailment", "not_entailment"]])
def test_entailment_is_the_lower_of_both_directions_and_accepts_from_nine_tenths(labels):
    label = max(labels, key=lambda one: one.lower() == "entailment")
    accepted = set()
    for seed in range(8):
        check = load_check(tiny(labels=labels, seed=seed))
        model = transformers.pipeline("text-classification", "nli", top_k=None, device="cpu")
        for pair, verdict in zip(PAIRS, check.check(PAIRS), strict=True):
            answers = model(
                [{"text": one, "text_pair": other} for one, other in (pair, pair[::-1])]
            )
            least = min(it["score"] for way in answers for it in way if it["label"] == label)
            assert verdict.score == pytest.approx(least, abs=1e-3)
            assert verdict.accepted == (least >= 0.9)
            accepted.add(verdict.accepted)
    assert accepted == {True, False}


def test_a_model_without_an_entailment_label_or_with_a_random_head_is_refused():
    with pytest.raises(AdvsupError, match="none of its labels .* is named entailment"):
        load_check(tiny(labels=["negative", "positive"]))
    with pytest.raises(AdvsupError, match="not a sequence classifier"):
        load_check(tiny(kind=transformers.BertModel))
    config = Path("nli/config.json")
    config.write_text(config.read_text().replace("BertModel", "BertForSequenceClassification"))
    with pytest.raises(AdvsupError, match="drawn at random"):
        load_check("hf:nli").check(PAIRS)


def test_a_long_text_is_compared_where_it_changed_and_never_cut():
    check, padding = load_check(tiny()), "The lid is bad. " * 20
    alone, padded, long = check.check(
        [PAIRS[3], tuple(padding + one for one in PAIRS[3]), ("good " * 40, "bad " * 40)]
    )
    assert padded.score == pytest.approx(alone.score, abs=1e-3) and alone.score > 0
    assert not long.accepted and "too long to check (83 tokens; the model reads 32)" in long.reason


def test_cached_entailment_loads_no_weights(cache_folder, monkeypatch):
    first = load_check(tiny()).check(PAIRS)
    monkeypatch.delattr(Checkpoint, "model")
    assert load_check("hf:nli").check(PAIRS) == first
