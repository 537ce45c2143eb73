"""Lemmas, stems, inflections and the indefinite article."""

import re
from functools import lru_cache

from advsup.english.lexicon import FUNCTION_WORDS, IRREGULAR_VERBS, NUMBERS

_CLASSES = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ"}
_INFLECTED = {"VBZ", "VBD", "VBN", "VBG", "NNS", "JJR", "JJS"}
# Where the dictionary's first form is rare, or belongs to another word.
_PREFERRED = {
    ("bear", "VBN"): "borne",
    ("blend", "VBN"): "blended",
    ("forecast", "VBD"): "forecast",
    ("homage", "NNS"): "homages",
    ("quit", "VBN"): "quit",
    ("spoil", "VBN"): "spoiled",
    ("wound", "VBD"): "wounded",
    ("wound", "VBN"): "wounded",
}
_VOWEL_SOUND = re.compile(
    r"h(?:our|onest|onou?r|eir)|8|(?!eu|ewe|once|one\b|uni(?![mn]|d[ei])|unani|u[bcfgkrst][aeiou])[aeiou]"
)


def article_for(wording: str) -> str:
    return "an" if _VOWEL_SOUND.match(wording.lower()) else "a"


@lru_cache(maxsize=50_000)
def lemma(word: str, tag: str) -> str:
    if tag not in _INFLECTED:
        return word
    from lemminflect import getAllLemmas

    word_class = _CLASSES[tag[:2]]
    found = getAllLemmas(word, word_class).get(word_class, ())
    guess = word.removesuffix("s") if tag == "NNS" else word
    return next((one for one in found if one != word), found[0] if found else guess)


@lru_cache(maxsize=50_000)
def inflect(phrase: str, tag: str) -> str | None:
    """Inflect a verb phrase's first word or a noun phrase's last, or return None if it cannot."""
    if tag not in _INFLECTED or not phrase:  # past the end of a sentence, a word is empty
        return phrase
    if tag in {"JJR", "JJS"}:
        return f"{'more' if tag == 'JJR' else 'most'} {phrase}" if is_long(phrase) else None
    from lemminflect import getAllInflectionsOOV, getInflection

    words = phrase.split()
    at = -1 if tag == "NNS" else 0
    forms = getInflection(words[at], tag, inflect_oov=False)
    if tag == "NNS":
        # The dictionary lists the mass reading of a noun among its plurals.
        forms = [form for form in forms if form != words[at]] or forms
        forms = forms or getAllInflectionsOOV(words[at], "NOUN").get(tag, ())
    if not forms:
        return None
    words[at] = _PREFERRED.get((words[at], tag), forms[0])
    return " ".join(words)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return a key that the inflections of a plain word share."""
    word = IRREGULAR_VERBS.get(word, NUMBERS.get(word, word))
    if not word.isalpha() or word in FUNCTION_WORDS:
        return word
    word = re.sub(r"(?<=...)(?:ing|ed|(?<!s)s)$", "", word)
    word = re.sub(r"(?<=...)e$", "", word)
    return re.sub(r"(.)\1$", r"\1", word).replace("y", "i")


def is_long(adjective: str) -> bool:
    """Tell whether an adjective is compared with "more" rather than "-er"."""
    syllables = len(re.findall(r"[aeiouy]+", adjective.removesuffix("e")))
    return " " not in adjective and syllables > 1 + adjective.endswith("y")


def is_known(word: str) -> bool:
    """Tell whether the inflection dictionary has the word."""
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word))
