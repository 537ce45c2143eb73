"""Checks on pronouns, articles and inflections."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from advsup.english import lexicon
from advsup.syntax.rules.clause import head_noun
from advsup.syntax.tree import Tree
from advsup.validity.structure.reading import Comparison, Reading, Word, quoted
from advsup.validity.structure.references import is_empty_it
from advsup.validity.structure.small_words import surplus
from advsup.validity.structure.wording import lost_or_added


def persons(pair: Comparison) -> str | None:
    """A pronoun may stand for a noun, but "I" and "you" cannot come or go."""
    return lost_or_added("pronoun", _persons(pair.source), _persons(pair.candidate))


def _persons(reading: Reading) -> Counter[str]:
    return Counter(sorted({kind for kind, _ in reading.find(lexicon.PERSON_CLASSES)}))


def new_subjects(pair: Comparison) -> str | None:
    """An added pronoun needs a verb, and must be able to stand for that verb's old subject."""
    for word in surplus(pair.candidate, pair.source):
        if word.text not in lexicon.SUBJECT_PRONOUNS:
            continue
        verb = pair.candidate.next_past_adverbs(word)
        if not verb or not (verb.is_finite or verb.tag in {"VB", "VBN"}):
            previous = pair.candidate.before(word)
            if word.after_mark or (verb and verb.is_verb) or (previous and previous.tag == "CC"):
                return f"the added {quoted([word])} has no verb"
        elif verb.twin and verb.twin.at > 1 and verb.twin.tag == "NN":
            return f"the added {quoted([word])} makes a verb of {quoted([verb])}"
        elif verb.twin and _needs_no_subject(verb.twin, pair.source):
            return f"{quoted([verb])} takes no {quoted([word])}"
        elif verb.twin and (subject := _subject(verb.twin)):
            if not _fits(word, verb, subject, pair.source):
                return f"{quoted([word])} cannot stand for '{head_noun(subject).word}'"
            if word.after_mark and subject.leaves()[0].plain in {"a", "an"}:
                return f"{quoted([word])} repeats the subject"
    return None


def _fits(pronoun: Word, verb: Word, subject: Tree, source: Reading) -> bool:
    head = head_noun(subject)
    if len(subject.leaves()) <= 3 and subject.leaves()[0].plain.rstrip(".") in lexicon.TITLES:
        return pronoun.text in {"he", "she"}
    if pronoun.text == "it" and head.label.startswith("NNP"):
        # A lone name that is later "he" or "she" is a person's.
        kinds = {kind for kind, _ in source.find(lexicon.THIRD_PERSON_CLASSES)}
        return len(subject.leaves()) > 1 or "it" in kinds or kinds.isdisjoint({"he", "she"})
    if pronoun.text == "it" and head.word.istitle() and verb.twin and verb.twin.tag == "VBZ":
        return True  # a title in the plural
    return pronoun.text in _pronouns_for(subject)


def _needs_no_subject(verb: Word, reading: Reading) -> bool:
    """An imperative needs no subject, nor does the auxiliary of "Never does the film drag"."""
    earlier, following = reading.words[: verb.at], reading.after(verb)
    if any(word.tag not in {"RB", "UH"} for word in earlier):
        return False
    if verb.tag in {"VB", "VBP"}:
        return True
    inverts = bool(earlier) and (verb.stem in {"do", "be"} or verb.tag == "MD")
    return inverts and bool(following and following.tag.startswith(("NN", "PRP", "DT")))


def lost_subjects(pair: Comparison) -> str | None:
    """A verb that loses its pronoun must get a subject that the pronoun could stand for."""
    for word in surplus(pair.source, pair.candidate):
        verb = pair.source.next_past_adverbs(word)
        if word.text in lexicon.SUBJECT_PRONOUNS and verb and verb.is_finite and verb.twin:
            previous = pair.candidate.before(verb.twin)
            if is_empty_it(word, pair.source) and (not previous or previous.tag == "CC"):
                return f"{quoted([verb])} lost its subject {quoted([word])}"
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
    if head.plain in lexicon.PEOPLE:
        return {"he", "she", "they"}
    return {"NN": {"it"}, "NNS": {"they"}}.get(head.label, {"he", "she", "it", "they"})


