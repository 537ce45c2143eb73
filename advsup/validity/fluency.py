"""Whether a candidate reads as well as its source, as a whole and at each replaced word."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from advsup.text.detokenise import detokenise
from advsup.text.tokens import Token, tokenise
from advsup.validity.scorers import Surprisal, surprisal
from advsup.validity.structure.reading import Comparison
from advsup.validity.structure.recasting import leaves_wh_in_place

# In nats. docs/validity.md says what they were set on.
_MOST_EXTRA_SURPRISAL = 9.5
_SURPRISAL_PER_EXTRA_WORD = 3.5
# "The capital of Peru is what?" is sound, but rare in the text that the language model read.
_SURPRISAL_OF_A_FINAL_WH_WORD = 10.0
_MOST_MISFIT = 3.5
# Over all the replacements. Much rarer wording changes the register, and often the tone.
_MOST_ADDED_RARITY = 4.0
# A word in the wrong sense is often rare too, so one that nothing vouches for is excused less.
_MOST_FOR_RARITY = 3.0
# A word that does not fit also makes the next few less probable.
_FOLLOWING_TOKENS = 3
_LONGEST_REPLACEMENT = 4
# A word's surprisal after this says how rare it is.
_NO_CONTEXT = "and"


@dataclass(frozen=True)
class _Replacement:
    """Holds an old and a new wording, and the characters of each text whose score they sway."""

    old: str
    new: str
    old_reach: range
    new_reach: range


def fluency_faults(steps: Sequence[tuple[Comparison, bool]], too_long: str) -> list[str | None]:
    """Say why each candidate reads worse than its source, or give None if it does not.

    Each pair comes with whether the thesaurus lists its replacements. `too_long` is the reason
    for a pair that cannot be scored.
    """
    pairs = [pair for pair, _ in steps]
    replaced = [list(_replacements(pair)) for pair in pairs]
    needed = [
        [*pair.spelt_alike, *(_alone(text) for one in found for text in (one.old, one.new))]
        for pair, found in zip(pairs, replaced, strict=True)
    ]
    texts = [text for group in needed for text in group]
    scores = {text: one for text, one in zip(texts, surprisal(texts), strict=True) if one}
    return [
        _fault(*step, found, scores) if all(map(scores.get, group)) else too_long
        for step, found, group in zip(steps, replaced, needed, strict=True)
    ]


def _fault(
    pair: Comparison,
    listed: bool,
    replaced: Sequence[_Replacement],
    scores: Mapping[str, Surprisal],
) -> str | None:
    before, after = (scores[text] for text in pair.spelt_alike)
    allowance, added_rarity = _allowance(pair), 0.0
    for one in replaced:
        rarer = scores[_alone(one.new)].total - scores[_alone(one.old)].total
        excused = max(rarer, 0) if listed else min(max(rarer, 0), _MOST_FOR_RARITY)
        misfit = after.within(one.new_reach) - before.within(one.old_reach) - excused
        if misfit > _MOST_MISFIT:
            return f"'{one.new}' fits much worse than '{one.old}' (by {misfit:.0f} nats)"
        allowance, added_rarity = allowance + excused, added_rarity + max(rarer, 0)
    if added_rarity > _MOST_ADDED_RARITY:
        return f"the new wording is much rarer than the old (by {added_rarity:.0f} nats)"
    if (extra := after.total - before.total) > allowance:
        return f"much less fluent than the source (by {extra:.0f} nats)"
    return None


def _allowance(pair: Comparison) -> float:
    """Give the extra surprisal that a candidate may have, which grows with its extra words."""
    extra_words = max(0, pair.candidate.length - pair.source.length)
    allowance = _MOST_EXTRA_SURPRISAL + _SURPRISAL_PER_EXTRA_WORD * extra_words
    return allowance + _SURPRISAL_OF_A_FINAL_WH_WORD * leaves_wh_in_place(pair)


def _alone(wording: str) -> str:
    return f"{_NO_CONTEXT} {wording}"


def _replacements(pair: Comparison) -> Iterator[_Replacement]:
    """Find the short stretches where new content words stand in the place of lost ones."""
    lost, added = ({word.text for word in words} for words in (pair.lost, pair.added))
    old, new = map(tokenise, pair.spelt_alike)
    keys = [[token.text.lower() for token in side] for side in (old, new)]
    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=False)
    for change, at, stop, to, end in matcher.get_opcodes():
        gone, come = keys[0][at:stop], keys[1][to:end]
        short = max(len(gone), len(come)) <= _LONGEST_REPLACEMENT
        if change == "replace" and short and lost.intersection(gone) and added.intersection(come):
            old_wording, new_wording = (detokenise(" ".join(side)) for side in (gone, come))
            yield _Replacement(
                old_wording, new_wording, _reach(old, at, stop), _reach(new, to, end)
            )


def _reach(tokens: Sequence[Token], start: int, stop: int) -> range:
    return range(tokens[start].start, tokens[: stop + _FOLLOWING_TOKENS][-1].end)
