"""A question seen as wh-phrase, auxiliary, subject and the rest."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from advsup.english import lexicon
from advsup.syntax.rules.building import full_form
from advsup.syntax.rules.clause import labels, phrase
from advsup.syntax.tree import FINITE_TAGS, Tree

_WH_PHRASES = {"WHNP", "WHADVP", "WHADJP", "WHPP"}
# At the end of a noun phrase, these show that it has swallowed the predicate.
_STRANDED = {"VBN", "VBG", "IN", "TO", "RP"}


@dataclass(frozen=True)
class Question:
    """`wh` is None in a yes/no question, and `subject` is None where `wh` is the subject."""

    wh: Tree | None
    verb: Tree
    subject: Tree | None
    rest: tuple[Tree, ...]

    @classmethod
    def of(cls, node: Tree) -> Question | None:
        wh, parts = None, node.children
        if node.label == "SBARQ" and len(parts) == 2 and parts[1].label in {"SQ", "S", "VP"}:
            wh, parts = parts[0], parts[1].children
            if wh.label == "NP" and wh.lower_words()[0] in {"what", "which"}:
                wh = phrase("WHNP", *wh.children)
            if wh.label not in _WH_PHRASES or not wh.mentions(lexicon.WH_WORDS):
                return None
            if labels(parts) == "VP":
                parts = parts[0].children
        elif node.label != "SQ":
            return None
        verb, *rest = parts
        if verb.label not in FINITE_TAGS or not rest or _joins_clauses(parts):
            return None
        if (
            verb.plain in lexicon.INVERTING_VERBS
            and rest[0].label == "NP"
            and _is_inverted(verb, rest)
        ):
            broken_negation = "t" in rest[0].lower_words()
            return None if broken_negation else cls(wh, verb, rest[0], tuple(rest[1:]))
        inverted_later = verb.plain in lexicon.INVERTING_VERBS and rest[0].label in {
            "RB",
            "``",
            "''",
        }
        if not wh or wh.label != "WHNP" or inverted_later or verb.plain in lexicon.DO:
            return None
        return cls(wh, verb, None, tuple(rest))

    @property
    def asks(self) -> str:
        return self.wh.text if self.wh else ""

    @property
    def body(self) -> Tree:
        if self.subject:
            return phrase("SQ", self.verb, self.subject, *self.rest)
        return phrase("SQ", phrase("VP", self.verb, *self.rest))

    @property
    def action(self) -> Tree | None:
        """In "how can I learn Greek", the action is "learn Greek"."""
        if self.subject and labels(self.rest) == "VP":
            verbs = (leaf for leaf in self.rest[0].leaves() if leaf.label != "RB")
            negated = self.rest[0].lower_words()[0] in lexicon.NEGATIONS
            if next(verbs, self.verb).label in {"VB", "VBP"} and not negated:
                return self.rest[0]
        return None

    @property
    def described(self) -> Tree | None:
        """In "what is the capital of Peru", "the capital of Peru" is described."""
        if not self.wh or not self.subject or self.verb.plain not in lexicon.FINITE_BE:
            return None
        if labels(self.rest) not in {"", "PP"} or self.subject.text in {"it", "there"}:
            return None
        whole = phrase("NP", self.subject, *self.rest) if self.rest else self.subject
        words = [leaf for leaf in whole.leaves() if leaf.label not in {"''", "-RRB-"}]
        if not words or words[-1].label in _STRANDED or whole.lower_words()[0] in {"it", "there"}:
            return None
        return None if whole.mentions({"called", "like"}) else whole

    def statement(self) -> Tree | None:
        """Order the words after `wh` as a statement, if that needs no other verb form."""
        verb = full_form(self.verb)
        if not self.subject:
            return phrase("S", phrase("VP", verb, *self.rest))
        if self.verb.plain in lexicon.DO:
            if self.rest and self.rest[0].lower_words()[0] == "not":
                return phrase("S", self.subject, phrase("VP", verb, *self.rest))
            plain = self.verb.plain == "do" and self.action and self.action.lower_words()[0] != "be"
            return phrase("S", self.subject, *self.rest) if plain else None
        if self.wh and self.wh.label == "WHNP" and (described := self.described):
            return phrase("S", described, phrase("VP", verb))
        if not self.rest and (self.asks not in {"where", "when"} or not self.described):
            return None  # the parser has missed where the subject ends
        return phrase("S", self.subject, phrase("VP", verb, *self.rest))


def _is_inverted(verb: Tree, rest: list[Tree]) -> bool:
    """In "who has a dog", the noun phrase is an object."""
    return verb.plain in lexicon.FINITE_BE or any(part.label == "VP" for part in rest[1:])


def _joins_clauses(parts: tuple[Tree, ...]) -> bool:
    whole = phrase("", *parts)
    words = whole.lower_words()
    second_question = any(
        left in {"and", "or", "but", ","} and right in lexicon.WH_WORDS - {"which", "who"}
        for left, right in pairwise(words)
    )
    return second_question or whole.holds({"SQ", "SBARQ", "."})
