import pytest

from advsup.paraphrase.lexical import LexicalParaphraser, apply_edits
from advsup.syntax.parsers import load_parser

MADE = [
    ("The talk was boring at times.", "The talk was dull at times."),
    ("The second act is unconvincing.", "The second act is not convincing."),
    ("It is a hard question.", "It is a difficult question."),
    ("The play is badly written.", "The play is poorly written."),
    ("We had a very small room.", "We had a tiny room."),
]
# Each text, with a word that would change its strength, its sense or its grammar.
AVOIDED = [
    ("It is a good film.", "decent"),
    ("It is the greatest film of the year.", "most"),
    ("The sequel is deadly dull.", "lethal"),
    ("They try hard to please.", "difficult"),
    ("It is a pleasant enough dish.", "sufficient"),
    ("The play is unfunny and slow.", "not"),
]


@pytest.fixture(scope="module")
def rewrites():
    texts = [text for text, _ in (*MADE, *AVOIDED)]
    found = LexicalParaphraser(load_parser()).edits(texts)
    return {
        text: [apply_edits(text, [edit]) for edit in edits if edit.rule == "synonym"]
        for text, edits in zip(texts, found, strict=True)
    }


@pytest.mark.parametrize(("text", "wanted"), MADE)
def test_makes(rewrites, text, wanted):
    assert wanted in rewrites[text]


@pytest.mark.parametrize(("text", "word"), AVOIDED)
def test_avoids(rewrites, text, word):
    assert [one for one in rewrites[text] if word in one.rstrip(".").split()] == []
