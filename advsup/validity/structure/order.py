"""Checks on where the words went: which changed order, and which were torn apart."""

from itertools import pairwise

from advsup.english import lexicon
from advsup.syntax.tree import Tree
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted
from advsup.validity.structure.recasting import moves_object, recast_phrases
from advsup.validity.structure.roles import is_passive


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
    """Tell whether the word opens the verb's object, or an infinitive that completes it."""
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
    if left.at and left.written.istitle() and right.written.istitle() and right.tag == "NNP":
        return left.text != "i" and not left.is_verb and right.text not in lexicon.DAYS
    shared = _lowest_shared(left, right)
    if shared.label == "PP":
        return left.tag == "IN"
    return shared.label in {"NP", "ADJP", "QP"} and shared is left.path[-1] is right.path[-1]


def _lowest_shared(left: Word, right: Word) -> Tree:
    return next(node for node in reversed(left.path) if right.is_under(node))


def _is_list_reordered(left: Word, right: Word, here: Reading, there: Reading) -> bool:
    """Words part at either end of a reordered list, as in "a warm and funny film"."""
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
    return word.text in lexicon.QUANTIFIER_CLASSES or word.text in lexicon.NEGATING_WORDS


def _opens_item(word: Word, reading: Reading) -> bool:
    previous = reading.before(word)
    return bool(previous and (word.after_mark or previous.text in {"and", "or", "nor"}))


def _closes_item(word: Word, reading: Reading) -> bool:
    following = reading.after(word)
    return bool(following and (following.after_mark or following.text in {"and", "or", "nor"}))
