"""Rules that reorder a verb's objects, or make one the subject."""

from collections.abc import Iterator

from advsup.english import lexicon
from advsup.syntax.rules.building import build, copula
from advsup.syntax.rules.clause import (
    COMMA,
    Clause,
    at_first_phrase,
    head_noun,
    labels,
    new_pronoun,
    phrase,
    rewrite_first,
)
from advsup.syntax.tree import Tree


@at_first_phrase
def move_particle(node: Tree, parent: Tree) -> Tree | None:
    """pick up the phone -> pick the phone up; and back."""
    if node.label != "VP" or labels(node.children[1:3]) not in {"PRT NP", "NP PRT"}:
        return None
    verb, first, second, *rest = node.children
    thing, particle = (first, second) if first.label == "NP" else (second, first)
    if not verb.plain.startswith(lexicon.SEPARABLE_VERBS) or not _is_short_noun(thing):
        return None
    if particle.text not in lexicon.PARTICLES | {"on"}:
        return None
    return phrase("VP", verb, second, first, *rest)


def _is_short_noun(node: Tree) -> bool:
    parts = node.children
    return len(parts) <= 3 and all(part.is_leaf for part in parts) and parts[-1].label[:2] == "NN"


@at_first_phrase
def shift_dative(node: Tree, parent: Tree) -> Tree | None:
    """send the shop a letter -> send a letter to the shop; and back."""
    if node.label != "VP" or len(node.children) != 3:
        return None
    verb, first, second = node.children
    if verb.plain not in lexicon.GIVING_VERBS or first.label != "NP":
        return None
    if second.label == "NP" and _is_short_noun(second) and not second.mentions(lexicon.NOT_GIFTS):
        return build("(VP (# 0) (# 1) (PP (IN to) (# 2)))", verb, second, first)
    if second.label == "PP" and second.lower_words()[0] == "to" and _is_short_noun(first):
        receiver = second.children[-1]
        if receiver.text in lexicon.OBJECT_PRONOUNS | {"you"}:
            return phrase("VP", verb, receiver, first)
    return None


def _is_plural(node: Tree) -> bool:
    joined = any(part.plain == "and" for part in node.children)
    return joined or head_noun(node).label in {"NNS", "NNPS"}


def _can_change_role(node: Tree) -> bool:
    """Pronouns would change their case, and quantifiers their scope."""
    return (
        node.label == "NP"
        and head_noun(node).label.startswith("NN")
        and not node.mentions(lexicon.QUANTIFIERS | lexicon.THIRD_PERSON)
        and not node.holds({",", ":", "SBAR", "VP", "$", "QP"})
        and head_noun(node).plain not in lexicon.TIME_NOUNS | lexicon.DAYS | lexicon.EMPTY_NOUNS
    )


def make_passive(node: Tree) -> Iterator[Tree]:
    """The board approved the plan -> The plan was approved by the board."""
    clause = Clause.of(node)
    if not clause or clause.middle or not _can_change_role(clause.subject):
        return
    verb, *rest = clause.predicate.children
    perfect = verb.plain in {"has", "have"} and labels(rest) == "VP"
    main, *rest = rest[0].children if perfect else (verb, *rest)
    if main.plain not in lexicon.PASSIVE_VERBS or not rest or not _can_change_role(rest[0]):
        return
    patient, *others = rest
    if any(part.label not in {"PP", "NP", "SBAR"} for part in others):
        return
    if any(part.label == "NP" and part.lower_words()[-1] not in lexicon.DAYS for part in others):
        return
    if others and others[0].lower_words()[0] in {"by", "of", "with", "to", "from", "as"}:
        return
    done = build("(VP (# 0) (PP (IN by) (# 1)) (# 2))", main, clause.subject, others)
    if not perfect:
        predicate = phrase("VP", copula(plural=_is_plural(patient), past=True), done)
        yield clause.tree(subject=patient, predicate=predicate)
    elif _is_plural(patient) == (verb.plain == "have"):
        predicate = build("(VP (# 0) (VP (VBN been) (# 1)))", verb, done)
        yield clause.tree(subject=patient, predicate=predicate)


def make_active(node: Tree) -> Iterator[Tree]:
    """The plan was approved by the board -> The board approved the plan."""
    clause = Clause.of(node)
    if not clause or clause.middle or labels(clause.predicate.children) != "VBD VP":
        return
    verb, done = clause.predicate.children
    main, *rest = done.children
    if verb.plain not in {"was", "were"} or main.plain not in lexicon.PASSIVE_VERBS:
        return
    if rest and labels(rest[0].children) == "IN NP" and rest[0].lower_words()[0] == "by":
        agent = rest[0].children[1]
        if _can_change_role(agent) and _can_change_role(clause.subject) and not agent.holds({"CD"}):
            active = Tree("VBD", word=main.word, index=main.index)
            yield clause.tree(
                subject=agent, predicate=phrase("VP", active, clause.subject, *rest[1:])
            )


def object_as_topic(node: Tree) -> Iterator[Tree]:
    """I bought this phone in May -> As for this phone, I bought it in May."""
    clause = Clause.of(node)
    if not clause or not clause.is_bare or clause.subject.text not in {"i", "we"}:
        return
    predicate = rewrite_first(phrase("", clause.predicate), _object_to_pronoun)
    if not predicate:
        return
    kept = {leaf.index for leaf in predicate.leaves()}
    thing = [leaf for leaf in clause.predicate.leaves() if leaf.index not in kept]
    before = [
        leaf for leaf in clause.predicate.leaves() if (leaf.index or 0) < (thing[0].index or 0)
    ]
    if all(leaf.label.startswith(("VB", "MD", "RB")) for leaf in before):
        topic = build("(PP (IN as) (PP (IN for) (NP (# 0))))", thing)
        yield clause.tree(front=(topic, COMMA), predicate=predicate.children[0])


def _object_to_pronoun(node: Tree, parent: Tree) -> Tree | None:
    if parent.label != "VP" or parent.children[1:2] != (node,) or node.label != "NP":
        return None
    is_definite = node.lower_words()[0] in {"the", "this"}
    if parent.children[0].plain not in lexicon.OWNING_VERBS or not is_definite:
        return None
    flat = all(part.is_leaf and part.label not in {"CC", "JJS", ","} for part in node.children)
    return new_pronoun("it") if flat and node.children[-1].label == "NN" else None
