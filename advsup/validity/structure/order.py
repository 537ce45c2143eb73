"""Checks on where the words went: which phrases moved, and which were torn apart."""

from itertools import pairwise

from advsup.syntax.tree import Tree
from advsup.validity.structure import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, asks, quoted
from advsup.validity.structure.recasting import moves_object, recast_phrases
from advsup.validity.structure.roles import is_passive


def fronted_phrase(pair: Comparison) -> str | None:
    """A phrase that moves to the front must have belonged to the main clause all along."""
    first = pair.candidate.words[0].twin
    if _is_pied_piped(pair.source, pair.candidate) or _is_pied_piped(pair.candidate, pair.source):
        return None
    if first and first.at and any(word.tag == "WDT" for word in pair.source.words[first.at :][:2]):
        return "a relative clause was moved away from its noun"
    if not first or first.after_mark or first.text not in {*lexicon.PREPOSITIONS, "until"}:
        return None
    above = [node.label for node in first.path]
    if above[-1:] != ["PP"]:
        return None
    embedded = "VP" in above and not {"S", "SBAR"}.isdisjoint(above[above.index("VP") :])
    in_fragment = above[0] in {"NP", "FRAG"} and first.text != "with"
    if embedded or in_fragment or first.text in lexicon.COMPLEMENT_PREPOSITIONS:
        return f"{quoted(pair.source.under(first.path[-1]))} was moved away from what it modifies"
    return None


def _is_pied_piped(here: Reading, there: Reading) -> bool:
    """Whether `here` is "In which city do you live?" for "Which city do you live in?"."""
    first, *rest = here.words
    if not rest or not asks(here.tree) or first.twin is not there.words[-1]:
        return False
    return first.text in lexicon.PREPOSITIONS and rest[0].text in lexicon.QUESTION_WORDS


def fronted_aside(pair: Comparison) -> str | None:
    """A description after a comma leans on what precedes it, and cannot open the sentence."""
    first = pair.candidate.words[0].twin
    if not first or not first.at or not first.after_mark:
        return None
    previous = pair.source.words[first.at - 1]
    aside = next((node for node in first.path if not previous.is_under(node)), None)
    if not aside or aside.label not in {"NP", "ADJP", "FRAG"} or first.is_subject:
        return None
    words = pair.source.under(aside)
    opener = pair.source.words[0].twin
    if len(words) < 3 or not opener or not opener.after_mark:
        return None
    verbs = [word for word in pair.candidate.words if word.is_finite]
    if verbs and verbs[0].at > opener.at:
        return f"{quoted(words)} was moved away from what it describes"
    return None


def unclosed_aside(pair: Comparison) -> str | None:
    """An opening phrase that moves behind the subject needs a comma on both sides."""
    opener = pair.source.words[0].twin
    if not opener or not opener.at or not opener.after_mark:
        return None
    for last, following in pairwise(pair.source.words):
        if following.after_mark and following.twin and following.twin.at == 0 and last.twin:
            verb = pair.candidate.after(last.twin)
            if (
                verb
                and verb.is_finite
                and verb.twin
                and not (verb.after_mark or verb.twin.after_mark)
            ):
                return f"a comma is missing after {quoted([last])}"
    return None


def swapped_events(pair: Comparison) -> str | None:
    """States hold in any order, but "and" between two events says which came first."""
    parts = [node for node in pair.source.tree.children if node.label in {"S", "CC"}]
    if [node.plain or node.label for node in parts] != ["S", "and", "S"]:
        return None
    first, second = (
        next((word for word in pair.source.under(node) if word.is_finite), None)
        for node in parts[::2]
    )
    if not (first and second and first.twin and second.twin) or "be" in {first.stem, second.stem}:
        return None
    return "two events changed order" if second.twin.at < first.twin.at else None


def torn_phrases(pair: Comparison) -> str | None:
    """Whole phrases may move, but words that belong together must stay so, and gain no others."""
    recast = [
        *recast_phrases(pair.source, pair.candidate),
        *recast_phrases(pair.candidate, pair.source),
    ]
    for here, there, fault in (
        (pair.source, pair.candidate, "{} was separated from {}"),
        (pair.candidate, pair.source, "{} now goes with {}"),
    ):
        for left, right in pairwise(here.words):
            if left not in recast and right not in recast and _parted(left, right, here, there):
                return fault.format(quoted([left]), quoted([right]))
    return None


def _parted(left: Word, right: Word, here: Reading, there: Reading) -> bool:
    if not left.twin or not right.twin or right.after_mark:
        return False
    between = there.words[left.twin.at + 1 : right.twin.at]
    if left.twin.at < right.twin.at and not any(word.twin for word in between):
        return False
    if left.is_verb and _takes(left, right):
        return is_passive(here, left) == is_passive(there, left.twin) and not (
            moves_object(left, right, here, there) or _is_list_reordered(left, right, here, there)
        )
    return _belong_together(left, right) and not _is_list_reordered(left, right, here, there)


def _takes(verb: Word, following: Word) -> bool:
    """Whether the word opens the verb's object, or an infinitive that completes it."""
    depth = len(verb.path)
    if not verb.is_content or len(following.path) <= depth or not following.is_under(verb.path[-1]):
        return False
    return following.path[depth].label == "NP" or following.tag == "TO"


def _belong_together(left: Word, right: Word) -> bool:
    if "CC" in {left.tag, right.tag}:
        return False
    if left.text in lexicon.ARTICLES or left.tag in {"PRP$", "POS", "TO"} or right.tag == "POS":
        return True
    if right.text in {"of", "than"} or (left.tag.startswith("NN") and right.text == "into"):
        return True
    shared = _lowest_shared(left, right)
    if shared.label == "PP":
        return left.tag == "IN"
    return shared.label in {"NP", "ADJP", "QP"} and shared is left.path[-1] is right.path[-1]


def _lowest_shared(left: Word, right: Word) -> Tree:
    return next(node for node in reversed(left.path) if right.is_under(node))


def _is_list_reordered(left: Word, right: Word, here: Reading, there: Reading) -> bool:
    """As in "a warm and funny film" for "a funny and warm film", at either end of the list."""
    assert left.twin and right.twin
    same = there.before(right.twin)
    repeated = not left.is_content and same is not None and same.text == left.text
    if repeated and (_opens_item(left, here) or (same and _opens_item(same, there))):
        return True  # "the gore and the jokes": either "the" will do
    if right.text in lexicon.COMPLEMENT_PREPOSITIONS and same and same.twin:
        # "Writers and actors of talent" share the phrase; "jokes and insights into life" do not.
        return same.twin.path[-1] is left.path[-1]
    follower, leader = there.after(left.twin), there.before(right.twin)
    if (
        follower
        and follower.twin
        and _opens_item(follower.twin, here)
        and _opens_item(right.twin, there)
    ):
        # In "the most frantic and virulent", one quantifier may cover both items.
        return _quantifies(right) == _quantifies(follower)
    if leader and leader.twin and _closes_item(leader.twin, here):
        return _closes_item(left.twin, there)
    return False


def _quantifies(word: Word) -> bool:
    return word.text in lexicon.QUANTIFIERS or word.text in lexicon.NEGATIONS


def _opens_item(word: Word, reading: Reading) -> bool:
    previous = reading.before(word)
    return bool(previous and (word.after_mark or previous.text in {"and", "or", "nor"}))


def _closes_item(word: Word, reading: Reading) -> bool:
    following = reading.after(word)
    return bool(following and (following.after_mark or following.text in {"and", "or", "nor"}))
