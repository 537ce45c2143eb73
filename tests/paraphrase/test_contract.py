"""What every paraphraser must do, and the steps that are found for one that gives only texts."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import advsup
from advsup import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.loading import BUILT_IN, load_paraphrasers
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.steps import Step, aligned_step, changed_span
from advsup.syntax.frequent import shipped_templates

KETTLE = "I returned the kettle because the lid would not close."
TEXTS = [KETTLE, "Fine.", f"The room was big,  but the food was awful.\n{KETTLE}", KETTLE]
SINCE = KETTLE.replace("because", "since")
OWN = "def swap(texts): return [[t.replace('because', 'since')] * ('because' in t) for t in texts]"
CHOICES = [*BUILT_IN, "own.py:swap", "file:own.tsv", "file:saved.jsonl"]
WORDS = st.lists(st.sampled_from("a b c ab é big. , I".split()), min_size=1, max_size=8)


@pytest.fixture(params=CHOICES)
def paraphraser(request):
    Path("own.py").write_text(OWN)
    Path("own.tsv").write_text(f"source\tparaphrase\n{KETTLE}\t{SINCE}\n")
    saved = {"format": 1, "source": KETTLE, "paraphrase": SINCE, "label": "a", "verified": True}
    Path("saved.jsonl").write_text(json.dumps(saved))
    [loaded] = load_paraphrasers(request.param)
    assert isinstance(loaded, Paraphraser)
    assert loaded.name == load_paraphrasers(request.param)[0].name
    return loaded


@pytest.fixture(params=["paraphrase", "every_paraphrase"])
def make(request, paraphraser):
    return lambda texts: getattr(paraphraser, request.param)(texts, shipped_templates(10))


def test_a_text_gets_the_same_candidates_in_any_batch(make):
    together = make(TEXTS)
    assert together[0] and make([]) == []
    assert together == [make([text])[0] for text in TEXTS] == make(TEXTS[::-1])[::-1]


def test_a_candidates_named_steps_lead_to_its_text_and_survive_storing(follow_steps, make):
    for source, group in zip(TEXTS, make(TEXTS), strict=True):
        for one in group:
            assert follow_steps(source, one.steps).split() == one.text.split()
            assert one.steps and all(
                it.name and it.paraphraser == one.paraphraser for it in one.steps
            )
            assert Candidate.from_json(json.loads(json.dumps(one.to_json())), None) == one


@given(WORDS, WORDS)
def test_aligned_spans_rebuild_any_text(follow_steps, old, new):
    source, text = " ".join(old), " ".join(new)
    whole = Step("own", "", (changed_span(source, text),), "sentence")
    assert follow_steps(source, [aligned_step("own", source, text)]) == text
    assert follow_steps(source, [whole]) == text


@pytest.mark.parametrize(
    ("text", "name", "scope"),
    [
        (SINCE, "because -> since", "phrase"),
        (
            SINCE.replace("returned", "sent back"),
            "returned -> sent back; because -> since",
            "phrase",
        ),
        (KETTLE.replace("would not", "just would not"), "lid -> lid just", "phrase"),
        ("Because the lid would not close, I returned the kettle.", "reworded", "sentence"),
    ],
)
def test_a_small_change_is_named_and_a_move_is_a_rewrite(text, name, scope):
    step = aligned_step("own", KETTLE, text)
    assert (step.name, step.scope) == (name, scope)


def test_a_rewrite_is_named_for_its_tree_rule():
    [[found]] = advsup.paraphrase([KETTLE], paraphraser="rules", template="SBAR , NP VP .")
    assert "front" in found.steps[0].name


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda texts: texts, "returned a bare str for one text"),
        (lambda texts: [], "returned 0 results for 1 inputs"),
        (lambda texts: None, "returned an object of type NoneType"),
        (lambda texts: [[1]], "returned a paraphrase of type int"),
        (lambda texts: 1 / 0, "On every input tried.*ZeroDivisionError"),
        (7, "Give a function"),
        ("own.py", "own.py:name"),
        ("absent.py:swap", "paraphraser file absent.py does not exist"),
    ],
)
def test_a_faulty_function_is_refused_with_the_cause(function, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.paraphrase([KETTLE], paraphraser=function)
