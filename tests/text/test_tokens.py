from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.tokens import letters_key, plain_words, split_words, tokenise

MARKS = st.text("aAI.n't’s 1,:@#/&<>-!?`\"()*\n😍\u200d\u0301", max_size=40)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It isn't Zoë's, I’m sure.", "It is n't Zoë 's , I ’m sure ."),
        ("In the U.S., it cost $4.50 (Part II).", "In the U.S. , it cost $ 4.50 ( Part II ) ."),
        ("Mr. J. Smith's well-made '70s film", "Mr. J. Smith 's well-made '70s film"),
        ("See https://example.com/a_b?x=1&y=2, now", "See https://example.com/a_b?x=1&y=2 , now"),
        ("Ask @helpdesk or a.b@example.com.", "Ask @helpdesk or a.b@example.com ."),
        ("<b>Bold</b> &amp; 1,000 more...", "<b> Bold </b> &amp; 1,000 more ..."),
        ("Wow😍😍--really?!", "Wow 😍😍 -- really ?!"),
        ("A 👩\u200d👧 film", "A 👩\u200d👧 film"),
        ("cafe\u0301s", "cafe\u0301s"),
    ],
)
def test_splits_as_a_treebank_does(text, tokens):
    assert split_words(text) == tokens.split()


@given(st.text() | MARKS)
def test_every_visible_character_lands_in_exactly_one_token(text):
    tokens = tokenise(text)
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    assert all(left.end <= right.start for left, right in pairwise(tokens))
    assert "".join("".join(token.text for token in tokens).split()) == "".join(text.split())
    assert split_words(text) == [token.text for token in tokens]


def test_plain_words_ignore_case_punctuation_and_the_kind_of_apostrophe():
    assert plain_words("It’s GOOD, really!") == plain_words("it's good really")
    assert plain_words("good, not bad") != plain_words("bad, not good")


def test_letters_key_ignores_how_a_text_was_tokenised():
    assert letters_key("It ca n't be well - made .") == letters_key("it can't be well-made.")
