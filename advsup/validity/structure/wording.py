"""Checks on which words are there: sentence type, negation, numbers, names and content."""

import re
from collections import Counter
from collections.abc import Mapping

from advsup.english import lexicon
from advsup.validity.structure.reading import Comparison, Reading, Word, asks, quoted

# A phrase may stand for a word ("say sorry" for "apologise"), but not a much longer one.
_MOST_EXTRA_WORDS = 2


def sentence_type(pair: Comparison) -> str | None:
    asked, still_asks = asks(pair.source.tree), asks(pair.candidate.tree)
    if asked != still_asks:
        return "a question became a statement" if asked else "a statement became a question"
    if asked and _question_words(pair.source) != _question_words(pair.candidate):
        return "the question asks for something else"
    return None


def _question_words(reading: Reading) -> set[str]:
    found = reading.find(lexicon.WH_CLASSES)
    return {kind for kind, (word,) in found if not _opens_relative(word)}


def _opens_relative(word: Word) -> bool:
    above = [node.label for node in word.path[-3:]]
    return word.text in {"which", "who"} and above == ["NP", "SBAR", "WHNP"]


def negation(pair: Comparison) -> str | None:
    before, after = _negations(pair.source), _negations(pair.candidate)
    if len(before) != len(after):
        return "a negation was lost" if len(before) > len(after) else "a negation was added"
    old = [_negated(pair.source, word) for word in before]
    new = [_negated(pair.candidate, word) for word in after]
    freed = [word for word in old if word and word.twin and word.twin not in new]
    caught = [word for word in new if word and word.twin and word.twin not in old]
    if freed and caught:
        return f"a negation moved from {quoted(freed[:1])} to {quoted(caught[:1])}"
    return None


def _negations(reading: Reading) -> list[Word]:
    return [word for word in reading.words if word.text in lexicon.NEGATING_WORDS]


def _negated(reading: Reading, negator: Word) -> Word | None:
    """Return the first content word in the negation's scope, other than an adverb."""
    for word in reading.words[negator.at + 1 :]:
        if word.after_mark:
            break
        if word.is_content and word.tag != "RB":
            return word
    return negator


def numbers(pair: Comparison) -> str | None:
    return lost_or_added("number", _numbers(pair.source), _numbers(pair.candidate))


def _numbers(reading: Reading) -> Counter[str]:
    found: Counter[str] = Counter()
    for word in reading.words:
        found.update(re.findall(r"\d+(?:\.\d+)?", word.text.replace(",", "")))
        found.update(filter(None, map(lexicon.NUMBERS.get, word.text.split("-"))))
    return found


def names(pair: Comparison) -> str | None:
    for reading, words, verb in (
        (pair.source, pair.lost, "lost"),
        (pair.candidate, pair.added, "added"),
    ):
        has_lower_case = any(word.written.islower() for word in reading.words)
        for word in words:
            capital = word.written[0].isupper() and has_lower_case and not word.after_mark
            if capital or word.tag.startswith("NNP") or re.search(r"@|://|^#|^www\.", word.text):
                return f"the name {quoted([word])} was {verb}"
    return None


def quantifiers(pair: Comparison) -> str | None:
    return _class_difference("quantifier", lexicon.QUANTIFIER_CLASSES, pair)


def modality(pair: Comparison) -> str | None:
    return _class_difference("modal", lexicon.MODAL_CLASSES, pair)


def _class_difference(noun: str, classes: Mapping[str, str], pair: Comparison) -> str | None:
    before, after = dict(pair.source.find(classes)), dict(pair.candidate.find(classes))
    for one, other, verb in ((before, after, "lost"), (after, before, "added")):
        for kind, words in one.items():
            if kind not in other:
                return f"the {noun} {quoted(words)} was {verb}"
    return None


def lost_or_added(noun: str, before: Counter[str], after: Counter[str]) -> str | None:
    for extra, verb in ((before - after, "lost"), (after - before, "added")):
        if extra:
            return f"the {noun} '{next(iter(extra))}' was {verb}"
    return None


def content(pair: Comparison) -> str | None:
    """Words may be replaced, which entailment then judges, but not simply dropped or added."""
    lost, added = pair.lost, pair.added
    for extra, instead, verb in ((lost, added, "lost"), (added, lost, "added")):
        if extra and (not instead or len(extra) - len(instead) > _MOST_EXTRA_WORDS):
            return f"content was {verb}: {quoted(extra)}"
    return None
