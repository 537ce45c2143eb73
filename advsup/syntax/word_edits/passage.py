"""A parsed sentence: what surrounds each word, and how to replace some of them."""

import re

from advsup.english.edits import Edit
from advsup.english.inflection import article_for
from advsup.syntax.tree import Tree
from advsup.syntax.word_edits.protection import protected_words
from advsup.text.sentences import Sentence


class Passage:
    def __init__(self, sentence: Sentence, tree: Tree) -> None:
        self.sentence, self.tree = sentence, tree
        self.leaves = tree.leaves()
        self.words = [leaf.plain for leaf in self.leaves]
        self.paths = list(tree.paths())
        self.protected = protected_words(sentence, self.leaves)

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def tag(self, at: int) -> str:
        return self.leaves[at].label if 0 <= at < len(self.leaves) else ""

    def parent(self, at: int) -> Tree:
        return self.paths[at][-1] if 0 <= at < len(self.paths) and self.paths[at] else self.tree

    def later_sisters(self, at: int) -> list[Tree]:
        """Return what follows the word inside its own phrase."""
        parts = self.parent(at).children
        place = next((n for n, part in enumerate(parts) if part is self.leaves[at]), len(parts))
        return list(parts[place + 1 :])

    def before_adverbs(self, at: int) -> int:
        """Return the position of the nearest earlier word that is no adverb, or -1."""
        at -= 1
        while self.tag(at) == "RB":
            at -= 1
        return at

    def written(self, start: int, stop: int) -> str:
        tokens = self.sentence.tokens
        return self.sentence.text[tokens[start].start : tokens[stop - 1].end]

    def is_free(self, start: int, stop: int) -> bool:
        return self.protected.isdisjoint(range(start, stop))

    def replace(self, start: int, stop: int, wording: str, rule: str) -> Edit:
        """Make the edit that puts `wording` for these words, fixing capitals and the article."""
        tokens, old = self.sentence.tokens, self.written(start, stop)
        shouted = old.isupper() and (len(old) > 1 or self.sentence.text.isupper())
        if shouted:
            wording = wording.upper()
        elif old[0].isupper() and (self.words[start] != "i" or not start):
            wording = wording[0].upper() + wording[1:]
        if "I" in self.sentence.words[start:stop]:
            wording = re.sub(r"\bi\b(?![.-])", "I", wording)
        if "’" in self.sentence.text:
            wording = wording.replace("'", "’")
        article = article_for(wording)
        if self.word(start - 1) in {"a", "an"} - {article}:
            start -= 1
            if tokens[start].text[0].isupper():
                article = article.upper() if shouted else article.capitalize()
            wording = f"{article} {wording}"
        return Edit(tokens[start].start, tokens[stop - 1].end, wording, rule)
