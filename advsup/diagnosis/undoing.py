"""Finding the edits that a flip needs, by undoing them one at a time."""

from collections.abc import Sequence
from itertools import compress

from advsup.diagnosis.causes import Change
from advsup.diagnosis.probing import Prober
from advsup.english.edits import Edit, apply_edits
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.descriptions import is_structural
from advsup.paraphrase.steps import aligned_step
from advsup.runs.records import Outcome

MOST_UNDONE = 8


def smallest_changes(failed: Sequence[Outcome], prober: Prober) -> list[Change]:
    """An edit stays undone if the text without it still flips the model and passes the check."""
    flips = [(outcome, flip) for outcome in failed for flip in outcome.verified_flips]
    edits = [_separate_edits(*one) for one in flips]
    needed, texts = [list(one) for one in edits], [flip.text for _, flip in flips]
    for turn in range(MOST_UNDONE):
        fewer = {
            at: [one for one in needed[at] if one is not own[turn]]
            for at, own in enumerate(edits)
            if len(own) > turn and len(needed[at]) > 1
        }
        probes = {
            at: (flips[at][0], Candidate(apply_edits(flips[at][0].text, kept)))
            for at, kept in fewer.items()
        }
        still = list(compress(probes, prober.flips(list(probes.values()))))
        for at in compress(still, prober.accepts([probes[at] for at in still])):
            needed[at], texts[at] = fewer[at], probes[at][1].text
    return [Change.of(*flip, text) for flip, text in zip(flips, texts, strict=True)]


def _separate_edits(outcome: Outcome, flip: Candidate) -> Sequence[Edit]:
    """Half of a change of structure is no sentence."""
    if flip.steps and all(map(is_structural, flip.steps)):
        return ()
    return aligned_step("", outcome.text, flip.text).spans
