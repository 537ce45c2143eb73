"""Trying each leading cause on every text that it fits, as Ribeiro et al. (2018) try a rule."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress

from advsup.data.examples import sample_positions
from advsup.diagnosis.causes import Cause, Causes, Change, failed_sample
from advsup.diagnosis.probing import Probe, Prober
from advsup.diagnosis.undoing import smallest_changes
from advsup.isolation import isolating
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.descriptions import is_structural
from advsup.paraphrase.steps import aligned_step
from advsup.paraphrase.swaps import Swap, SwapParaphraser
from advsup.progress import progress
from advsup.runs.records import Outcome
from advsup.text.layout import single_spaced

MOST_TEXTS_TRIED = 10_000
_SWAPS_A_CAUSE, _MOST_WORDS_SWAPPED = 5, 8
_PUNCTUATION = ",.;:!?"


def find_causes(outcomes: Iterable[Outcome], prober: Prober) -> Causes:
    """`outcomes` are read several times. Nothing that is found here counts in Failure."""
    chunks = prober.chunks(failed_sample(outcomes))
    causes = Causes.among([one for chunk in chunks for one in smallest_changes(chunk, prober)])
    if causes.leading:
        try_causes(causes, outcomes, prober)
    return causes


def try_causes(causes: Causes, outcomes: Iterable[Outcome], prober: Prober) -> None:
    """Count the texts that each cause fits and flips, among those that the model gets right."""
    total = sum(outcome.is_correct for outcome in outcomes)
    drawn = set(sample_positions(total, MOST_TEXTS_TRIED, seed=0))
    correct = (outcome for outcome in outcomes if outcome.is_correct)
    for cause in causes.leading:
        cause.tried, cause.flipped = 0, set()
    with progress("Trying the causes", len(drawn), transient=True) as advance:
        for chunk in prober.chunks(it for at, it in enumerate(correct) if at in drawn):
            _try_on(chunk, causes, prober)
            advance(len(chunk))
    # A search stores little but its flips, so they alone would give a rate near 100%.
    for cause in causes.leading if prober.attack.settings.budget else ():
        if not any(map(_can_be_made_again, cause.seen)):
            cause.tried = None


def _can_be_made_again(change: Change) -> bool:
    return any(map(is_structural, change.candidate.steps)) or any(_swap_in(change))


def _try_on(chunk: Sequence[Outcome], causes: Causes, prober: Prober) -> None:
    """A text costs at most one query for each cause, and none if the attack tried it already."""
    results: list[tuple[Cause, Outcome, bool | None]] = []
    fresh: list[tuple[Cause, Probe]] = []
    for outcome, offered in zip(chunk, _offers(chunk, causes.leading, prober), strict=True):
        stored = (
            Change.of(outcome, one, causes.smallest.get((outcome.id, one.text)))
            for one in outcome.paraphrases
            if one.verified or not one.flipped
        )
        known = [one for one in stored if one.size == 1]
        new = [Change.of(outcome, one) for one in offered]
        for cause in causes.leading:
            key = cause.description.key
            if answered := [one.candidate.flipped for one in known if key in one.descriptions]:
                results.append((cause, outcome, any(answered)))
            elif first := next((one for one in new if key in one.descriptions), None):
                fresh.append((cause, (outcome, first.candidate)))
    fresh = list(compress(fresh, prober.accepts([probe for _, probe in fresh])))
    flips = prober.flips([probe for _, probe in fresh])
    results += [(cause, it, flip) for (cause, (it, _)), flip in zip(fresh, flips, strict=True)]
    for cause, outcome, is_flip in results:
        cause.tried = (cause.tried or 0) + (is_flip is not None)
        if is_flip:
            cause.flipped.add(outcome.id)


def _offers(
    chunk: Sequence[Outcome], leading: Sequence[Cause], prober: Prober
) -> list[list[Candidate]]:
    """Make the swaps and rewrites that the causes were seen in. No user's paraphraser is called."""
    attack = prober.attack
    steps = (step for cause in leading for one in cause.seen for step in one.candidate.steps)
    rewrites = {step.name for step in steps if is_structural(step)}
    # The plain attack has stored every rewrite that it made.
    is_needed = rewrites and attack.settings.budget
    rewriters = [one for one in attack.paraphrasers if one.follows_templates and is_needed]
    pipeline = replace(attack.search_pipeline, paraphrasers=[_SeenSwaps(leading), *rewriters])
    made = isolating(pipeline.every, [it.text for it in chunk], lambda *_: list[Candidate]())
    return [
        [it for it in found if not is_structural(it.steps[0]) or it.steps[0].name in rewrites]
        for found in made
    ]


class _SeenSwaps(SwapParaphraser):
    """Makes the commonest replacements of each cause wherever their words stand."""

    kind = name = "cause"
    is_english = False

    def __init__(self, leading: Sequence[Cause]) -> None:
        counts = (Counter(chain(*map(_swap_in, cause.seen))) for cause in leading)
        self._swaps = [swap for one in counts for swap, _ in one.most_common(_SWAPS_A_CAUSE)]

    def swaps(self, sentences: Sequence[str]) -> list[list[Swap]]:
        return [
            [
                Swap(*found.span(), new, 1.0)
                for pattern, new in self._swaps
                if (found := re.search(pattern, sentence, re.IGNORECASE))
            ]
            for sentence in sentences
        ]


def _swap_in(change: Change) -> Iterator[tuple[str, str]]:
    """Give a change of one stretch as a pattern and its replacement."""
    spans = aligned_step("", change.source, change.text).spans
    if len(spans) != 1 or any(map(is_structural, change.candidate.steps)):
        return
    old, new = single_spaced(change.source)[spans[0].start : spans[0].end], spans[0].replacement
    while old and new and old[-1] == new[-1] and old[-1] in _PUNCTUATION:
        old, new = old[:-1], new[:-1]
    if not (old and new) or len(f"{old} {new}".split()) > 2 * _MOST_WORDS_SWAPPED:
        return
    is_opening = not spans[0].start and new.lower().endswith(f" {old.lower()}")
    if not spans[0].start and not re.match(r"I\b", new):
        new = new[0].lower() + new[1:]
    yield ("^" if is_opening else r"(?<![\w'’#@-])") + re.escape(old.lower()) + r"(?!\w)", new
