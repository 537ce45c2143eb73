"""Whether a candidate keeps its source's meaning and is grammatical."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import astuple, dataclass
from functools import partial

from advsup.cache import cached, code_hash
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import load_parser
from advsup.syntax.tree import Tree
from advsup.text.penn import unescape
from advsup.text.protected import damage
from advsup.text.sentences import LONGEST_SENTENCE
from advsup.text.tokens import is_word, split_words
from advsup.validity.changes import Words, changed_passages
from advsup.validity.listed import with_listed_changes
from advsup.validity.protocol import BACKWARD, EMPTY, FORWARD, SCORE_DIGITS, Verdict
from advsup.validity.structure import structural_fault
from advsup.validity.structure.reading import Comparison

# A rewrite of the longest sentence that can be paraphrased may be somewhat longer.
_LONGEST_PASSAGE = 3 * LONGEST_SENTENCE // 2
_PAIRS_AT_ONCE = 1000
_TOO_LONG = "a changed sentence is too long to check"

# Set on the tune half of the labelled pairs: see docs/validity.md.
_LEAST_ENTAILMENT = 0.5
_LEAST_ENTAILMENT_WITH_NEW_WORDS = 0.9

# A stage's fault with a passage, if any, and its score.
_Finding = tuple[str | None, float]


@dataclass(frozen=True)
class _Case:
    """A changed passage, whole and in two steps. A step that changes nothing is None."""

    whole: Comparison
    # From the source to the source with the word changes that the thesaurus lists.
    listed: Comparison | None
    # From there to the candidate.
    rest: Comparison | None


class ValidityCheck:
    """Structure, fluency and entailment, in that order. It sees no label and knows no task."""

    # Goes into run signatures: change it whenever a change here can change a verdict.
    name = "v6"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """A verdict for each (source, candidate). The models load when they are first needed."""
        if not pairs:
            return []
        return cached(_settings(), pairs, _verdicts, astuple, lambda row: Verdict(*row))


def _settings() -> object:
    """All that a verdict depends on, besides the two texts."""
    return "verdicts", code_hash(), _parser().settings


def _parser() -> CachedParser:
    return CachedParser(load_parser())


def _verdicts(pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
    starts = range(0, len(pairs), _PAIRS_AT_ONCE)
    return [one for at in starts for one in _through_stages(pairs[at : at + _PAIRS_AT_ONCE])]


def _through_stages(pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
    """A pair has the first fault that is found in any of its passages, and their lowest score."""
    changes = [changed_passages(source, candidate) for source, candidate in pairs]
    faults = [_surface_fault(*pair, found) for pair, found in zip(pairs, changes, strict=True)]
    scores = [float(not fault) for fault in faults]
    waiting = [(at, one) for at, found in enumerate(changes) if not faults[at] for one in found]
    compared = _compare([passages for _, passages in waiting])
    open_cases = [(at, pair) for (at, _), pair in zip(waiting, compared, strict=True)]
    for stage in _STAGES:
        found = stage([pair for _, pair in open_cases]) if open_cases else []
        for (at, _), (fault, score) in zip(open_cases, found, strict=True):
            faults[at], scores[at] = faults[at] or fault, min(scores[at], score)
        open_cases = [(at, pair) for at, pair in open_cases if not faults[at]]
    results = zip(faults, scores, strict=True)
    return [Verdict(not fault, fault, round(score, SCORE_DIGITS)) for fault, score in results]


def _surface_fault(source: str, candidate: str, changes: list[tuple[Words, Words]]) -> str | None:
    for passage in (side for sides in changes for side in sides):
        if not passage:
            return EMPTY.reason
        if len(passage) > _LONGEST_PASSAGE:
            return f"{_TOO_LONG} ({len(passage)} tokens; the limit is {_LONGEST_PASSAGE})"
    if _symbols(source) != _symbols(candidate):
        return "an emoji or a symbol was lost, added or changed"
    return damage(unescape(source), unescape(candidate))


def _symbols(text: str) -> Counter[str]:
    marks = "".join(word for word in split_words(text) if not is_word(word))
    return Counter(mark for mark in marks if mark in "$€£¥" or mark >= "\u2600")


def _compare(passages: Sequence[tuple[Words, Words]]) -> list[_Case]:
    trees = _parsed({side for sides in passages for side in sides})
    halfway = [with_listed_changes(trees[source], candidate) for source, candidate in passages]
    trees |= _parsed(set(halfway) - trees.keys())

    def step(old: Words, new: Words) -> Comparison:
        return Comparison.of(trees[old], trees[new])

    cases = []
    for (source, candidate), middle in zip(passages, halfway, strict=True):
        whole = step(source, candidate)
        if middle == source:
            cases.append(_Case(whole, None, whole))
        elif middle == candidate:
            cases.append(_Case(whole, whole, None))
        else:
            cases.append(_Case(whole, step(source, middle), step(middle, candidate)))
    return cases


def _parsed(passages: Collection[Words]) -> dict[Words, Tree]:
    ordered = sorted(passages)
    return dict(zip(ordered, _parser().parse(ordered) if ordered else [], strict=True))


def _by_rule(fault: str | None) -> _Finding:
    return fault, float(not fault)


def _structure(cases: Sequence[_Case]) -> list[_Finding]:
    return [_by_rule(structural_fault(case.rest) if case.rest else None) for case in cases]


def _fluency(cases: Sequence[_Case]) -> list[_Finding]:
    from advsup.validity.fluency import fluency_faults

    steps = [
        [(step, step is case.listed) for step in (case.listed, case.rest) if step] for case in cases
    ]
    faults = iter(fluency_faults([step for found in steps for step in found], _TOO_LONG))
    return [_by_rule(next(filter(None, [next(faults) for _ in found]), None)) for found in steps]


def _entailment(cases: Sequence[_Case], backward: bool) -> list[_Finding]:
    from advsup.validity.scorers import entailment

    texts = [case.whole.spelt_alike for case in cases]
    scores = entailment([(new, old) if backward else (old, new) for old, new in texts])
    findings = []
    for case, score in zip(cases, scores, strict=True):
        if score is None:
            findings.append(_by_rule(_TOO_LONG))
        else:
            fault = f"{BACKWARD if backward else FORWARD} (entailment {score:.2f})"
            findings.append((fault if score < _least(case) else None, score))
    return findings


def _least(case: _Case) -> float:
    return _LEAST_ENTAILMENT_WITH_NEW_WORDS if case.whole.added else _LEAST_ENTAILMENT


_STAGES: tuple[Callable[[Sequence[_Case]], list[_Finding]], ...] = (
    _structure,
    _fluency,
    partial(_entailment, backward=False),
    partial(_entailment, backward=True),
)
