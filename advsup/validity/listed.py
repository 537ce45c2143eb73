"""The word changes of a candidate that the thesaurus lists for their context."""

from collections import Counter
from dataclasses import dataclass

from advsup.paraphrase.lexical.edits import Edit, apply_edits, compatible
from advsup.paraphrase.lexical.passage import Passage
from advsup.paraphrase.lexical.synonyms import synonyms
from advsup.syntax.tree import Tree
from advsup.text.sentences import Sentence
from advsup.text.tokens import Token, plain_words
from advsup.validity.changes import Words
from advsup.validity.structure.lexicon import FUNCTION_WORDS

_NEIGHBOURS = 4


@dataclass(frozen=True)
class _Found:
    edit: Edit
    lost: Counter[str]
    gained: Counter[str]
    # How many of its neighbours stand beside it in the candidate, then its length.
    support: tuple[int, int]


def with_listed_changes(source: Tree, candidate: Words) -> Words:
    """The source after those changes, and no others.

    It splits a candidate into two steps, word changes and the rest, which are judged apart.
    """
    words, wanted = tuple(source.words()), plain_words(" ".join(candidate))
    before, after = _content(plain_words(" ".join(words))), _content(wanted)
    lost, gained = before - after, after - before
    if not lost or not gained:
        return words
    sentence = _spaced_out(words)
    edits = (edit for _, edit in synonyms(Passage(sentence, source)))
    found = filter(None, (_find(edit, sentence.text, wanted) for edit in edits))
    made: list[Edit] = []
    for one in sorted(found, key=lambda one: one.support, reverse=True):
        if one.lost <= lost and one.gained <= gained and all(compatible(one.edit, e) for e in made):
            lost, gained = lost - one.lost, gained - one.gained
            made.append(one.edit)
    return tuple(apply_edits(sentence.text, made).split()) if made else words


def _find(edit: Edit, text: str, wanted: list[str]) -> _Found | None:
    new = edit.replacement.lower().replace("’", "'").split()
    places = [at for at in range(len(wanted)) if wanted[at : at + len(new)] == new]
    if not places:
        return None
    before, after = _content(plain_words(text[edit.start : edit.end])), _content(new)
    if before == after:
        return None
    left, right = plain_words(text[: edit.start]), plain_words(text[edit.end :])
    beside = max(
        _shared(left[::-1], wanted[:at][::-1]) + _shared(right, wanted[at + len(new) :])
        for at in places
    )
    return _Found(edit, before - after, after - before, (beside, len(new)))


def _shared(one: list[str], other: list[str]) -> int:
    """How many of the first few words agree. The edge of a sentence counts as a word."""
    pairs = zip([*one, ""][:_NEIGHBOURS], [*other, ""], strict=False)
    return sum(word == rival for word, rival in pairs)


def _content(words: list[str]) -> Counter[str]:
    return Counter(word for word in words if word not in FUNCTION_WORDS)


def _spaced_out(words: Words) -> Sentence:
    tokens, start = [], 0
    for word in words:
        tokens.append(Token(word, start, start + len(word)))
        start += len(word) + 1
    return Sentence(" ".join(words), tuple(tokens))
