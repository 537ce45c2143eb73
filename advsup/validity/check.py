"""Whether a candidate keeps its source's meaning and is grammatical."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from advsup.syntax.parsers import load_parser
from advsup.text.detokenise import detokenise
from advsup.text.sentences import LONGEST_SENTENCE
from advsup.text.tokens import is_word, split_words
from advsup.validity.changes import Words, changed_passages
from advsup.validity.structure import structural_fault
from advsup.validity.structure.reading import Comparison, Reading
from advsup.validity.structure.recasting import leaves_wh_in_place

# A rewrite of the longest sentence that can be paraphrased may be somewhat longer.
_LONGEST_PASSAGE = 3 * LONGEST_SENTENCE // 2
_PAIRS_AT_ONCE = 1000
_TOO_LONG = "a changed sentence is too long to check"

# Set on the tune half of the labelled pairs: see docs/validity.md.
_LEAST_ENTAILMENT = 0.5
_LEAST_ENTAILMENT_WITH_NEW_WORDS = 0.9
_MOST_EXTRA_SURPRISAL = 9.5
_SURPRISAL_PER_EXTRA_WORD = 3.5
# "The capital of Peru is what?" is sound, but rare in the text that the language model read.
_SURPRISAL_OF_A_FINAL_WH_WORD = 10.0


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    reason: str | None = None


class ValidityCheck:
    """Structure, fluency and entailment, in that order. It sees no label and knows no task."""

    # Goes into run signatures: change it whenever a change here can change a verdict.
    name = "v2"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """A verdict for each (source, candidate). The models load when they are first needed."""
        return [
            Verdict(fault is None, fault)
            for start in range(0, len(pairs), _PAIRS_AT_ONCE)
            for fault in _faults(pairs[start : start + _PAIRS_AT_ONCE])
        ]


def _faults(pairs: Sequence[tuple[str, str]]) -> list[str | None]:
    changes = [changed_passages(source, candidate) for source, candidate in pairs]
    faults = [_surface_fault(*pair, found) for pair, found in zip(pairs, changes, strict=True)]
    waiting = [(at, one) for at, found in enumerate(changes) if not faults[at] for one in found]
    compared = _compare([passages for _, passages in waiting])
    open_cases = [(at, pair) for (at, _), pair in zip(waiting, compared, strict=True)]
    for stage in _STAGES:
        found = stage([pair for _, pair in open_cases]) if open_cases else []
        for (at, _), fault in zip(open_cases, found, strict=True):
            faults[at] = faults[at] or fault
        open_cases = [(at, pair) for at, pair in open_cases if not faults[at]]
    return faults


def _surface_fault(source: str, candidate: str, changes: list[tuple[Words, Words]]) -> str | None:
    for passage in (side for sides in changes for side in sides):
        if not passage:
            return "one of the texts has no words"
        if len(passage) > _LONGEST_PASSAGE:
            return f"{_TOO_LONG} ({len(passage)} tokens; the limit is {_LONGEST_PASSAGE})"
    if _symbols(source) != _symbols(candidate):
        return "an emoji or a symbol was lost, added or changed"
    return None


def _symbols(text: str) -> Counter[str]:
    marks = "".join(word for word in split_words(text) if not is_word(word))
    return Counter(mark for mark in marks if mark in "$€£¥" or mark >= "\u2600")


def _compare(passages: Sequence[tuple[Words, Words]]) -> list[Comparison]:
    distinct = list(dict.fromkeys(side for sides in passages for side in sides))
    trees = dict(zip(distinct, load_parser().parse(distinct) if distinct else [], strict=True))
    return [Comparison.of(trees[source], trees[candidate]) for source, candidate in passages]


def _structure(pairs: Sequence[Comparison]) -> list[str | None]:
    return [structural_fault(pair) for pair in pairs]


def _fluency(pairs: Sequence[Comparison]) -> list[str | None]:
    from advsup.validity.scorers import surprisal

    scores = surprisal([text for pair in pairs for text in _spelt_alike(pair)])
    faults: list[str | None] = []
    for pair, before, after in zip(pairs, scores[::2], scores[1::2], strict=True):
        if before is None or after is None:
            faults.append(_TOO_LONG)
        elif after - before > _allowance(pair):
            faults.append(f"much less fluent than the source (by {after - before:.0f} nats)")
        else:
            faults.append(None)
    return faults


def _allowance(pair: Comparison) -> float:
    """Every word costs some probability, so a longer candidate is allowed more."""
    extra_words = max(0, pair.candidate.length - pair.source.length)
    allowance = _MOST_EXTRA_SURPRISAL + _SURPRISAL_PER_EXTRA_WORD * extra_words
    return allowance + _SURPRISAL_OF_A_FINAL_WH_WORD * leaves_wh_in_place(pair)


def _entailment(pairs: Sequence[Comparison]) -> list[str | None]:
    from advsup.validity.scorers import entailment

    texts = [_spelt_alike(pair) for pair in pairs]
    scores = entailment([*texts, *((candidate, source) for source, candidate in texts)])
    faults: list[str | None] = []
    both_ways = zip(pairs, scores[: len(pairs)], scores[len(pairs) :], strict=True)
    for pair, forward, backward in both_ways:
        least = _LEAST_ENTAILMENT_WITH_NEW_WORDS if pair.added else _LEAST_ENTAILMENT
        if forward is None or backward is None:
            faults.append(_TOO_LONG)
        elif forward < least:
            faults.append(f"it does not follow from the source (entailment {forward:.2f})")
        elif backward < least:
            faults.append(f"the source does not follow from it (entailment {backward:.2f})")
        else:
            faults.append(None)
    return faults


def _spelt_alike(pair: Comparison) -> tuple[str, str]:
    """Both sides with the same spacing, capitals and ending, so that these sway neither model."""
    names = {"i", *(word.text for word in pair.source.words if word.tag.startswith("NNP"))}

    def spell(reading: Reading) -> str:
        words = (leaf.plain for leaf in reading.tree.leaves())
        text = detokenise(" ".join(word.capitalize() if word in names else word for word in words))
        text = text[:1].upper() + text[1:].rstrip(" .!")
        return text if text.endswith("?") else f"{text}."

    return spell(pair.source), spell(pair.candidate)


_STAGES: tuple[Callable[[Sequence[Comparison]], list[str | None]], ...] = (
    _structure,
    _fluency,
    _entailment,
)
