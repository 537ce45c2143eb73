import pytest

from advsup.paraphrase.kinds import kind_of
from advsup.paraphrase.lexical import LexicalParaphraser, apply_edits, compatible
from advsup.syntax.parsers import load_parser
from advsup.syntax.word_edits import CONSTRUCTIONS

MADE = [
    ("The room was clean and quiet.", "The room was both clean and quiet."),
    ("The room was clean and quiet.", "The room was clean as well as quiet."),
    ("The room was clean and quiet.", "The room was not only clean but also quiet."),
    ("We had a clean, quiet room.", "We had a clean and quiet room."),
    ("The food is good, but the staff are rude.", "The food is good; however, the staff are rude."),
    ("The room has no window.", "The room doesn't have any window."),
    ("The guide didn't give any advice.", "The guide gave no advice."),
    ("There's nothing to eat.", "There isn't anything to eat."),
    ("The bus never arrived.", "The bus didn't ever arrive."),
    ("The sequel fails to surprise us.", "The sequel does not surprise us."),
    ("A quiet hotel near the sea.", "This is a quiet hotel near the sea."),
    ("The hotel needs new beds.", "This hotel needs new beds."),
    ("The hotel is a mess.", "The hotel is in fact a mess."),
]
# No edit by the rule.
KEPT = [
    ("The room was not clean and quiet.", "coordination"),
    ("The room was very clean and quiet.", "coordination"),
    ("The room was small and yet airy.", "coordination"),
    ("It is not only cheap, but it is good.", "coordination"),
    ("The room has no window and no fan.", "negation"),
    ("It offers nothing but noise.", "negation"),
    ("There's no denying it.", "negation"),
    ("He never calls or writes.", "negation"),
    ("It is a pity that we left.", "pointing"),
    ("The hotel that we booked was shut.", "pointing"),
    ("A soft bed, a view and a bath.", "pointing"),
    ("Is the hotel open?", "discourse"),
    ("The hotel is actually shut.", "discourse"),
]


@pytest.fixture(scope="module")
def edits():
    texts = [text for text, _ in (*MADE, *KEPT)]
    return dict(zip(texts, LexicalParaphraser(load_parser()).edits(texts), strict=True))


@pytest.mark.parametrize(("text", "wanted"), MADE)
def test_makes(edits, text, wanted):
    made = [apply_edits(text, [edit]) for edit in edits[text] if edit.rule in CONSTRUCTIONS]
    assert wanted in made


@pytest.mark.parametrize(("text", "rule"), KEPT)
def test_leaves_alone(edits, text, rule):
    assert [edit for edit in edits[text] if edit.rule == rule] == []


def test_a_discourse_word_is_its_own_kind_and_comes_once(edits):
    text = "The room was clean and quiet."
    added = [edit for edit in edits[text] if edit.rule == "discourse"]
    assert {kind_of(text, apply_edits(text, [edit])) for edit in added} == {"discourse"}
    assert len(added) == 2
    assert not any(compatible(one, other) for one in added for other in added)


def test_a_discourse_word_alone_is_no_coverage():
    paraphraser, text = LexicalParaphraser(load_parser()), "The kettle was a Brabantia."
    assert {edit.rule for edit in paraphraser.edits([text])[0]} == {"discourse"}
    assert paraphraser.paraphrase([text], []) == [[]]
