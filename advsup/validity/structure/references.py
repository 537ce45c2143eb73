"""Checks that a word which looks back still comes after what it looks back to."""

from collections.abc import Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.syntax.tree import Tree
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted

_EARLY = "{} now comes before what it refers to"
_WORKS = frozenset({"film", "movie", "picture", "book", "novel", "show", "album", "game"})
_SUBORDINATORS = frozenset({"if", "though", "when", "while", "as", "after", "before"})


def early_pronouns(pair: Comparison) -> str | None:
    """A pronoun may overtake its noun only in a subordinate part: "Although it drags, the film"."""
    for word in pair.source.words:
        kind = lexicon.THIRD_PERSON_CLASSES.get(word.text)
        if not kind or not word.twin or is_empty_it(word, pair.source):
            continue
        earlier = [one for one in pair.source.words[: word.at] if not _names_fact(one, pair.source)]
        nouns = [
            one.twin for one in earlier if one.twin and _can_stand_for(kind, one) and _is_topic(one)
        ]
        if not nouns or any(noun.at < word.twin.at for noun in nouns):
            continue
        # "It is long, and it drags": what both refer to is outside the sentence.
        if lexicon.THIRD_PERSON_CLASSES.get(pair.source.words[0].text) == kind:
            continue
        # A passive may do it within one clause: "Its rival was bought by the bank".
        if word.tag == "PRP$" and nouns[0].twin and _clause(word) is _clause(nouns[0].twin):
            continue
        if not _is_subordinate(word.twin, nouns[0]):
            return _EARLY.format(quoted([word]))
    return None


def late_names(pair: Comparison) -> str | None:
    """A title must come before the "it" or "the film" that stands for it in a later clause."""
    titled = (one for one in pair.source.words if one.written.istitle() and one.text != "i")
    names = [(one.at, one.twin) for one in titled if one.twin and _follows_a_link(one, pair.source)]
    for word in pair.source.words:
        previous, moved = pair.source.before(word), word.twin
        is_work = word.text in _WORKS and previous and previous.text == "the"
        if not moved or not (is_work or word.text == "it") or is_empty_it(word, pair.source):
            continue
        overtaken = (name for at, name in names if at < word.at and name.at > moved.at)
        if not all(_is_subordinate(moved, name) for name in overtaken):
            return _EARLY.format(quoted([word]))
    return None


def _follows_a_link(word: Word, reading: Reading) -> bool:
    previous = reading.before(word)
    return bool(previous and previous.text in lexicon.OPENING_LINKS)


def captured_pronouns(pair: Comparison) -> str | None:
    """In "Although its plot drags, the film's end works", "its" must not follow "end"."""
    owners = [
        mark
        for noun, mark in pairwise(pair.source.words)
        if mark.tag == "POS" and mark.is_subject and noun.tag == "NN"
    ]
    for word in pair.source.words:
        if word.text not in {"it", "its"} or not word.twin or is_empty_it(word, pair.source):
            continue
        if any(word.at < one.at and one.twin and one.twin.at < word.twin.at for one in owners):
            return f"{quoted([word])} now seems to refer to another noun"
    return None


def _clause(word: Word) -> Tree | None:
    return next((node for node in reversed(word.path) if node.label in {"S", "SINV"}), None)


def _names_fact(noun: Word, reading: Reading) -> bool:
    """In "the trouble is that it drags", "it" is not the trouble."""
    following = [word.stem for word in reading.words[noun.at + 1 : noun.at + 3]]
    return noun.tag == "NN" and following == ["be", "that"]


def _can_stand_for(kind: str, noun: Word) -> bool:
    if not noun.tag.startswith("NN"):
        return False
    if kind == "they":
        joined = any(part.label == "CC" for node in noun.path[-2:] for part in node.children)
        return noun.tag.endswith("S") or joined or noun.text in lexicon.GROUPS
    if noun.tag.startswith("NNP") or noun.text in lexicon.GROUPS:
        return True
    return noun.tag == "NN" and (noun.text in lexicon.PEOPLE) == (kind != "it")


