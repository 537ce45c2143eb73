import pytest

from advsup.diagnosis.seeds import mean_rate, paired_change
from advsup.paraphrase.candidate import Candidate
from advsup.runs.metrics import attack_metrics, rate
from advsup.runs.records import Outcome

STATUSES = {"F": "failed", "s": "survived", "x": "misclassified"}


def outcomes(letters):
    def attempts(letter):
        return [] if letter == "x" else [Candidate("", flipped=letter == "F")]

    return [
        Outcome(at, "", "yes", "no" if letter == "x" else "yes", STATUSES[letter], attempts(letter))
        for at, letter in enumerate(letters)
    ]


def change(before, after):
    return paired_change(
        list(map(outcomes, before)), list(map(outcomes, after)), lambda one: one.flips
    )


def test_a_model_gains_nothing_by_getting_its_failures_wrong():
    assert attack_metrics(outcomes("xxss"))["failure"]["value"] == 0
    found = change(["FFss"], ["xxss"])
    assert (found["examples"], found["difference"]["value"], found["p_value"]) == (2, 0, 1)


def test_five_cures_of_five_have_the_sign_tests_p_value():
    found = change(["FFFFF" + "s" * 15], ["s" * 20])
    assert (found["before"], found["after"], found["difference"]["value"]) == (25, 0, -25)
    assert found["difference"]["low"] < -25 < found["difference"]["high"] < 0
    assert found["p_value"] == pytest.approx(2 / 32, abs=0.01)


def test_repeating_a_seed_adds_no_certainty():
    assert change(["FFFsss"] * 3, ["ssssFs"] * 3) == change(["FFFsss"], ["ssssFs"])


def test_with_nothing_right_the_change_is_undefined():
    assert change(["xx"], ["ss"])["difference"]["value"] is None


def test_the_mean_over_seeds_leaves_out_undefined_rates():
    mean = mean_rate([rate([1, 0]), rate([1, 1]), rate([])])
    assert (mean["value"], mean["spread"], mean["total"]) == (75, 35.36, 4)
