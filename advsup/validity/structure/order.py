"""Checks on where the words went: who does what to whom, and which phrases were torn apart."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from advsup.syntax.tree import Tree
from advsup.validity.structure import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted


def roles(pair: Comparison) -> str | None:
    """What stands on each side of a verb changes sides when its voice changes, and only then."""
    for verb in pair.source.words:
        if not (verb.twin and verb.is_content and _is_verb(verb) and _is_verb(verb.twin)):
            continue
        left, right = _arguments(pair.candidate, verb.twin)
        if not (left and right and left.twin and right.twin):
            continue
        if _is_passive(pair.source, verb) == _is_passive(pair.candidate, verb.twin):
            swapped = right.twin.at < verb.at < left.twin.at
        else:
            swapped = left.twin.at < verb.at < right.twin.at and _has_agent(pair, verb)
        if swapped:
            return f"{quoted([left])} and {quoted([right])} swapped roles around {quoted([verb])}"
    return None


def _is_verb(word: Word) -> bool:
    return word.tag.startswith("VB")


def _arguments(reading: Reading, verb: Word) -> tuple[Word | None, Word | None]:
    def nearest(words: Iterable[Word]) -> Word | None:
        nouns = (word for word in words if word.twin and word.tag.startswith(("NN", "PRP", "WP")))
        return next((word for word in nouns if word.tag != "PRP$"), None)

    following = reading.words[verb.at + 1 :]
    end = next((at for at, word in enumerate(following) if word.after_mark), len(following))
    return nearest(reversed(reading.words[: verb.at])), nearest(following[:end])


def _is_passive(reading: Reading, verb: Word) -> bool:
    if verb.tag not in {"VBN", "VBD"}:
        return False
    earlier = [word for word in reading.words[: verb.at] if word.tag != "RB"]
    if earlier and earlier[-1].stem in {"be", "get"}:
        return True
    return verb.tag == "VBN" and not any(word.stem == "have" for word in earlier[-3:])


def _has_agent(pair: Comparison, verb: Word) -> bool:
    """Whether a "by" came or went, which tells a change of voice from a slip of the tagger."""
    by = [sum(word.text == "by" for word in side.words) for side in (pair.source, pair.candidate)]
    return by[0] != by[1]


def torn_phrases(pair: Comparison) -> str | None:
    """Whole phrases may move, but words that belong together must stay so, and gain no others."""
    recast = [*_recast(pair.source, pair.candidate), *_recast(pair.candidate, pair.source)]
    for here, there, fault in (
        (pair.source, pair.candidate, "{} was separated from {}"),
        (pair.candidate, pair.source, "{} now goes with {}"),
    ):
        for left, right in pairwise(here.words):
            if left not in recast and right not in recast and _parted(left, right, here, there):
                return fault.format(quoted([left]), quoted([right]))
    return None


def _recast(here: Reading, there: Reading) -> Iterator[Word]:
    """The words, on both sides, of each "the film's heart" that is "the heart of the film"."""
    for owner, mark in pairwise(here.words):
        if mark.text != "'s" or mark.twin or not owner.twin or len(mark.path) < 2:
            continue
        if any(word.text == "of" and not word.twin for word in there.words[: owner.twin.at][-5:]):
            whole = here.under(mark.path[-2])
            yield from (*whole, *(word.twin for word in whole if word.twin))


def _parted(left: Word, right: Word, here: Reading, there: Reading) -> bool:
    if not left.twin or not right.twin or right.after_mark:
        return False
    between = there.words[left.twin.at + 1 : right.twin.at]
    if left.twin.at < right.twin.at and not any(word.twin for word in between):
        return False
    return _belong_together(left, right) and not _is_list_reordered(left, right, here, there)


def _belong_together(left: Word, right: Word) -> bool:
    if "CC" in {left.tag, right.tag}:
        return False
    if left.text in lexicon.ARTICLES or left.tag in {"PRP$", "POS", "TO"} or right.tag == "POS":
        return True
    if right.text in {"of", "than"}:
        return True
    shared = _lowest_shared(left, right)
    if shared.label == "PP":
        return left.tag == "IN"
    return shared.label in {"NP", "ADJP", "QP"} and shared is left.path[-1] is right.path[-1]


def _lowest_shared(left: Word, right: Word) -> Tree:
    return next(node for node in reversed(left.path) if right.is_under(node))


def _is_list_reordered(left: Word, right: Word, here: Reading, there: Reading) -> bool:
    """As in "a warm and funny film" for "a funny and warm film", at either end of the list."""
    assert left.twin and right.twin
    follower, leader = there.after(left.twin), there.before(right.twin)
    if follower and follower.twin and _opens_item(follower.twin, here):
        return _opens_item(right.twin, there)
    if leader and leader.twin and _closes_item(leader.twin, here):
        return _closes_item(left.twin, there)
    return False


def _opens_item(word: Word, reading: Reading) -> bool:
    previous = reading.before(word)
    return bool(previous and (word.after_mark or previous.text in {"and", "or", "nor"}))


def _closes_item(word: Word, reading: Reading) -> bool:
    following = reading.after(word)
    return bool(following and (following.after_mark or following.text in {"and", "or", "nor"}))
