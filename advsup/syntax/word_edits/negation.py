"""Edits that move a negation between the verb and what follows it."""

from collections.abc import Iterator

from advsup.english.edits import Edit
from advsup.english.inflection import inflect, lemma
from advsup.syntax.word_edits.passage import Passage
from advsup.syntax.word_edits.site import Site

RULE = "negation"
_DO = {"VBZ": "does", "VBP": "do", "VBD": "did"}
_BE = {"is": "is", "'s": "is", "are": "are", "was": "was", "were": "were"}
_OPEN = {"no": "any", "nothing": "anything"}
_CLOSED = {open_: closed for closed, open_ in _OPEN.items()}
# "no less than", "nothing but", "nothing if not", "no longer"
_IDIOMATIC = frozenset(
    "less more fewer longer one other matter small mean end doubt but if short except than".split()
)
# A "not" on the verb would take these into its scope, or double them.
_SENSITIVE = frozenset(
    "and or but nor no not n't never nothing because some something too only just".split()
)


def negation(passage: Passage) -> Iterator[Edit]:
    if "?" in passage.words:
        return
    for at, leaf in enumerate(passage.leaves):
        if at and leaf.label in _DO and passage.parent(at).label == "VP":
            for start, stop, wording in _wordings(passage, at):
                if passage.is_free(start, stop):
                    yield passage.replace(start, stop, wording, RULE)


def _wordings(passage: Passage, at: int) -> Iterator[tuple[int, int, str]]:
    word, tag, after = passage.word(at), passage.tag(at), passage.word(at + 1)
    verb, do = lemma(word, tag), _DO[tag]
    if word in _BE:
        yield from _with_be(passage, at)
    elif verb == "do" and after in {"not", "n't"}:
        closed = _CLOSED.get(passage.word(at + 3))
        finite = inflect(passage.word(at + 2), tag)
        if closed and finite and passage.tag(at + 2) == "VB" and _is_plain(passage, at + 3):
            yield at, at + 4, f"{finite} {closed}"
    elif not verb.isalpha() or verb == "be" or passage.word(at - 1) in {"almost", "virtually"}:
        return
    elif after in _OPEN:
        if Site(passage, at, at + 1).object and _is_plain(passage, at + 1):
            yield at, at + 2, f"{do}n't {verb} {_OPEN[after]}"
    elif passage.word(at - 1) == "never":
        is_auxiliary = verb in {"do", "have"} and not Site(passage, at, at + 1).object
        has_subject = passage.tag(at - 2).startswith(("NN", "PRP", "W", "CC"))
        if has_subject and not is_auxiliary and _stands_alone(passage, at):
            yield at - 1, at + 1, f"{do}n't ever {verb}"
    elif _stands_alone(passage, at) and _SENSITIVE.isdisjoint(passage.words[:at][-3:]):
        if verb == "fail" and after == "to" and _is_plain(passage, at + 1):
            yield at, at + 2, f"{do} not"
            yield at, at + 2, f"{do}n't manage to"
        elif verb == "lack" and after in {"the", "a", "an", "any"} and _is_plain(passage, at + 1):
            yield at, at + 1, f"{do}n't have"


def _with_be(passage: Passage, at: int) -> Iterator[tuple[int, int, str]]:
    subject, be, after = passage.word(at - 1), _BE[passage.word(at)], passage.word(at + 1)
    if subject == "there" and after in _OPEN and _is_plain(passage, at + 1):
        if not passage.word(at + 2).endswith("ing"):  # "there's no denying"
            yield at - 1, at + 2, f"there {be}n't {_OPEN[after]}"
    elif subject == "there" and after in {"not", "n't"} and passage.word(at + 2) in _CLOSED:
        if _is_plain(passage, at + 2):
            yield at - 1, at + 3, f"there {be} {_CLOSED[passage.word(at + 2)]}"
    elif after == "neither" and passage.word(at + 3) == "nor":
        are_adjectives = passage.tag(at + 2) == passage.tag(at + 4) == "JJ"
        if are_adjectives and passage.words.count("nor") == 1:
            yield at + 1, at + 4, f"not {passage.written(at + 2, at + 3)} or"


def _is_plain(passage: Passage, at: int) -> bool:
    """Tell whether no later word of the sentence reacts to a moved negation."""
    return passage.word(at + 1) not in _IDIOMATIC and _SENSITIVE.isdisjoint(passage.words[at + 1 :])


def _stands_alone(passage: Passage, at: int) -> bool:
    """The verb must not be under an adverb, or joined to another that keeps its inflection."""
    joined = any(leaf.label in _DO for leaf in passage.parent(at).leaves()[1:])
    near = passage.words[at + 1 : at + 3]
    qualified = passage.tag(at - 1) == "RB" and passage.word(at - 1) != "never"
    return not joined and not qualified and {"and", "or", ","}.isdisjoint(near)
