"""The word changes of a candidate that the thesaurus or a construction lists for their place."""

from collections import Counter
from dataclasses import dataclass

from advsup.english.edits import Edit, apply_edits, compatible
from advsup.english.lexicon import FUNCTION_WORDS
from advsup.syntax.tree import Tree
from advsup.syntax.word_edits import constructions
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.synonyms import synonyms
from advsup.text.sentences import Sentence
from advsup.text.tokens import Token, plain_words, split_words
from advsup.validity.changes import Words

_NEIGHBOURS = 4


@dataclass(frozen=True)
class _Found:
    edit: Edit
    lost: Counter[str]
    gained: Counter[str]
    # How many of its neighbours stand beside it in the candidate, then its length.
    support: tuple[int, int]


def with_listed_changes(source: Tree, candidate: Words) -> Words:
    """Make in the source those of the candidate's word changes that are listed, and no others.

    It splits a candidate into two steps, word changes and the rest, which are judged apart.
    """
    words, wanted = tuple(source.words()), plain_words(" ".join(candidate))
    before, after = Counter(plain_words(" ".join(words))), Counter(wanted)
    lost, gained = before - after, after - before
    if not lost and not gained:
        return words
    passage = Passage(_spaced_out(words), source)
    text, made = passage.sentence.text, list[Edit]()
    found = (_find(edit, text, wanted) for _, edit in (*synonyms(passage), *constructions(passage)))
    for one in sorted(filter(None, found), key=lambda one: one.support, reverse=True):
        if one.lost <= lost and one.gained <= gained and all(compatible(one.edit, e) for e in made):
            lost, gained = lost - one.lost, gained - one.gained
            made.append(one.edit)
    return tuple(split_words(apply_edits(text, made))) if made else words


def _find(edit: Edit, text: str, wanted: list[str]) -> _Found | None:
    old, new = plain_words(text[edit.start : edit.end]), plain_words(edit.replacement)
    places = [at for at in range(len(wanted)) if wanted[at : at + len(new)] == new]
    if not places or old == new:
        return None
    left, right = plain_words(text[: edit.start]), plain_words(text[edit.end :])
    sides = max(
        (
            (_shared(left[::-1], wanted[:at][::-1]), _shared(right, wanted[at + len(new) :]))
            for at in places
        ),
        key=sum,
    )
    before, after = _content(old), _content(new)
    if before == after:
        # A rewrite adds and drops function words too, so these count only where they stood.
        if not all(sides):
            return None
        before, after = Counter(old), Counter(new)
    return _Found(edit, before - after, after - before, (sum(sides), len(new)))


def _shared(one: list[str], other: list[str]) -> int:
    """Count how many of the first few words agree. The edge of a sentence counts as a word."""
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
