"""Checks on the constructions that make a phrase stand out: clefts and "as for"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, asks, quoted

_PLACES = frozenset({"here", "there", "everywhere"})
_BREAKS = frozenset({"-", "--", "—", "–", ":"})


@dataclass(frozen=True)
class _Emphasis:
    opening: list[Word]
    # The words that stand out, unless they come last.
    focus: list[Word]
    relative: Word | None = None


def emphasis(pair: Comparison) -> str | None:
    added = [] if asks(pair.source.tree) else list(_added(pair.candidate))
    if len(added) > 1:
        return f"{quoted(added[1].opening)} is piled on {quoted(added[0].opening)}"
    for one in added:
        if _holds_break(one.focus, pair.source) or not _is_whole(one, pair):
            return f"{quoted(one.focus)} is not a subject that can be singled out"
    return None


def _added(reading: Reading) -> Iterator[_Emphasis]:
    for first, second in pairwise(reading.words):
        rest = reading.words[second.at + 1 :]
        if first.twin:
            continue
        if (first.text, second.text) == ("as", "for") and not second.twin:
            end = next((at for at, word in enumerate(rest) if not word.twin), 0)
            yield _Emphasis([first, second], rest[:end])
        elif first.text == "what" and any(word.stem == "be" and not word.twin for word in rest):
            yield _Emphasis([first], [])
        elif first.text == "it" and second.stem == "be" and not second.twin:
            for at, word in enumerate(rest):
                if word.text in lexicon.RELATIVE_PRONOUNS and _opens_main_verb(word, reading):
                    yield _Emphasis([first, second], rest[:at], word)
                    break


def _opens_main_verb(word: Word, reading: Reading) -> bool:
    """Tell whether the word is new, and stands before a verb that had no relative pronoun."""
    verb = reading.next_past_adverbs(word)
    if word.twin or not verb or not verb.twin or not verb.twin.is_verb and verb.twin.tag != "MD":
        return False
    return all(node.label in {"S", "VP"} for node in verb.twin.path)


def _holds_break(focus: list[Word], source: Reading) -> bool:
    """Tell whether a dash or a colon follows a verbless start of the focus, as in a dateline."""
    if not focus or not focus[0].twin or focus[0].twin.at:
        return False
    for leaf in source.tree.leaves()[1 : 2 * len(focus) + 3]:
        if leaf.label.startswith(("VB", "MD")):
            break
        if leaf.word in _BREAKS:
            return True
    return False


def _is_whole(one: _Emphasis, pair: Comparison) -> bool:
    """Tell whether the focus is all of the subject, and what is left is a predicate for it."""
    last = one.focus[-1].twin if one.focus else None
    following = pair.source.after(last) if last else None
    if not following:
        return True
    if one.focus[0].text in {"even", "only"} or following.text in _PLACES:
        return False  # "as for even kids", "the food here"
    if following.stem == "be" and following.path:
        rest = following.path[-1].children[1:2]
        if any(node.label in {"S", "SBAR"} and node.leaves()[0].label != "WP" for node in rest):
            return False  # "the truth is it works"
    # In "Ann, take note", the name is no subject.
    return not (one.relative and following.after_mark and following.tag in {"VB", "VBP"})


def which_for_people(pair: Comparison) -> str | None:
    """A person can be "that" but not "which", and a clefted name is often a person's."""
    for noun, word in pairwise(pair.candidate.words):
        if word.text != "which" or word.twin or word.after_mark or not noun.twin:
            continue
        was = pair.source.after(noun.twin)
        if was and was.text == "which":
            continue
        in_cleft = any(one.relative is word for one in _added(pair.candidate))
        takes_that = noun.text.removesuffix("s") in (lexicon.PEOPLE | {"all"}) - {"one"}
        if takes_that or (in_cleft and noun.tag.startswith("NNP")):
            return f"'which' may not fit {quoted([noun])}"
    return None
