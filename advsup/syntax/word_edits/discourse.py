"""Edits that only add a discourse word. None of them hedges, stresses or colours an opinion."""

from collections.abc import Iterator

from advsup.english.edits import DISCOURSE, Edit
from advsup.syntax.tree import FINITE_TAGS
from advsup.syntax.word_edits.passage import Passage

_OPENERS = ("in fact,", "actually,", "indeed,", "in truth,", "as a matter of fact,")
_AFTER_BE = ("actually", "in fact")
_ALREADY_THERE = {"fact", "actually", "indeed", "truth", "really", "truly", "course", "however"}
_PLAIN_OPENINGS = ("DT", "PRP", "NN", "JJ", "EX")


def discourse(passage: Passage) -> Iterator[Edit]:
    words, first = passage.words, passage.leaves[0]
    clause = passage.tree.children[0] if passage.tree.children else passage.tree
    clause = clause if clause.label == "S" else passage.tree
    if [part.label for part in clause.children[:2]] != ["NP", "VP"] or "?" in words:
        return
    at = len(clause.children[0].leaves())
    if passage.tag(at) not in FINITE_TAGS or not _ALREADY_THERE.isdisjoint(words):
        return
    if first.label.startswith(_PLAIN_OPENINGS) and (opening := _without_capital(passage)):
        token = passage.sentence.tokens[0]
        for opener in _OPENERS:
            opener = opener.capitalize() if first.word[0].isupper() else opener
            yield Edit(token.start, token.end, f"{opener} {opening}", DISCOURSE)
    is_followed = passage.tag(at + 1) in {"DT", "JJ"} and passage.is_free(at, at + 2)
    if words[at] in {"is", "'s", "are", "was", "were"} and is_followed:
        token = passage.sentence.tokens[at]
        for adverb in _AFTER_BE if token.text.islower() else ():
            yield Edit(token.start, token.end, f"{token.text} {adverb}", DISCOURSE)


def _without_capital(passage: Passage) -> str | None:
    """Spell the first word as inside a sentence, or return None if it may be part of a name."""
    leaf = passage.leaves[0]
    if leaf.word == "I" or leaf.label.startswith("NNP"):
        return leaf.word
    starts_a_title = any(word[0].isupper() for word in passage.sentence.words[1:2])
    is_plain = passage.is_free(0, 1) and leaf.word[1:] == leaf.word[1:].lower()
    is_closed_class = leaf.label in {"DT", "PRP", "PRP$", "EX"}
    return leaf.word.lower() if is_plain and is_closed_class and not starts_a_title else None