def _is_topic(noun: Word) -> bool:
    """A pronoun is likely to pick up a topic, but not "fan" in "if you are a fan, see it"."""
    above = [node.label for node in noun.path]
    clause = max((at for at, label in enumerate(above) if label == "S"), default=0)
    if not above or "PP" in above[: clause + 2]:
        return False  # "For the most part, it works"
    if "VP" not in above[clause:] or noun.tag.startswith("NNP"):
        return True
    is_new = noun.path[clause].leaves()[0].label == "EX"
    return is_new or noun.path[-1].leaves()[0].plain in {"the", "this", "these"}


def _is_subordinate(word: Word, noun: Word) -> bool:
    branch = next((node for node in word.path if not noun.is_under(node)), None)
    if not branch or branch.label in {"NP", "VP"}:
        return False
    tensed = (part.children[0].label for part in branch.children if part.label == "VP")
    return branch.label != "S" or all(tag in {"VBG", "VBN", "TO"} for tag in tensed)


def is_empty_it(word: Word, reading: Reading) -> bool:
    """The real subject may come later, as in "it is hard to say" and "it annoys me that"."""
    verb = reading.next_past_adverbs(word)
    if word.text != "it" or not verb or not verb.is_finite:
        return False
    rest = reading.words[verb.at + 1 :]
    for at, one in enumerate(rest[:-1]):
        if one.after_mark or one.text in {"so", "too", "such", "enough"}:
            break
        if at and one.text == "to" and rest[at - 1].text in lexicon.TAKE_EMPTY_IT:
            # Without an object, as in "it is hard to watch", "it" is the film.
            following = rest[at + 2 : at + 5]
            return any(later.tag.startswith(("NN", "PRP", "W", "DT")) for later in following)
        if at and one.text == "that" and one.tag == "IN":
            return rest[at - 1].tag in {"JJ", "PRP"}
    return False


def early_echoes(pair: Comparison) -> str | None:
    """A clause with "also", "does too" or "the result" builds on the clause before it."""
    for words in _echoes(pair.source):
        word = words[0]
        clause = _clause(word)
        if not clause or not word.twin:
            continue
        if any((a.label, b.label) == ("NP", "SBAR") for a, b in pairwise(word.path)):
            continue  # a relative clause builds on its own main clause
        inside = [one.twin.at for one in pair.source.under(clause) if one.twin and one.is_content]
        for verb in pair.source.words[: word.at]:
            if not verb.is_finite or verb.is_under(clause):
                continue
            if verb.text in lexicon.REPORTING_VERBS | lexicon.HEDGING_VERBS:
                continue
            # A lone "is" has no twin, so the next content word shows where its clause went.
            rest = (one.twin for one in pair.source.words[verb.at : word.at] if one.is_content)
            anchor = next(rest, None)
            if anchor and anchor.at > max(inside, default=word.twin.at):
                return _EARLY.format(quoted(words))
    return None


def _echoes(reading: Reading) -> Iterator[list[Word]]:
    yield from (words for _, words in reading.find(lexicon.ECHOES))
    for word in reading.words[1:]:
        if _is_echo(word, reading):
            yield [word]


def _is_echo(word: Word, reading: Reading) -> bool:
    previous, following = reading.words[word.at - 1], reading.after(word)
    if word.tag in {"JJR", "RBR"}:
        has_than = any(one.text == "than" for one in reading.words[word.at :])
        return not has_than and previous.text not in {"no", "any"}
    if not following or following.after_mark:
        # "the cast does", "the cast does not"
        elided = word.stem in {"be", "do", "have"} or word.tag == "MD"
        return elided or word.text in {"too", "either", "so", "not", "one", "that"}
    if word.text == "even":
        return following.text not in _SUBORDINATORS
    if word.text == "so":
        return following.is_finite or previous.stem == "do"
    if word.text == "one":
        is_head = following.text in {"that", "which", "with"}
        return is_head or previous.tag.startswith("JJ") or previous.text in {"this", "that"}
    return word.text == "that" and word.tag == "DT"
