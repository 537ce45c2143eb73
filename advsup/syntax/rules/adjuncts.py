"""Rules that move an adjunct or an adverb within its clause."""

from collections.abc import Iterator

from advsup.syntax.rules import lexicon
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    head_noun,
    holds,
    inner_clause,
    labels,
    lower,
    mentions,
    new_word,
    phrase,
    starts_with,
    text,
    trimmed,
    without_commas,
)
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_clitic

_ADJUNCTS = frozenset({"PP", "SBAR", "ADVP", "S"})


def front_adjunct(node: Tree) -> Iterator[Tree]:
    """We waited despite our booking -> Despite our booking, we waited."""
    clause = Clause.of(node)
    if not clause or clause.front:
        return
    if labels(clause.middle) in {", PP ,", ", SBAR ,", ", ADVP ,", ", S ,"} and not clause.back:
        if not starts_with(
            clause.middle[1], {"which", "who", "whose", "too", "though", "including"}
        ):
            yield clause.tree(front=(clause.middle[1], COMMA), middle=())
    if clause.back:
        rest, adjunct = clause.back[:-1], clause.back[-1]
        if not trimmed(rest) and _can_front(adjunct, (clause.predicate, *rest), clause):
            yield clause.tree(front=(adjunct, COMMA), back=())
        return
    for predicate, adjunct, before in _final_phrases(clause.predicate):
        if _can_front(adjunct, before, clause):
            yield clause.tree(front=(adjunct, COMMA), predicate=predicate)


def _final_phrases(predicate: Tree) -> Iterator[tuple[Tree, Tree, tuple[Tree, ...]]]:
    """The predicate without its last phrase, that phrase, and its left sisters."""
    *before, last = predicate.children
    if not before:
        return
    if last.label != "VP":
        yield phrase("VP", *trimmed(before)), last, tuple(before)
        # Parsers often hang a phrase such as "at times" on the object that it follows.
        if last.label == "NP" and labels(without_commas(last.children)) == "NP PP":
            *inner, adjunct = last.children
            if text(adjunct) in lexicon.FREE_PHRASES or starts_with(
                adjunct, {"despite", "thanks to"}
            ):
                yield phrase("VP", *before, inner[0]), adjunct, (*before, *inner)
    elif not any(node.label in {"CC", "VP", "CONJP"} for node in before):
        for shorter, adjunct, sisters in _final_phrases(last):
            yield phrase("VP", *before, shorter), adjunct, sisters


def _can_front(adjunct: Tree, before: tuple[Tree, ...], clause: Clause) -> bool:
    if adjunct.label not in _ADJUNCTS or before[-1].label in {"CC", ":", "RB", "CONJP"}:
        return False
    if before[-1].label == "ADVP" and text(before[-1]) in lexicon.FOCUS_ADVERBS:
        return False
    if mentions(adjunct, {"but", "--", "-", ";", ":", "..."}):
        return False
    words, after_comma = lower(adjunct), before[-1].label == ","
    main_words = lower(clause.tree())[: -len(words)]
    negated = any(word in lexicon.NEGATIONS for word in main_words)
    if negated and not after_comma and words[0] in lexicon.SCOPE_SENSITIVE:
        return False
    completes_verb = before[-1].is_leaf and text(before[-1]) in lexicon.TAKE_QUESTIONS | lexicon.BE
    if completes_verb or text(before[-1]) in {"sure", "unclear"}:
        return False
    if adjunct.label == "ADVP":
        return text(adjunct) in lexicon.SENTENCE_ADVERBS and not negated
    if adjunct.label == "S":
        participle = (
            adjunct.leaves()[0].label == "VBG" and words[0] not in lexicon.RESULT_PARTICIPLES
        )
        return after_comma and participle and not negated and not _has_clause(before)
    if adjunct.label == "SBAR":
        if not starts_with(adjunct, lexicon.SUBORDINATORS) or not inner_clause(adjunct):
            return False
        return after_comma or not (clause.has_empty_subject or _has_clause(before))
    if text(adjunct) in lexicon.FREE_PHRASES or starts_with(adjunct, lexicon.FREE_PREPOSITIONS):
        return True
    if words[0] == "for" and not {"too", "enough"}.isdisjoint(main_words):
        return False
    if text(clause.subject) == "there" and words[0] in {"in", "at", "beneath", "behind"}:
        return not before[-1].is_leaf
    if after_comma:
        return words[0] in lexicon.FREE_AFTER_COMMA and before[-2].label != "PP" and not negated
    when = text(head_noun(adjunct.children[-1])) in lexicon.TIME_NOUNS
    return when and words[0] in {"in", "at", "on", "by", "before"} and not before[-1].is_leaf


def _has_clause(nodes: tuple[Tree, ...]) -> bool:
    return holds(phrase("VP", *nodes), {"S", "SBAR"})


def _fronted(clause: Clause | None) -> Tree | None:
    """The one phrase before the subject."""
    if not clause or clause.back or labels(clause.middle) not in {"", "ADVP"}:
        return None
    front = trimmed(clause.front)
    return front[0] if len(front) == 1 and not front[0].is_leaf else None


