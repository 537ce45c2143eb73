"""The constructions that part neighbouring words and keep their meaning."""

from collections.abc import Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, asks

_PARTICLES = lexicon.PARTICLES | {"on"}


def recast_phrases(here: Reading, there: Reading) -> Iterator[Word]:
    """Yield the words, on both sides, of each noun phrase that `there` builds another way."""
    for left, right in pairwise(here.words):
        if _is_genitive(left, right, there):
            whole = here.under(right.path[-2])
        elif _is_compound(left, right, there) or _is_postponed(left, right, here, there):
            whole = here.under(right.path[-1])
        else:
            continue
        yield from (*whole, *(word.twin for word in whole if word.twin))


def _is_genitive(owner: Word, mark: Word, there: Reading) -> bool:
    """the film's heart -> the heart of the film."""
    if mark.text != "'s" or mark.twin or not owner.twin or len(mark.path) < 2:
        return False
    return any(word.text == "of" and not word.twin for word in there.words[: owner.twin.at][-5:])


def _is_compound(first: Word, head: Word, there: Reading) -> bool:
    """the sound quality -> the quality of the sound."""
    if not first.twin or not head.twin or not first.tag == head.tag == "NN":
        return False
    return _texts(there.words[head.twin.at + 1 : first.twin.at]) == "of the"


def compound_links(here: Reading, there: Reading) -> Iterator[Word]:
    """Yield each "the quality of the" in `there` that opens up a compound of `here`."""
    for first, head in pairwise(here.words):
        if first.twin and head.twin and _is_compound(first, head, there):
            yield from there.words[max(0, head.twin.at - 1) : first.twin.at]


def _is_postponed(adjective: Word, noun: Word, here: Reading, there: Reading) -> bool:
    """a sturdy case -> a case that is sturdy."""
    if adjective.tag != "JJ" or not noun.tag.startswith("NN") or not adjective.twin:
        return False
    head = here.under(noun.path[-1])[-1].twin
    between = there.words[head.at + 1 : adjective.twin.at] if head else []
    return _texts([word for word in between if word.tag != "RB"]) in {"that is", "which is"}


def moves_object(verb: Word, following: Word, here: Reading, there: Reading) -> bool:
    """Tell whether the word after a verb left it and kept its role."""
    assert verb.twin and following.twin
    if following.text in lexicon.DAYS or _texts(here.words[following.at :][:3]) == "all the same":
        return True  # never an object, though parsed as one
    between = there.words[verb.twin.at + 1 : following.twin.at]
    if _texts(between) in _PARTICLES:
        return True  # "pick the pen up", "pick up the pen"
    if verb.text in lexicon.GIVING_VERBS and between:
        receiver = between[0].twin
        return _follows_added("to", following.twin, there) or bool(
            receiver and _follows_added("to", receiver, here)
        )
    return is_object_topic(following.twin, here, there)


def is_object_topic(first: Word, here: Reading, there: Reading) -> bool:
    """Tell whether the word of `there` opens the topic of "as for the case, I like it"."""
    verb = here.before(first.twin) if first.twin else None
    if not verb or not verb.twin or not verb.is_verb or not first.twin:
        return False
    return _is_resumed(verb.twin, there) and _follows_added("as for", first, there)


def leaves_wh_in_place(pair: Comparison) -> bool:
    """Tell whether "What is X?" became "X is what?", where X is one noun phrase."""
    before, after = ([word.stem for word in side.words] for side in (pair.source, pair.candidate))
    if not asks(pair.source.tree) or before[:2] not in (["what", "be"], ["who", "be"]):
        return False
    rest = pair.source.words[2:]
    phrases = (node for word in rest[:1] for node in word.path if node.label == "NP")
    is_one_phrase = any(rest[-1].is_under(node) for node in phrases)
    return is_one_phrase and after == [*before[2:], "be", before[0]]


def _is_resumed(verb: Word, reading: Reading) -> bool:
    stand_in = reading.after(verb)
    return bool(stand_in and not stand_in.twin and stand_in.text in {"it", "them"})


def _follows_added(opening: str, word: Word, reading: Reading) -> bool:
    earlier = reading.words[: word.at][-len(opening.split()) :]
    return _texts(earlier) == opening and not any(other.twin for other in earlier)


def _texts(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
