"""Telling a label from the other things that a model can say: a sentence, a refusal, an echo."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

# The words that may surround a label. Any other could negate or qualify it.
_FRAME = frozenset(
    "a an answer as be category class classification classified classify clearly final i intent is "
    "it it's its label labeled labelled message of output overall predicted prediction result "
    "review say sentence sentiment text that the think this tone topic would".split()
)
_MARKS = "\"'`*“”‘’.,:!()[]"
_EXCUSE = re.compile(
    r"\b(error|exception|unknown|undefined|null|nan|n/a|invalid|unavailable|timeout|timed out|busy"
    r"|overloaded|rate[ _-]limit\w*|quota|too many|try again|unauthori[sz]ed|forbidden|not found"
    r"|sorry|cannot|can[’']t|unable|unsure|not sure|don[’']t know|refused?)\b"
    r"|^err(or)?_|^[45]\d\d \w"
)
_MOST_WORDS, _MOST_WORDS_OF_A_NAME, _LONGEST_NAME = 30, 5, 80


def label_in(answer: str, labels: Collection[str]) -> str | None:
    """The label that an answer such as "the sentiment is **positive**" gives, if it is plain."""
    if answer in labels:
        return answer
    return next((core for core in _cores(answer) if core in labels), None)


def labels_among(answers: Sequence[tuple[str, str]], known: Collection[str]) -> set[str]:
    """The classes that a model's answers show it to have. Each answer comes after its text."""
    copied = {answer for text, answer in answers if answer in text or text in answer}
    free = {answer for text, answer in answers if answer not in text and text not in answer}
    free |= {answer for answer in copied if answer.isdigit() and len(answer) < 4}
    whole = {answer for text, answer in answers if text in answer}
    # A keyword model's labels occur in the texts too, but they are short, and they recur.
    is_parrot = (
        len(copied) > 2
        and not free
        and (len(copied) > max(3, len(answers) / 2) or all(a.startswith(b) for a, b in answers))
    )
    given = Counter(answer for _, answer in answers)
    found = set()
    for answer in given:
        is_echo = answer not in free and (
            is_parrot or answer in whole or (" " in answer and given[answer] == 1)
        )
        if label := label_in(answer, known):
            found.add(label)
        elif not is_echo and _is_name(name := _name_in(answer), known):
            found.add(name)
    return found


def is_excuse(answer: str) -> bool:
    return bool(_EXCUSE.search(answer))


def _cores(answer: str) -> list[str]:
    """What is left as the framing words are peeled off either end, longest first."""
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


def _is_name(answer: str, known: Collection[str]) -> bool:
    if not 0 < len(answer) <= _LONGEST_NAME or len(answer.split()) > _MOST_WORDS_OF_A_NAME:
        return False
    if is_excuse(answer) or re.search(r"[.:;] |[?{<]|^i\b.", answer):
        return False
    # "not spam" may be the other class of a file of spam. Among two labels, it is neither.
    mentions = (re.search(rf"(?<![\w-]){re.escape(one)}(?![\w-])", answer) for one in known)
    return len(known) < 2 or not any(mentions)