def defer_adjunct(node: Tree) -> Iterator[Tree]:
    """In the second act, he loses us -> He loses us in the second act."""
    clause = Clause.of(node)
    adjunct = _fronted(clause)
    if not clause or not adjunct or not _can_defer(adjunct, clause):
        return
    subject, inner = clause.subject, inner_clause(adjunct)
    if inner:
        opener = adjunct.children[:-1]
        if lower(adjunct)[0] == "while" and inner.verb.label != "VBD":
            opener = (new_word("IN", "although"),)  # a final "while" is about time
        body = inner.tree()
        # A pronoun must not come before the noun that it stands for.
        if _points_back(clause) and not inner.has_pronoun_subject and not inner.has_empty_subject:
            if inner.pronoun() != text(subject):
                return
            subject, body = inner.subject, inner.tree(subject=subject)
        adjunct = phrase("SBAR", *opener, body)
    comma = (
        adjunct.label in {"ADVP", "S"}
        or starts_with(adjunct, lexicon.SET_OFF)
        or holds(clause.predicate, {"S", "SBAR", "CC", ","})
        or (clause.is_negated and starts_with(adjunct, lexicon.SCOPE_SENSITIVE))
    )
    predicate = _append(clause.predicate, (COMMA, adjunct) if comma else (adjunct,))
    yield clause.tree(front=(), subject=subject, predicate=predicate)


def _points_back(clause: Clause) -> bool:
    return text(clause.subject) in lexicon.THIRD_PERSON and not clause.has_empty_subject


def _can_defer(adjunct: Tree, clause: Clause) -> bool:
    if holds(clause.predicate, {":"}) or mentions(clause.predicate, lexicon.CONCESSIVES | {"but"}):
        return False
    if adjunct.label == "ADVP":
        return text(adjunct) in lexicon.FINAL_ADVERBS
    if adjunct.label == "S":
        return lower(adjunct)[0] == "to" and len(lower(adjunct)) < 6
    if adjunct.label == "SBAR":
        owned = starts_with(clause.subject, {"its", "his", "her", "their"})
        return not owned and text(clause.subject) not in {"that", "these", "those"}
    if adjunct.label != "PP" or starts_with(adjunct, {"as for", "as to"}):
        return False
    if text(adjunct) in lexicon.FREE_PHRASES or not starts_with(adjunct, lexicon.ATTACH_NEARBY):
        return True
    return not holds(clause.predicate, {"SBAR", ","})


def _append(predicate: Tree, nodes: tuple[Tree, ...]) -> Tree:
    """Attach under the main verb, below any auxiliaries, as the treebanks do."""
    *before, last = predicate.children
    if last.label == "VP" and not any(node.label in {"CC", "VP"} for node in before):
        return phrase("VP", *before, _append(last, nodes))
    return phrase("VP", *predicate.children, *nodes)


def adjunct_after_subject(node: Tree) -> Iterator[Tree]:
    """Despite its length, the film works -> The film, despite its length, works."""
    clause = Clause.of(node)
    adjunct = _fronted(clause)
    if not clause or not adjunct or clause.middle or adjunct.label not in _ADJUNCTS:
        return
    if len(lower(clause.subject)) > 1 and not is_clitic(clause.verb.word):
        if adjunct.label != "ADVP" or text(adjunct) in lexicon.SENTENCE_ADVERBS:
            yield clause.tree(front=(), middle=(COMMA, adjunct, COMMA))


def move_adverb(node: Tree) -> Iterator[Tree]:
    """Between the front, the place before the verb and the place after an auxiliary."""
    clause = Clause.of(node)
    if not clause or clause.back:
        return
    verb, *rest = clause.predicate.children
    auxiliary = verb.is_leaf and text(verb) in lexicon.AUXILIARIES and bool(rest)
    if auxiliary and text(verb) in {"has", "have", "had"}:
        auxiliary = rest[-1].label == "VP"
    negated = bool(rest) and text(rest[0]) in lexicon.NEGATIONS
    adverb, bare = _take_adverb(clause, auxiliary)
    if not adverb or not bare or mentions(clause.subject, lexicon.NEGATIONS | {"few"}):
        return
    word, from_front = text(adverb), bool(clause.front)
    # An adverb on the first of two verb phrases would spread to both.
    if not from_front and any(child.label == "CC" for child in clause.predicate.children):
        return
    if word in lexicon.SENTENCE_ADVERBS and not from_front:
        yield bare.tree(front=(adverb, COMMA))
    medial = (
        lexicon.SENTENCE_ADVERBS - lexicon.COMMENT_ADVERBS
        if from_front
        else lexicon.BEFORE_AUXILIARY
    )
    if word not in medial | ({"still", "also", "unfortunately"} if from_front else set()):
        return
    if not clause.middle and not is_clitic(clause.verb.word):
        if not auxiliary or negated or word in lexicon.BEFORE_AUXILIARY:
            yield bare.tree(middle=(adverb,))
    if auxiliary and not negated and (from_front or clause.middle):
        yield bare.tree(predicate=phrase("VP", verb, adverb, *rest))


def _take_adverb(clause: Clause, auxiliary: bool) -> tuple[Tree | None, Clause | None]:
    """The clause's one movable adverb, and the clause without it."""
    verb, *rest = clause.predicate.children
    if labels(without_commas(clause.front)) == "ADVP" and not clause.middle:
        return clause.front[0], Clause.of(clause.tree(front=()))
    if labels(clause.middle) == "ADVP" and not clause.front:
        return clause.middle[0], Clause.of(clause.tree(middle=()))
    if auxiliary and len(rest) > 1 and rest[0].label == "ADVP" and clause.is_bare:
        return rest[0], Clause.of(clause.tree(predicate=phrase("VP", verb, *rest[1:])))
    return None, None
