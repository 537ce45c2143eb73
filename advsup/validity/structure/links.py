"""Checks on what links clauses: which part is conceded, the cause, or the condition."""

from collections.abc import Iterator
from dataclasses import dataclass

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted

_NAMES = {"although": "contrast", "because": "cause", "if": "condition", "unless": "condition"}


@dataclass(frozen=True)
class _Link:
    kind: str
    words: list[Word]
    # The content words of the part that is conceded, is the cause, or comes first in time.
    part: list[Word]


def links(pair: Comparison) -> str | None:
    before, after = list(_links(pair.source)), list(_links(pair.candidate))
    for link in before:
        name = _NAMES.get(link.kind, "order in time")
        rivals = [other for other in after if other.kind == link.kind]
        if not rivals:
            return f"the {name} marked by {quoted(link.words)} was lost"
        match = next((other for other in rivals if _mark_the_same(link, other)), None)
        if not match:
            return f"the {name} marked by {quoted(link.words)} now falls on another part"
        after.remove(match)
    for link in after:
        if link.kind == "because" and _states_result(pair.source):
            continue
        return f"{quoted(link.words)} adds a {_NAMES.get(link.kind, 'relation in time')}"
    return None


def _links(reading: Reading) -> Iterator[_Link]:
    for kind, words in reading.find(lexicon.OPENING_LINKS):
        following = reading.words[words[-1].at + 1 :]
        if following and not following[0].after_mark:
            yield _Link(kind, words, _up_to_mark(following))
        else:  # "It drags, though": what came before is conceded
            yield _Link(kind, words, [])
    for kind, (word,) in reading.find(lexicon.CLOSING_LINKS):
        if word.text == "but" or _joins(word, reading):
            yield _Link(kind, [word], _first_conjunct(word, reading))


def _joins(word: Word, reading: Reading) -> bool:
    """Tell "yet" and "so" as conjunctions from the adverbs of "not yet" and "so dull"."""
    previous, following = reading.before(word), reading.after(word)
    if not previous or not following:
        return False
    if word.text == "yet":
        return word.tag == "CC" or word.after_mark or previous.text == "and"
    opens_clause = following.text in lexicon.SUBJECT_PRONOUNS or following.tag.startswith(
        ("DT", "NN", "PRP", "EX", "VB")
    )
    return word.tag in {"CC", "IN"} or (word.after_mark and opens_clause)


def _up_to_mark(words: list[Word]) -> list[Word]:
    """Return the content words from here to the end of the phrase that the first one is in."""
    top = next((node for node in reversed(words[0].path) if node.label in {"SBAR", "PP"}), None)
    part: list[Word] = []
    for word in words:
        if part and word.after_mark and not (top and word.is_under(top)):
            break
        part += [word] * word.is_content
    return part


def _first_conjunct(link: Word, reading: Reading) -> list[Word]:
    earlier = [word for word in reading.words[: link.at] if word.is_content]
    parts = ([word for word in earlier if word.is_under(node)] for node in reversed(link.path))
    return next(filter(None, parts), [])


def _mark_the_same(old: _Link, new: _Link) -> bool:
    kept = [word.twin for word in old.part if word.twin]
    arrived = [word for word in new.part if word.twin]
    shared = sum(word in arrived for word in kept)
    return 2 * shared >= min(len(kept), len(arrived))


def _states_result(reading: Reading) -> bool:
    """A sentence may give a cause with no word for it, as in "so dull that we left"."""
    texts = [word.text for word in reading.words]
    return any(text in {"so", "such"} and "that" in texts[at:] for at, text in enumerate(texts))
