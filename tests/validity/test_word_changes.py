import pytest

from advsup.syntax.parsers import load_parser
from advsup.text.tokens import split_words
from advsup.validity.check import ValidityCheck
from advsup.validity.listed import with_listed_changes

SOURCE = "We left early because the film was dull and the acting was terrible."
SOUND = [
    "We left early because the movie was tedious and the acting was abysmal.",
    "Because the movie was dull and the acting was dreadful, we left early.",
    # The thesaurus does not list this one.
    "We left early because the film was dull and the acting was horrendous.",
]
FAULTY = [
    ("We left early because the film was dull and the acting was terirble.", "misspelling"),
    ("We left early because the film was dull and the acting was terrific.", ""),
    ("We left early because the membrane was dull and the acting was terrible.", "entailment"),
    ("We left ancient because the film was dull and the acting was terrible.", "fits much worse"),
    ("The movie was tedious and the acting was awful because we left early.", "cause"),
    ("We left early because the movie was dull and the acting was a abysmal.", ""),
]


@pytest.fixture(scope="module")
def verdicts():
    candidates = [*SOUND, *(candidate for candidate, _ in FAULTY)]
    found = ValidityCheck().check([(SOURCE, candidate) for candidate in candidates])
    return dict(zip(candidates, found, strict=True))


@pytest.mark.parametrize("candidate", SOUND)
def test_accepts(verdicts, candidate):
    assert verdicts[candidate].reason is None


@pytest.mark.parametrize(("candidate", "reason"), FAULTY)
def test_rejects(verdicts, candidate, reason):
    assert not verdicts[candidate].accepted
    assert reason in verdicts[candidate].reason


def test_only_listed_changes_are_carried_to_the_place_where_they_were_made():
    (tree,) = load_parser().parse([split_words("The film is short, but the film is dull.")])
    candidate = split_words("The film is purple, but the movie is boring.")
    halfway = " ".join(with_listed_changes(tree, tuple(candidate)))
    assert halfway == "The film is short , but the movie is boring ."


def test_much_rarer_wording_is_rejected_although_the_thesaurus_lists_it():
    source = "It is a loud and mainly unfunny comedy."
    [verdict] = ValidityCheck().check([(source, source.replace("unfunny", "laugh-free"))])
    assert "much rarer" in verdict.reason
