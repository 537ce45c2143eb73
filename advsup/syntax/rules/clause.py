"""A clause seen as subject and predicate, and the small questions that rules ask of a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from advsup.english import lexicon
from advsup.syntax.tree import FINITE_TAGS, Tree

TreeRule = Callable[[Tree], Iterable[Tree]]
COMMA = Tree(",", word=",")
AND = Tree("CC", word="and")
_PRONOUN_CLUES = {
    "he": {"mr.", "his", "himself"},
    "she": {"ms.", "mrs.", "herself"},
    "it": {"its", "itself"},
}


def new_word(tag: str, word: str) -> Tree:
    return Tree(tag, word=word)


def phrase(label: str, *children: Tree) -> Tree:
    return Tree(label, children)


def new_pronoun(word: str) -> Tree:
    return phrase("NP", new_word("PRP", word))


def labels(nodes: Iterable[Tree]) -> str:
    return " ".join(node.label for node in nodes)


def without_commas(nodes: Iterable[Tree]) -> tuple[Tree, ...]:
    return tuple(node for node in nodes if node.label != ",")


def trimmed(nodes: Sequence[Tree]) -> tuple[Tree, ...]:
    """Drop a final comma."""
    return tuple(nodes[:-1] if nodes and nodes[-1].label == "," else nodes)


def is_finite(predicate: Tree) -> bool:
    verbs = (leaf for leaf in predicate.leaves() if leaf.label.startswith(("VB", "MD", "TO")))
    return next(verbs, predicate).label in FINITE_TAGS


def head_noun(node: Tree) -> Tree:
    """Return the noun that a noun phrase is about."""
    while node.children:
        first = node.children[0]
        if first.label == "NP" and first.children[-1].label != "POS":
            node = first
        else:
            nouns = [child for child in node.children if child.label.startswith(("NN", "PRP"))]
            node = nouns[-1] if nouns else node.children[-1]
    return node


@dataclass(frozen=True)
class Clause:
    """A finite clause has a front, subject, middle, predicate and back, in that order."""

    front: tuple[Tree, ...]
    subject: Tree
    middle: tuple[Tree, ...]
    predicate: Tree
    back: tuple[Tree, ...]

    @classmethod
    def of(cls, node: Tree) -> Clause | None:
        kinds = [child.label for child in node.children]
        if node.label != "S" or kinds.count("VP") != 1:
            return None
        verb = kinds.index("VP")
        if "NP" not in kinds[:verb] or not is_finite(node.children[verb]):
            return None
        noun = max(at for at in range(verb) if kinds[at] == "NP")
        parts = node.children
        # An ellipsis between these parts marks a cut in a quotation, and reads as a pause.
        front = tuple(COMMA if part.word == "..." else part for part in parts[:noun])
        middle = tuple(part for part in parts[noun + 1 : verb] if part.word != "...")
        return cls(front, parts[noun], middle, parts[verb], parts[verb + 1 :])

    def tree(self, **changes: Tree | tuple[Tree, ...]) -> Tree:
        new = replace(self, **changes)  # type: ignore[arg-type]
        return phrase("S", *new.front, new.subject, *new.middle, new.predicate, *new.back)

    @property
    def is_bare(self) -> bool:
        """A bare clause has only a subject, perhaps an adverb, and a predicate."""
        return not self.front and not self.back and labels(self.middle) in {"", "ADVP"}

    @property
    def verb(self) -> Tree:
        verbs = (leaf for leaf in self.predicate.leaves() if leaf.label in FINITE_TAGS)
        return next(verbs)

    @property
    def is_negated(self) -> bool:
        return any(
            node.mentions(lexicon.NEGATIONS)
            for node in (self.subject, *self.middle, self.predicate)
        )

    @property
    def has_pronoun_subject(self) -> bool:
        return labels(self.subject.children) == "PRP"

    @property
    def has_empty_subject(self) -> bool:
        """An empty subject refers to nothing, as in "there is" and "it is hard to tell"."""
        if self.subject.text != "it":
            return self.subject.text == "there"
        if self.verb.text in lexicon.EMPTY_IT_VERBS:
            return True
        verb_phrase = self.predicate
        while verb_phrase.children[-1].label == "VP":
            verb_phrase = verb_phrase.children[-1]
        for part in verb_phrase.children:
            for node in (part, *part.children) if part.label == "ADJP" else (part,):
                if node.label in {"S", "SBAR"} and not node.starts_with(lexicon.SUBORDINATORS):
                    return self.predicate.mentions(lexicon.BE - {"being"})
        return False

    @property
    def has_definite_subject(self) -> bool:
        first = self.subject.leaves()[0]
        return first.plain in lexicon.DEFINITE or first.label in {"NNP", "NNPS", "``"}

    def pronoun(self) -> str | None:
        """Return the pronoun that can stand for the subject, where the sentence settles that."""
        words, head = self.subject.lower_words(), head_noun(self.subject)
        if self.has_pronoun_subject:
            return words[0] if words[0] in lexicon.SUBJECT_PRONOUNS else None
        if words in (["this"], ["that"]):
            return "it"
        noun = head.plain.split("-")[-1].split("/")[-1]
        if noun in lexicon.EMPTY_NOUNS or not {*words[:3]}.isdisjoint(lexicon.QUANTIFIERS | {"i"}):
            return None
        if self.verb.label == "VBP" or self.verb.plain == "were":
            return "they"
        singular_verb = self.verb.label == "VBZ" or self.verb.plain == "was"
        if head.label.startswith("NNP") or noun in lexicon.PEOPLE:
            return self._pronoun_for_name() if singular_verb else None
        if head.label == "NNS" or any(child.label == "CC" for child in self.subject.children):
            return None if singular_verb else "they"
        return "it" if head.label == "NN" and self.has_definite_subject else None

    def _pronoun_for_name(self) -> str | None:
        """A name may be a man's, a woman's or a film's: look for one kind of clue."""
        words = {self.subject.lower_words()[0], *self.predicate.lower_words()}
        found = {
            pronoun for pronoun, clues in _PRONOUN_CLUES.items() if not words.isdisjoint(clues)
        }
        complement = self.predicate.children[-1]
        if self.verb.plain == "is" and head_noun(complement).plain in lexicon.WORKS:
            return "it"
        if head_noun(self.subject).plain in lexicon.PEOPLE:
            found.discard("it")
        elif self.predicate.holds({"NNP"}):
            found -= {"he", "she"}  # "his" may belong to the other name
        return found.pop() if len(found) == 1 else None


def inner_clause(subordinate: Tree) -> Clause | None:
    """Return the finite clause under an SBAR."""
    return Clause.of(subordinate.children[-1]) if subordinate.label == "SBAR" else None


def opening_words(subordinate: Tree) -> str:
    """Return the words of an SBAR that come before its clause, such as "even though"."""
    return " ".join(part.text for part in subordinate.children[:-1])


def rewrite_first(node: Tree, change: Callable[[Tree, Tree], Tree | None]) -> Tree | None:
    """Replace the first phrase below `node` for which `change(phrase, parent)` gives a new one."""
    for at, child in enumerate(node.children):
        if child.children and (new := change(child, node) or rewrite_first(child, change)):
            return phrase(node.label, *node.children[:at], new, *node.children[at + 1 :])
    return None


def at_first_phrase(change: Callable[[Tree, Tree], Tree | None]) -> TreeRule:
    """Make a rule that applies `change(phrase, parent)` at the first phrase where it can."""
    return lambda node: filter(None, [rewrite_first(node, change)])
