"""Checks on pronouns, articles and inflections."""

from itertools import pairwise

from advsup.syntax.rules.clause import head_noun
from advsup.syntax.rules.lexicon import PEOPLE
from advsup.syntax.tree import Tree
from advsup.validity.structure import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted
from advsup.validity.structure.small_words import surplus


def persons(pair: Comparison) -> str | None:
    """A pronoun may stand for a noun, but "I" and "you" cannot come or go."""
    before, after = _persons(pair.source), _persons(pair.candidate)
    for extra, verb in ((before - after, "lost"), (after - before, "added")):
        if extra:
            return f"the pronoun '{min(extra)}' was {verb}"
    return None


def _persons(reading: Reading) -> set[str]:
    return {kind for kind, _ in reading.find(lexicon.PERSONS)}


def new_subjects(pair: Comparison) -> str | None:
    """An added pronoun needs a verb, and must be able to stand for that verb's old subject."""
    for word in surplus(pair.candidate, pair.source):
        if word.text not in lexicon.SUBJECT_PRONOUNS:
            continue
        verb = pair.candidate.next_past_adverbs(word)
        if not verb or not (verb.is_finite or verb.tag in {"VB", "VBN"}):
            if word.after_mark or (verb and verb.is_verb):
                return f"the added {quoted([word])} has no verb"
        elif verb.twin and verb.twin.at > 1 and verb.twin.tag == "NN":
            return f"the added {quoted([word])} makes a verb of {quoted([verb])}"
        elif verb.twin and (subject := _subject(verb.twin)):
            if word.text not in _pronouns_for(subject):
                return f"{quoted([word])} cannot stand for '{head_noun(subject).word}'"
            if word.after_mark and subject.leaves()[0].plain in {"a", "an"}:
                return f"{quoted([word])} repeats the subject"
    return None


def lost_subjects(pair: Comparison) -> str | None:
    """A verb that loses its pronoun must get a subject that the pronoun could stand for."""
    for word in surplus(pair.source, pair.candidate):
        verb = pair.source.next_past_adverbs(word)
        if word.text in lexicon.SUBJECT_PRONOUNS and verb and verb.is_finite and verb.twin:
            subject = _subject(verb.twin)
            if word.at and subject and word.text not in _pronouns_for(subject):
                return f"{quoted([verb])} lost its subject {quoted([word])}"
    return None


def _subject(verb: Word) -> Tree | None:
    for node, below in reversed(list(pairwise(verb.path))):
        if node.label == "S":
            at = next(at for at, child in enumerate(node.children) if child is below)
            return next((one for one in reversed(node.children[:at]) if one.label == "NP"), None)
    return None


def _pronouns_for(subject: Tree) -> set[str]:
    head = head_noun(subject)
    if head.plain in lexicon.SUBJECT_PRONOUNS:
        return {head.plain}
    if any(leaf.label == "CC" for leaf in subject.leaves()):
        return set(lexicon.SUBJECT_PRONOUNS) - {"i", "you"}
    if head.plain in lexicon.GROUPS:
        return {"it", "they"}
    if head.plain in PEOPLE:
        return {"he", "she", "they"}
    return {"NN": {"it"}, "NNS": {"they"}}.get(head.label, {"he", "she", "it", "they"})


def early_pronouns(pair: Comparison) -> str | None:
    """In "A and B", B cannot go first if it holds a pronoun that looks back to A."""
    first = next((word for word in pair.source.words if word.tag.startswith("NN")), None)
    if not first or not first.twin:
        return None
    for word in pair.source.words[first.at :]:
        if word.text in lexicon.THIRD_PERSON and word.twin and word.twin.at < first.twin.at:
            was_between = pair.source.words[first.at : word.at]
            is_between = pair.candidate.words[word.twin.at : first.twin.at]
            if all(any(map(_joins_clauses, part)) for part in (was_between, is_between)):
                return f"{quoted([word])} now comes before what it refers to"
    return None


def _joins_clauses(word: Word) -> bool:
    return word.tag == "CC" and len(word.path) == 1


def stranded_copula(pair: Comparison) -> str | None:
    if pair.reframed and pair.candidate.tree.label == "SQ":
        return None  # "Do you know where Lima is?"
    for word, following in pairwise(pair.source.words):
        if word.stem == "be" and word.twin and following.twin and not following.after_mark:
            now = pair.candidate.after(word.twin)
            if following.twin.at < word.twin.at and (not now or now.after_mark):
                return f"nothing follows {quoted([word])}"
    return None


def slips(pair: Comparison) -> str | None:
    """Sequences that English does not allow, unless the source has them too."""
    return next(iter(sorted(_slips(pair.candidate) - _slips(pair.source))), None)


def _slips(reading: Reading) -> set[str]:
    found = set()
    for left, right in pairwise(reading.words):
        if left.text == "a" and left.tag == "DT" and right.text.isalpha():
            # The spelling of the other letters does not settle their sound: "an hour", "a unit".
            vowel = right.text[0] in "aeio" and not right.text.startswith(("eu", "one", "once"))
            consonant = right.text[0] not in "aeiouh" and not right.written.isupper()
            if consonant if left.written.lower() == "an" else vowel:
                found.add(f"{quoted([left, right])} has the wrong article")
        if left.text in lexicon.ARTICLES and right.text in lexicon.ARTICLES | lexicon.BE:
            found.add(f"{quoted([left, right])} is not English")
    for last in reading.words[-1:]:
        if last.text in {"and", "but", "or", "because", "although", "while", *lexicon.ARTICLES}:
            found.add(f"it ends with {quoted([last])}")
    return found


def inflections(pair: Comparison) -> str | None:
    """A tense or a number that changed although nothing before the word did."""
    for word in pair.source.words:
        if not word.twin or _form(word) == _form(word.twin) or "'" in word.text + word.twin.text:
            continue
        earlier = pair.source.words[max(0, word.at - 2) : word.at]
        if earlier and all(_is_in_step(other, word) for other in earlier):
            return f"{quoted([word])} became {quoted([word.twin])}"
    return None


def _form(word: Word) -> str:
    return lexicon.NUMBERS.get(word.text, word.text)


def _is_in_step(one: Word, other: Word) -> bool:
    """Whether the two words are as far apart as they were, and the first is as it was."""
    if not one.twin or not other.twin or one.text != one.twin.text:
        return False
    return one.twin.at - other.twin.at == one.at - other.at
