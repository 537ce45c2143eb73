import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.detokenise import detokenise
from advsup.text.sentences import replace_sentences, split_sentences, why_unusable
from advsup.text.tokens import is_word, split_words

PIECES = ["Good", "bad", "U.S.", "n't", " ", " ", "\n", ".", "!", "...", '"', "(", ")", "-", "😍"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Great cast. Dull plot.", ["Great cast.", "Dull plot."]),
        ("great cast . dull plot .", ["great cast .", "dull plot ."]),
        ("Mr. Lee paid $4.50 in the U.S. today.", ["Mr. Lee paid $4.50 in the U.S. today."]),
        ("Yahoo! is slow. Why?", ["Yahoo! is slow.", "Why?"]),
        ("It is\tslow.\n\nI  left!", ["It is slow.", "I left!"]),
        ("<p>It is slow.<br /><br />I left.</p>", ["It is slow.", "I left."]),
        ("... a fine film.", ["a fine film."]),
        ('"A fine film." (It is long.)', ["A fine film.", "It is long."]),
        (">>>> ...", []),
        ("", []),
    ],
)
def test_splits_sentences(text, sentences):
    assert list(map(str, split_sentences(text))) == sentences


@given(TEXTS)
def test_every_word_is_in_one_sentence_in_order(text):
    found = [word for sentence in split_sentences(text) for word in sentence.words]
    assert list(filter(is_word, found)) == list(
        filter(is_word, split_words(" ".join(text.split())))
    )


@given(TEXTS)
def test_replacing_each_sentence_with_itself_changes_nothing(text):
    if sentences := split_sentences(text):
        same = dict(enumerate(map(str, sentences)))
        assert replace_sentences(sentences, same) == text
        assert replace_sentences(sentences, {}) == text


def test_replacing_leaves_other_sentences_and_framing_marks():
    sentences = split_sentences('Wow 😍! "It is slow." I left.')
    assert replace_sentences(sentences, {2: "Off I went.", 1: "Slow."}) == (
        'Wow 😍! "Slow." Off I went.'
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("  ", "no words"),
        (">>>>", "no words"),
        ("the plot drags and " * 120, "480 tokens is over the limit of 100"),
        ("Half an emoji \ud83d", "not valid Unicode"),
    ],
)
def test_says_why_a_text_is_unusable(text, reason):
    assert reason in why_unusable(text)


def test_one_usable_sentence_is_enough():
    assert why_unusable("Good. " + "The plot drags and " * 120) is None


@pytest.mark.parametrize(
    "unit", ["A.", "a@", "a-", "<a ", "www.", "&a", '" ', " !", "`", "'", "a", ".", ") ", "Mr.  "]
)
def test_long_odd_input_is_read_in_one_pass(unit):
    """A pattern that went back over the text from every position would take minutes here."""
    text = unit * (50_000 // len(unit)) + "Z"
    assert split_sentences(text)[-1].words[-1].endswith("Z")
    assert detokenise(text).endswith("Z")
