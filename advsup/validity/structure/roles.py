"""The check on who does what to whom."""

from collections.abc import Iterable

from advsup.validity.structure.reading import Comparison, Reading, Word, quoted


def roles(pair: Comparison) -> str | None:
    """What stands on each side of a verb changes sides when its voice changes, and only then."""
    for verb in pair.source.words:
        if not (verb.twin and verb.is_content and verb.is_verb and verb.twin.is_verb):
            continue
        left, right = _arguments(pair.candidate, verb.twin)
        if not (left and right and left.twin and right.twin):
            continue
        if is_passive(pair.source, verb) == is_passive(pair.candidate, verb.twin):
            swapped = right.twin.at < verb.at < left.twin.at
        else:
            swapped = left.twin.at < verb.at < right.twin.at and _has_agent(pair)
        if swapped:
            return f"{quoted([left])} and {quoted([right])} swapped roles around {quoted([verb])}"
    return None


def _arguments(reading: Reading, verb: Word) -> tuple[Word | None, Word | None]:
    def nearest(words: Iterable[Word]) -> Word | None:
        nouns = (word for word in words if word.twin and word.tag.startswith(("NN", "PRP", "WP")))
        return next((word for word in nouns if word.tag != "PRP$"), None)

    following = reading.words[verb.at + 1 :]
    end = next((at for at, word in enumerate(following) if word.after_mark), len(following))
    return nearest(reversed(reading.words[: verb.at])), nearest(following[:end])


def is_passive(reading: Reading, verb: Word) -> bool:
    if verb.tag not in {"VBN", "VBD"}:
        return False
    earlier = [word for word in reading.words[: verb.at] if word.tag != "RB"]
    if earlier and earlier[-1].stem in {"be", "get"}:
        return True
    return verb.tag == "VBN" and not any(word.stem == "have" for word in earlier[-3:])


def _has_agent(pair: Comparison) -> bool:
    """A "by" that came or went tells a change of voice from a slip of the tagger."""
    by = [sum(word.text == "by" for word in side.words) for side in (pair.source, pair.candidate)]
    return by[0] != by[1]
