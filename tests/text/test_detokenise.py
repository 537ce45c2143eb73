import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.detokenise import detokenise
from advsup.text.penn import escape_brackets, unescape
from advsup.text.printable import printable
from advsup.text.tokens import letters_key


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("It does n't work , does it ?", "It doesn't work, does it?"),
        ("I don 't know .", "I don't know."),
        ("`` Up '' is Pixar 's best -LRB- so far -RRB- .", '"Up" is Pixar\'s best (so far).'),
        ('He said " no " twice !', 'He said "no" twice!'),
        ("a $ 40 million writer\\/director -lrb- 5 % -rrb-", "a $40 million writer/director (5%)"),
        ("the kids ' ` classic ' is gon na last", "the kids' 'classic' is gonna last"),
        ("slow ... but a .38 helps -- really", "slow ... but a .38 helps -- really"),
    ],
)
def test_gives_ordinary_spelling_and_leaves_it_alone(tokens, text):
    assert detokenise(tokens) == text
    assert detokenise(text) == text


@given(st.text() | st.text("ant's `\".,()$!", max_size=30))
def test_never_changes_a_letter(text):
    assert list(filter(str.isalnum, detokenise(text))) == list(filter(str.isalnum, unescape(text)))


def test_bracket_escapes_are_undone():
    assert unescape(escape_brackets(":-) (a)")) == ":-) (a)"
    assert letters_key(detokenise("-LRB- a -RRB-")) == "a"


def test_printable_spells_out_only_control_characters():
    assert printable("é😍 \x1b[2J\n\u202e\ud83d") == "é😍 \\x1b[2J\\n\\u202e\\ud83d"
