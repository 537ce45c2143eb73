import pytest

from advsup import AdvsupError
from advsup.paraphrase.bleu import bleu_filter, check_threshold, sentence_bleu
from advsup.paraphrase.candidate import Candidate

SOURCE = "We waited an hour despite our booking."
FRONTED = "Despite our booking, we waited an hour."


def kept(texts, threshold):
    candidates = [Candidate(text) for text in texts]
    return [one.text for one in bleu_filter(SOURCE, candidates, threshold)]


def test_bleu_is_the_geometric_mean_of_three_precisions():
    assert sentence_bleu(SOURCE, FRONTED) == round((8 / 9 * 5 / 8 * 3 / 7) ** (1 / 3), 4)


def test_a_short_paraphrase_pays_the_brevity_penalty():
    assert sentence_bleu(SOURCE, "We waited an hour") == pytest.approx(0.3679)  # e ** (1 - 8 / 4)


def test_case_and_spacing_do_not_count():
    assert sentence_bleu("It isn't bad, really.", "it is n't bad , really .") == 1
    assert sentence_bleu("It isn’t bad.", "It isn't bad.") == 1
    assert sentence_bleu("Superb", "superb") == 1


def test_unrelated_or_empty_text_scores_zero():
    assert sentence_bleu(SOURCE, "No words shared") == sentence_bleu(SOURCE, "") == 0


def test_the_threshold_is_inclusive():
    bleu = sentence_bleu(SOURCE, FRONTED)
    assert kept([FRONTED], bleu) == [FRONTED]
    assert kept([FRONTED], bleu + 0.001) == []


def test_copies_and_empty_texts_are_dropped_at_any_threshold():
    copies = [SOURCE, "we waited an hour, despite our booking!", "", "..."]
    assert kept([*copies, FRONTED, FRONTED.lower()], 0) == [FRONTED]


@pytest.mark.parametrize("threshold", [50, -0.1, float("nan")])
def test_a_threshold_on_another_scale_is_refused(threshold):
    with pytest.raises(AdvsupError, match="from 0 to 1"):
        check_threshold(threshold)