def bare_predicates(pair: Comparison) -> str | None:
    """A verb that shares a subject needs one to share: not "A fine film, and is short"."""
    had = {word.twin for word in _bare_verbs(pair.source)}
    for verb in _bare_verbs(pair.candidate):
        if verb not in had and (verb.twin or verb.stem == "be"):
            return f"{quoted([verb])} has no subject"
    return None


def _bare_verbs(reading: Reading) -> Iterator[Word]:
    for link, verb in pairwise(reading.words):
        shares = verb.tag in {"VBZ", "MD"} and link.text in {"and", "but"}
        if shares and not any(one.is_finite or one.tag == "VB" for one in reading.words[: link.at]):
            yield verb


def stranded_copula(pair: Comparison) -> str | None:
    if pair.reframed and pair.candidate.tree.label == "SQ":
        return None  # "Do you know where Lima is?"
    for word, following in pairwise(pair.source.words):
        needs_more = word.stem == "be" or word.text in {"come", "comes", "lie", "lies"}
        if needs_more and word.twin and following.twin and not following.after_mark:
            now = pair.candidate.after(word.twin)
            if following.twin.at < word.twin.at and (not now or now.after_mark):
                return f"nothing follows {quoted([word])}"
    return None


def slips(pair: Comparison) -> str | None:
    """A candidate may not gain a sequence of words that English does not allow."""
    return next(iter(sorted(_slips(pair.candidate) - _slips(pair.source))), None)


def _slips(reading: Reading) -> set[str]:
    found = set()
    for left, right in pairwise(reading.words):
        if left.text == "a" and left.tag == "DT" and right.text.isalpha():
            # The spelling of the other letters does not settle their sound: "an MP", "a unit".
            vowel = right.text[0] in "aeio" and not right.text.startswith(("eu", "one", "once"))
            vowel = vowel or right.text.startswith(("honest", "hono", "hour", "heir"))
            consonant = right.text[0] not in "aeiouh" and not right.written.isupper()
            if consonant if left.written.lower() == "an" else vowel:
                found.add(f"{quoted([left, right])} has the wrong article")
        if left.text in lexicon.ARTICLES and right.text in lexicon.ARTICLES | lexicon.BE:
            found.add(f"{quoted([left, right])} is not English")
        if left.text == "'s" and left.is_verb and right.text in {"and", "or"}:
            found.add(f"{quoted([left, right])} is not English")
    for head, that, verb in zip(reading.words, reading.words[1:], reading.words[2:], strict=False):
        if that.text in {"that", "which"} and verb.text in {"is", "was"} and not that.after_mark:
            if head.text in {"those", "these"}:
                found.add(f"{quoted([head, that, verb])} is not English")
            if head.text in {"nothing", "anything", "something"}:
                found.add(f"{quoted([head, that, verb])} is stilted")
    for last in reading.words[-1:]:
        if last.text in {"and", "but", "or", "because", "although", "while", *lexicon.ARTICLES}:
            found.add(f"it ends with {quoted([last])}")
    return found


def inflections(pair: Comparison) -> str | None:
    """A tense or a number may not change unless something before the word did."""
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
    """Tell whether the two words are as far apart as they were, and the first is as it was."""
    if not one.twin or not other.twin or one.text != one.twin.text:
        return False
    return one.twin.at - other.twin.at == one.at - other.at


def lost_capital(pair: Comparison) -> str | None:
    """A singular noun with no article that opens a sentence is often a title."""
    first, *rest = pair.source.words
    if not rest or not first.twin or not (first.written.istitle() and first.twin.written.islower()):
        return None
    is_bare = first.tag in {"NN", "NNP", "JJ", "RB", "VBN", "VBD"} and first.is_content
    if is_bare and first.text not in lexicon.BARE_SUBJECTS and rest[0].tag in {"VBZ", "MD"}:
        return f"{quoted([first])} may be a title, and lost its capital"
    return None
