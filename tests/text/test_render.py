from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.render import render
from advsup.text.sentences import split_sentences

Word = namedtuple("Word", "word index label")
PIECES = ["Good", "e-Book", "iPod", "I", "ß", "5", "n't", " ", " ", ".", ",", '"', "(", ")", "$"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def words_of(sentence):
    return [Word(word, at, "X") for at, word in enumerate(sentence.words)]


def visible(text):
    """An abbreviation may absorb a full stop."""
    return text.replace(" ", "").replace(".", "").upper().casefold()


def reorder(text, order, first_tag="X"):
    """`order` holds positions in the source, and new words."""
    (sentence,) = split_sentences(text)
    words = words_of(sentence)
    words[0] = words[0]._replace(label=first_tag)
    chosen = [words[int(one)] if one.isdigit() else Word(one, None, "X") for one in order.split()]
    return render(sentence, chosen)


@given(TEXTS)
def test_the_same_order_gives_back_the_source(text):
    for sentence in split_sentences(text):
        assert render(sentence, words_of(sentence)) == str(sentence)


@given(TEXTS, st.randoms(use_true_random=False))
def test_any_order_changes_only_spacing_and_capitals(text, random):
    for sentence in split_sentences(text):
        words = [*words_of(sentence), Word(",", None, ","), Word("it", None, "PRP")]
        random.shuffle(words)
        rendered = render(sentence, words)
        assert rendered == " ".join(rendered.split())
        letters = "".join(word.word for word in words)
        assert visible(rendered) == visible(letters)


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [
        ("We left at noon.", "2 3 , 0 1 4", "At noon, we left."),
        ("I left at noon.", "2 3 , 0 1 4", "At noon, I left."),
        ("we left at noon .", "2 3 , 0 1 4", "at noon , we left ."),
        ("WE LEFT AT NOON", "2 3 , then 0 1", "AT NOON, THEN WE LEFT"),
        ("NASA left at noon.", "2 3 , 0 1 4", "At noon, NASA left."),
        ("At noon, iPods broke.", "3 4 0 1 5", "iPods broke at noon."),
        ("At noon, @ann left.", "3 4 0 1 5", "@ann left at noon."),
        ("Zoë’s best.", "it 's 0 1 2 3", "It’s Zoë’s best."),
        ('We hated "Up" at noon.', "5 6 , 0 1 2 3 4 7", 'At noon, we hated "Up".'),
        (
            "In the U.S., critics didn't like the $4.50 sequel (Part II).",
            "4 5 6 7 8 9 10 11 12 13 14 15 0 1 2 16",
            "Critics didn't like the $4.50 sequel (Part II) in the U.S.",
        ),
    ],
)
def test_keeps_the_spacing_and_capitals_of_the_source(text, order, expected):
    assert reorder(text, order, "NNP" if text.startswith("Zoë") else "X") == expected


def test_a_name_keeps_its_capital_inside_the_sentence():
    assert reorder("Marlowe left at noon.", "2 3 , 0 1 4", "NNP") == "At noon, Marlowe left."
