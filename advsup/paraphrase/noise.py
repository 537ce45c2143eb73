"""`--noise`: the slips and habits with which people type. They are no paraphrases."""

import random
import re
from collections.abc import Callable, Iterator, Sequence

from advsup.english.edits import Edit, apply_edits
from advsup.english.inflection import is_known
from advsup.errors import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.steps import Step
from advsup.text.layout import single_spaced
from advsup.text.spans import span_characters

_TYPOS_PER_TEXT = 4
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
    for row in _KEYBOARD
    for at, key in enumerate(row)
}
# "Thanks" and "please" are left out, since they may rightly change a sentiment or an intent.
_GREETINGS = ("Hi, ", "Hello. ", "hey ")
_GREETED = re.compile(r"\W*(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))\b", re.I)

# A change's name and its edits, for a text in single spaces.
Change = tuple[str, list[Edit]]


def _typos(text: str, rng: random.Random) -> Iterator[Change]:
    """Hit the next key inside a long word, unless that makes another word."""
    words = list(re.finditer(r"(?<![\w'’])[a-z]{4,}(?![\w'’])", text))
    for word in rng.sample(words, min(len(words), _TYPOS_PER_TEXT)):
        old, at = word[0], rng.randrange(1, len(word[0]))
        new = old[:at] + rng.choice(_NEIGHBOURS[old[at]]) + old[at + 1 :]
        if not is_known(new):
            yield f"{old} -> {new}", [Edit(*word.span(), new, "")]


def _case(text: str, rng: random.Random) -> Iterator[Change]:
    for name, respell in (("no capitals", str.lower), ("all capitals", str.upper)):
        yield name, [Edit(*it.span(), respell(it[0]), "") for it in re.finditer(r"\w+", text)]


def _punctuation(text: str, rng: random.Random) -> Iterator[Change]:
    for name, marks in [
        ("no apostrophes", r"(?<=[^\W\d])['’](?=[^\W\d])"),
        ("no commas or final mark", r" ?,(?= )| ?[.?!]+$"),
    ]:
        yield name, [Edit(*it.span(), "", "") for it in re.finditer(marks, text)]


def _greetings(text: str, rng: random.Random) -> Iterator[Change]:
    if not _GREETED.match(text):
        for greeting in rng.sample(_GREETINGS, 2):
            yield f'adds "{greeting.strip()}"', [Edit(0, 0, greeting, "")]


NOISES: dict[str, Callable[[str, random.Random], Iterator[Change]]] = {
    "typos": _typos,
    "case": _case,
    "punctuation": _punctuation,
    "greetings": _greetings,
}


def read_noises(choice: str | Sequence[str] | None) -> tuple[str, ...]:
    names = choice.split(",") if isinstance(choice, str) else choice or ()
    wanted = {str(name).strip() for name in names} if isinstance(names, Sequence) else {repr(names)}
    if unknown := wanted - {*NOISES, "all"}:
        raise AdvsupError(f"Unknown noise {min(unknown)!r}. Choose {', '.join(NOISES)} or all.")
    return tuple(name for name in NOISES if not wanted.isdisjoint({name, "all"}))


def noisy(text: str, kinds: Sequence[str], seed: int) -> list[Candidate]:
    """Give a few noisy spellings of a text. Links, slots, tags and the like stay as they are."""
    spaced, found = single_spaced(text), {}
    fixed = span_characters(spaced)
    for kind in kinds:
        for name, edits in NOISES[kind](spaced, random.Random(f"{seed} {kind} {ascii(text)}")):
            spans = tuple(
                one
                for one in edits
                if fixed.isdisjoint(range(one.start, one.end))
                and one.replacement != spaced[one.start : one.end]
            )
            if spans and (made := apply_edits(text, spans)).strip():
                found[made] = Candidate.of(made, [Step(kind, name, spans, "sentence")])
    return list(found.values())
