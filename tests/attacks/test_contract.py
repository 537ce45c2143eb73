"""What both attacks must do with any paraphraser, check and goal."""

from types import SimpleNamespace

import pytest

import advsup
from advsup.attacks.goal import AnotherLabel
from advsup.runs.folder import Run
from advsup.validity.protocol import Verdict
from advsup.victims.querying import Answer

ROWS = [
    ("I returned the big kettle because the lid was loose.", "bad"),
    ("We kept the lamp because it was bright.", "good"),
    ("The mug arrived late.", "good"),
]
pytestmark = pytest.mark.parametrize("budget", [None, 30])


def swaps(texts):
    pairs = [("because", "since"), ("big", "large")]
    return [[text.replace(*pair) for pair in pairs if pair[0] in text] for text in texts]


def model(pulls):
    def predict(texts):
        leads = [(-1 if "returned" in it or "late" in it else 1) for it in texts]
        leads = [
            lead + sum(pull for word, pull in pulls.items() if word in text)
            for lead, text in zip(leads, texts, strict=True)
        ]
        return [{"good": lead, "bad": 0.0} for lead in leads]

    return predict


def attack(pulls, budget, paraphraser=swaps):
    check = SimpleNamespace(name="lenient", check=lambda pairs: [Verdict(True) for _ in pairs])
    return advsup.attack(model(pulls), ROWS, paraphraser=paraphraser, budget=budget, check=check)


def test_a_users_function_is_attacked_with_and_its_steps_are_stored(budget):
    first, second, third = Run.read(attack({"since": 3}, budget).folder).examples
    assert [one.status for one in (first, second, third)] == ["failed", "survived", "misclassified"]
    flip = first.verified_flips[0]
    assert [(it.paraphraser, it.name) for it in flip.steps] == [("swaps", "because -> since")]
    assert (first.confidence, flip.confidence) == (0.7311, 0.8808)
    assert [one.flipped for one in second.paraphrases] == [False]


def test_only_a_search_combines_a_users_steps_with_any_others(follow_steps, budget):
    run = attack({"large": 0.6, "Because": 0.6}, budget, ["rules", swaps])
    assert (run.examples[0].status == "failed") == bool(budget)
    for outcome in run.examples:
        assert all(follow_steps(outcome.text, it.steps) == it.text for it in outcome.paraphrases)
    both = attack({"since": 0.6, "large": 0.6}, budget).examples[0].flips
    assert [len(flip.steps) for flip in both] == [2] * bool(budget)


def test_a_users_function_that_raises_on_one_text_costs_only_that_row(budget):
    def fussy(texts):
        if any("lamp" in text for text in texts):
            raise ValueError("no lamps")
        return swaps(texts)

    first, second, _ = attack({"since": 2}, budget, fussy).examples
    assert (first.status, second.status) == ("failed", "error")
    assert "the paraphraser fussy raised ValueError: no lamps" in second.reason


def test_the_goal_alone_decides_what_a_flip_is(budget, monkeypatch):
    class Unsure(AnotherLabel):
        def is_flip(self, answer: Answer) -> bool:
            return super().is_flip(answer) or answer.confidence < 0.6

    monkeypatch.setattr("advsup.attacks.trial.goal_for", lambda row, _: Unsure(row.label))
    run = attack({"since": 0.9}, budget)
    assert run.examples[0].verified_flips[0].prediction == "bad"
    assert run.metrics["verified_failure"]["count"] == 1
    assert len((run.folder / "failures.jsonl").read_text().splitlines()) >= 1
