"""Checks on coordination: what may change places, and what must stay on its side of the "and"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from advsup.english import lexicon
from advsup.english.inflection import stem
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted

_LINKS = frozenset({"and", "or"})
_COVER_BOTH = lexicon.SENTENCE_ADVERBS.union(
    "so alternately simultaneously equally really truly".split()
)
_SERIES = [list(map(stem, row)) for row in lexicon.SERIES]
_COMPLETE_AN_ADJECTIVE = frozenset({"to", "of", "enough", "with", "about", "for", "by"})


@dataclass(frozen=True)
class _Swap:
    """Two neighbours in one of the source's lists stand in the other order in the candidate."""

    first: list[Word]
    second: list[Word]
    by_comma: bool


def swapped_conjuncts(pair: Comparison) -> str | None:
    for swap in _swaps(pair.source):
        both = f"{quoted(swap.first)} and {quoted(swap.second)}"
        if _is_ordered(swap):
            return f"the order of {both} matters"
        if _shifts_modifier(swap, pair.source):
            return f"swapping {both} changes what a modifier covers"
    return None


def _swaps(source: Reading) -> Iterator[_Swap]:
    for left, following in pairwise(source.words):
        by_comma = following.text not in _LINKS
        right = following if by_comma else source.after(following)
        if not right or not left.twin or (by_comma and not right.after_mark):
            continue
        shared = next((node for node in reversed(left.path) if right.is_under(node)), None)
        if by_comma and not (shared and shared.label in {"NP", "ADJP", "UCP"}):
            continue
        if right.twin and right.twin.at < left.twin.at:
            yield _Swap(_item(left, -1, source)[::-1], _item(right, 1, source), by_comma)


def _item(edge: Word, step: int, source: Reading) -> list[Word]:
    """Return the words that moved together with `edge`, going outwards from the link."""
    words = [edge]
    while 0 <= (at := words[-1].at + step) < len(source.words):
        last, word = words[-1], source.words[at]
        parted = (word if step > 0 else last).after_mark or word.text in _LINKS
        if parted or not last.twin or not word.twin or word.twin.at != last.twin.at + step:
            break
        words.append(word)
    return words


def _is_ordered(swap: _Swap) -> bool:
    """Order matters in a set pair, a sequence or a climax, or if one item leans on the other."""
    first, second = swap.first[-1].stem, swap.second[-1].stem
    if any(first in row and second in row[row.index(first) + 1 :] for row in _SERIES):
        return True
    if swap.first[0].tag == "JJS" or swap.first[0].text in {"other", "same", "own", "such"}:
        return swap.second[0].tag != "JJS"  # these come before a plain adjective
    is_clause = any(word.is_finite for word in swap.second)
    return not is_clause and any(word.text in lexicon.COME_SECOND for word in swap.second)


def _shifts_modifier(swap: _Swap, source: Reading) -> bool:
    first, second = swap.first, swap.second
    if any(word.is_finite for word in (*first, *second)):
        return False
    previous = None if first[0].after_mark else source.before(first[0])
    if previous and previous.text not in _COVER_BOTH and _modifies(previous, first[0]):
        return True  # "a fiercely clever and subtle film"
    for long, short in ((first, second), (second, first)):
        # "dull and utterly useless", "great acting and music"
        if len(long) > 1 and len(short) == 1 and _modifies(long[0], long[1]):
            same_kind = _is_noun(long[-1]) == _is_noun(short[0])
            if same_kind and long[-1].tag != "VBN" and not (swap.by_comma and not _is_noun(*short)):
                return True
    if _is_adjective(first[-1]) and len(second) > 1 and _is_noun(second[-1]):
        return any(map(_is_adjective, second))  # both adjectives went with that noun
    following = source.after(second[-1])
    if not following or following.after_mark or not _is_adjective(second[-1]):
        return False
    return following.text in _COMPLETE_AN_ADJECTIVE  # "cheap and easy to use"


def _modifies(word: Word, head: Word) -> bool:
    if _is_noun(head):
        return word.tag == "JJ"
    is_adverb = word.tag == "RB" and word.text.endswith("ly")
    return _is_adjective(head) and (is_adverb or word.text in lexicon.DEGREE_ADVERBS)


def _is_noun(word: Word) -> bool:
    return word.tag.startswith("NN")


def _is_adjective(word: Word) -> bool:
    return word.tag in {"JJ", "VBN", "VBG"}


def crossed_link(pair: Comparison) -> str | None:
    """No phrase may go from the clause after "but" into the one that is conceded."""
    for link in pair.source.words:
        if link.text != "but" or not link.twin or not link.path or link.path[-1].label != "S":
            continue
        later = [word for word in pair.source.under(link.path[-1]) if word.at > link.at]
        sides: dict[bool, list[Word]] = {}
        for word in later:
            if word.twin and word.is_content and _is_single(word, pair.source):
                sides.setdefault(word.twin.at < link.twin.at, []).append(word)
        if len(sides) > 1:
            return f"{quoted(sides[True])} was moved into another clause"
    return None


def broken_correlative(pair: Comparison) -> str | None:
    if _is_completed(pair.source) and not _is_completed(pair.candidate):
        return "'not only' lost its 'but'"
    return None


def _is_completed(reading: Reading) -> bool:
    """Tell whether a "but" follows the "not only", if there is one."""
    text = " ".join(word.text for word in reading.words)
    _, found, rest = text.partition("not only ")
    return not found or "but" in rest.split()


def _is_single(word: Word, reading: Reading) -> bool:
    """A word that occurs twice may have been aligned with the wrong one."""
    return sum(other.stem == word.stem for other in reading.words) == 1


def split_conjuncts(pair: Comparison) -> str | None:
    """Only whole descriptions can each get their own "is"."""
    for link in pair.source.words[1:-1]:
        left, right = pair.source.words[link.at - 1], pair.source.words[link.at + 1]
        if link.text != "and" or not right.twin or right.twin.at < 2:
            continue
        copula = pair.candidate.words[right.twin.at - 1]
        if copula.stem != "be" or copula.twin or not left.twin or left.twin.at > copula.at:
            continue
        if right.tag == "PRP$":  # "a study of grief and its cost"
            return f"{quoted([right])} was separated from {quoted([left])}"
        for word in reversed(pair.source.words[: link.at]):
            if word.text == "and":
                break
            if word.text in lexicon.NEED_TWO:
                return f"{quoted([word])} lost its second part"
        head = next((one for one in pair.source.words[right.at :] if not _is_adjective(one)), None)
        if _is_adjective(left) and _is_adjective(right) and head and _is_noun(head):
            return f"{quoted([left])} was separated from {quoted([head])}"
    return None
