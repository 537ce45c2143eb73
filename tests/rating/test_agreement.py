import pytest

from advsup.rating.agreement import agreement

# The standard worked example of Krippendorff's alpha: four raters, twelve rows, seven blanks.
RATERS = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
ROWS = [[answer for answer in row if answer != "."] for row in zip(*RATERS, strict=True)]


@pytest.mark.parametrize(("order", "alpha"), [(None, 0.743), ("12345", 0.815)])
def test_the_worked_example(order, alpha):
    assert agreement(ROWS, order)["value"] == alpha


def test_observed_agreement_is_the_share_of_matching_pairs():
    assert agreement(["aa", "bb", "ab", "aa", "b"])["observed"] == 75


def test_raters_who_always_differ_are_below_zero():
    assert agreement(["ab", "ba", "ab"])["value"] < 0


@pytest.mark.parametrize(("rows", "observed"), [([], None), (["a", "b"], None), (["aa"], 100)])
def test_alpha_is_undefined_with_one_rater_or_one_answer(rows, observed):
    found = agreement(rows)
    assert (found["value"], found["observed"]) == (None, observed)
