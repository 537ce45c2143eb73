"""Why the model rejected a passage, in plain words."""

from difflib import SequenceMatcher

from advsup.text.tokens import tokenise

_MOST_WORDS_QUOTED = 5


def name_the_change(texts: tuple[str, str], side: int, offset: int, has_moved: bool) -> str:
    """Describe the edit that holds the character at `offset` in `texts[side]`."""
    tokens = [tokenise(text) for text in texts]
    at = max((at for at, one in enumerate(tokens[side]) if one.start <= offset), default=0)
    word = tokens[side][at].text
    if has_moved:
        return f"'{word}' moved"
    words = [[one.text for one in found] for found in tokens]
    for kind, *ends in SequenceMatcher(None, words[0], words[1], False).get_opcodes():
        stretches = tokens[0][ends[0] : ends[1]], tokens[1][ends[2] : ends[3]]
        is_short = max(map(len, stretches)) <= _MOST_WORDS_QUOTED
        if kind != "equal" and is_short and ends[2 * side] <= at < ends[2 * side + 1]:
            old, new = (
                text[found[0].start : found[-1].end] if found else ""
                for text, found in zip(texts, stretches, strict=True)
            )
            if kind == "replace":
                return f"'{old}' became '{new}'"
            return f"'{old}' was lost" if old else f"'{new}' was added"
    return f"'{word}' is new" if side else f"'{word}' is gone"
