"""Edits that only add a discourse word after "is". Neither hedges or colours an opinion."""

from collections.abc import Iterator

from advsup.english.edits import DISCOURSE, Edit
from advsup.syntax.word_edits.passage import Passage

_AFTER_BE = ("actually", "in fact")
_ALREADY_THERE = {"fact", "actually", "indeed", "truth", "really", "truly", "course", "however"}


def discourse(passage: Passage) -> Iterator[Edit]:
    words = passage.words
    clause = passage.tree.children[0] if passage.tree.children else passage.tree
    clause = clause if clause.label == "S" else passage.tree
    if [part.label for part in clause.children[:2]] != ["NP", "VP"] or "?" in words:
        return
    at = len(clause.children[0].leaves())
    if not passage.tag(at).startswith("VB") or not _ALREADY_THERE.isdisjoint(words):
        return
    is_followed = passage.tag(at + 1) in {"DT", "JJ"} and passage.is_free(at, at + 2)
    if words[at] in {"is", "'s", "are", "was", "were"} and is_followed:
        token = passage.sentence.tokens[at]
        for adverb in _AFTER_BE if token.text.islower() else ():
            yield Edit(token.start, token.end, f"{token.text} {adverb}", DISCOURSE)
