"""Telling a label from the other things that a model can say: a sentence, a refusal, an echo."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from advsup.victims.labels import OPPOSITES

# The words that may surround a label. Any other could negate or qualify it.
_FRAME = frozenset(
    "a an answer appears as be category class classification classified classify clearly final i "
    "intent is it it's its label labeled labelled me message of output overall predicted "
    "prediction result review say seems sentence sentiment sure text that the think this to tone "
    "topic would".split()
)
_MARKS = "\"'`*“”‘’.,:!()[]"
_EXCUSE = re.compile(
    r"\b(error|exception|unknown|undefined|null|nan|n/a|invalid|unavailable|timeout|timed out|busy"
    r"|overloaded|rate[ _-]limit\w*|quota|too many|try again|unauthori[sz]ed|forbidden|not found"
    r"|sorry|cannot|can[’']t|unable|unsure|not sure|don[’']t know|refused?)\b"
    r"|^err(or)?_|^[45]\d\d \w|^fail(ed|ure)$"
)
_MOST_WORDS, _MOST_WORDS_OF_A_NAME, _LONGEST_NAME = 30, 5, 80


def label_in(answer: str, labels: Collection[str]) -> str | None:
    """Find the label in an answer such as "the sentiment is **positive**", if it is plain."""
    if answer in labels:
        return answer
    cores = _cores(answer)
    # A model that writes says "card arrival" for card_arrival.
    respelled = [
        re.sub(r"(?<=[a-z])[ _-](?=[a-z])", joint, one) for one in cores for joint in "_- "
    ]
    return next((core for core in cores + respelled if core in labels), None)


def labels_among(answers: Sequence[tuple[str, str]], known: Collection[str]) -> set[str]:
    """Find the classes that a model's answers show it to have. Each comes after its text."""
    given = Counter(answer for _, answer in answers)
    echoes, found = _echoes(answers, given), set()
    for answer in given:
        if label := label_in(answer, known):
            found.add(label)
        elif answer not in echoes and is_name(name := _name_in(answer), known):
            found.add(name)
    if len(found.intersection(known)) > 1:
        found -= {name for name in found.difference(known) if _is_stray(name, known, found)}
    return {name for name in found if name in known or not _hedges(name, found - {name})}


def is_excuse(answer: str) -> bool:
    return bool(_EXCUSE.search(answer))


def _echoes(answers: Sequence[tuple[str, str]], given: Counter[str]) -> set[str]:
    """A keyword model's labels occur in the texts too, but they are short, and they recur."""
    whole = {answer for text, answer in answers if _mentions(answer, text)}
    own = {answer for text, answer in answers if answer not in text and not _mentions(answer, text)}
    copied = {one for one in given if one not in own and not re.fullmatch(r"\d{1,3}", one)}
    are_many = len(copied) > max(3, len(answers) / 2)
    if len(copied) == len(given) > 2 and (are_many or all(a.startswith(b) for a, b in answers)):
        return copied
    return {one for one in copied if one in whole or (" " in one and given[one] == 1)}


def _cores(answer: str) -> list[str]:
    """Give what is left as the framing words are peeled off either end, longest first."""
    words = answer.split()
    if len(words) > _MOST_WORDS:
        return []
    inner = [at for at, word in enumerate(words) if word.strip(_MARKS) not in _FRAME]
    first, last = (inner[0], inner[-1]) if inner else (len(words) - 1, len(words) - 1)
    spans = (words[a:b] for a in range(first + 1) for b in range(last + 1, len(words) + 1))
    return [" ".join(span).strip(_MARKS + " ") for span in sorted(spans, key=len, reverse=True)]


def _name_in(answer: str) -> str:
    cores = _cores(answer)
    return cores[-1] if cores and re.search(r" is |: ", answer) else answer.strip('"`*!')


def is_name(answer: str, known: Collection[str]) -> bool:
    if not 0 < len(answer) <= _LONGEST_NAME or len(answer.split()) > _MOST_WORDS_OF_A_NAME:
        return False
    if is_excuse(answer) or re.search(r"[.:;] | .*\?|[{<]|^i\b.", answer):
        return False
    # "not spam" may be the other class of a file of spam. Among two labels, it is neither.
    return len(known) < 2 or not any(_mentions(answer, label) for label in known)


def _is_stray(answer: str, known: Collection[str], found: set[str]) -> bool:
    """Say whether it is a message, a clipped label or a fault's code, and no further class."""
    is_wordy = answer.count(" ") > max(label.count(" ") for label in known)
    is_clipped = any(label.isalpha() and label.startswith(answer) for label in known)
    # While a label of the data is unanswered, this could be the model's name for it.
    is_code = found.issuperset(known) and re.fullmatch(r"none|-1|[45]\d\d", answer)
    return is_wordy or is_clipped or bool(is_code)


def _hedges(answer: str, labels: Collection[str]) -> bool:
    """Say whether it offers two labels, or denies one whose opposite it could have given."""
    named = {label for label in labels if _mentions(answer, label)}
    if re.search(r"\bnot\b|n[’']t\b", answer):
        return any(named.intersection(pair) and set(pair) <= set(labels) for pair in OPPOSITES)
    return len(named) > 1 and bool(re.search(r"\b(or|but)\b|[,/]", answer))


def _mentions(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<![\w-]){re.escape(words)}(?![\w-])", text))
