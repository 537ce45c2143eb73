import pytest

from advsup.paraphrase.kinds import kind_of

LEFT = "We left because the film was dull."


@pytest.mark.parametrize(
    ("source", "paraphrase", "kind"),
    [
        (LEFT, "Because the film was dull, we left.", "syntactic"),
        (LEFT, "The film was dull, so we left.", "syntactic"),
        ("She wrote the book.", "The book was written by her.", "syntactic"),
        ("A dull film.", "It's a dull film.", "syntactic"),
        ("Why is it red?", "For what reason is it red?", "syntactic"),
        (LEFT, "We left because the movie was boring.", "lexical"),
        (LEFT, "We left because the flim was dull.", "lexical"),
        ("A dull film.", "An uninteresting film.", "lexical"),
        ("It isn't late.", "It is not late.", "lexical"),
        ("They decided.", "They made a decision.", "lexical"),
        ("We left because of the rain.", "We left due to the rain.", "lexical"),
        (LEFT, "Because the movie was dull, we left.", "both"),
        ("A dull film.", "It's a boring film.", "both"),
        (LEFT, "In fact, we left because the film was dull.", "discourse"),
        ("Well, it is, of course, late.", "It is late.", "discourse"),
        ("It works well.", "It works.", "lexical"),
    ],
)
def test_kind(source, paraphrase, kind):
    assert kind_of(source, paraphrase) == kind
    assert kind_of(paraphrase, source) == kind
