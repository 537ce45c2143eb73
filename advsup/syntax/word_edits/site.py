"""The grammatical surroundings of the words that an entry matched."""

from dataclasses import dataclass

from advsup.english.inflection import lemma
from advsup.syntax.tree import Tree
from advsup.syntax.word_edits.passage import Passage

_HAVE = {"have", "has", "had", "having", "'ve", "'d"}
_NOT_VERBS_OBJECT = {"time", "times", "day", "week", "year", "today", "yesterday", "way", "lot"}


@dataclass(frozen=True)
class Site:
    passage: Passage
    start: int
    stop: int

    @property
    def tag(self) -> str:
        return self.passage.tag(self.start)

    @property
    def previous(self) -> str:
        return self.passage.word(self.start - 1)

    @property
    def next(self) -> str:
        return self.passage.word(self.stop)

    @property
    def next_tag(self) -> str:
        return self.passage.tag(self.stop)

    @property
    def following(self) -> list[Tree]:
        """Return the parts of the same phrase that come after these words."""
        return self.passage.later_sisters(self.stop - 1)

    @property
    def is_passive(self) -> bool:
        earlier = self.passage.word(self.passage.before_adverbs(self.start))
        return self.tag == "VBN" and earlier not in _HAVE and not self.object

    @property
    def object(self) -> Tree | None:
        """Return the noun phrase straight after a verb."""
        first = next(iter(self.following), None)
        if first and first.label == "NP" and head_of(first) not in _NOT_VERBS_OBJECT:
            return first
        return None

    @property
    def subject(self) -> Tree | None:
        """Return the subject of the nearest clause that has one before it."""
        for node in reversed(self.passage.paths[self.start]):
            if node.label in {"S", "SQ"}:
                earlier = (one for one in node.children if span_of(one)[1] <= self.start)
                if subjects := [one for one in earlier if one.label == "NP"]:
                    return subjects[-1]
        return None

    @property
    def modified_noun(self) -> str | None:
        """Return the noun that an adjective stands before, past any others in a list."""
        passage, at = self.passage, self.stop
        phrase = next((n for n in reversed(passage.paths[self.start]) if n.label != "ADJP"), None)
        if not self.next_tag.startswith("NN") and (not phrase or phrase.label != "NP"):
            return None
        end = max(span_of(phrase)[1] if phrase else 0, at + 1)
        while at < end and passage.tag(at) in {"JJ", "JJR", "RB", "CC", ",", "VBG", "VBN"}:
            at += 1
        while passage.tag(at).startswith("NN") and passage.tag(at + 1).startswith("NN"):
            at += 1
        is_noun = at < end and (passage.tag(at).startswith("NN") or passage.word(at) == "one")
        return lemma(passage.word(at), passage.tag(at)) if is_noun else None

    @property
    def determiner(self) -> str | None:
        """Return the article, possessive or number that a noun has."""
        at = self.start - 1
        while self.passage.tag(at).startswith(("JJ", "NN", "RB", "VBG", "VBN")) or (
            self.passage.tag(at) in {",", "CC"} and self.passage.tag(at - 1) in {"JJ", "VBG", ","}
        ):
            at -= 1
        is_one = self.passage.tag(at) in {"DT", "PRP$", "POS", "CD", "WDT", "WP$"}
        return self.passage.word(at) if is_one else None


def span_of(node: Tree) -> tuple[int, int]:
    leaves = node.leaves()
    return leaves[0].index or 0, (leaves[-1].index or 0) + 1


def head_leaf(phrase: Tree) -> Tree:
    """Return the main noun of a noun phrase."""
    while not phrase.is_leaf:
        nouns = [one for one in phrase.children if one.label.startswith(("NN", "PRP"))]
        inner = [one for one in phrase.children if one.label == "NP"]
        phrase = nouns[-1] if nouns else inner[0] if inner else phrase.children[-1]
    return phrase


def head_of(phrase: Tree | None) -> str | None:
    leaf = head_leaf(phrase) if phrase else None
    return lemma(leaf.plain, leaf.label) if leaf else None
