"""Whether a text is in a language other than English."""

import re
from functools import cache, lru_cache
from typing import Any

from advsup.text.layout import single_spaced
from advsup.text.spans import find_spans

# Frequent in English, and hardly a word of another language.
_ENGLISH_WORDS = frozenset(
    """the and of with that this it you your my our they their she we what which who how when
    where why are were be been have not from but would could should does did about there
    too very""".split()
)
_LEAST_ENGLISH_SHARE = 0.15
# How many times likelier than English another language must be. Short English texts that are
# full of names reach 15, and so a text that is this doubtful is attacked.
_LEAST_ODDS = 20
_FEW_WORDS, _LEAST_ODDS_FOR_FEW_WORDS = 3, 100
_CHARACTERS_READ = 1000
_WORD = re.compile(r"[^\W\d_]+")


def why_not_english(text: str) -> str | None:
    """The reason for leaving a text alone, if it is clearly in another language."""
    prose = text[:_CHARACTERS_READ]
    for match in find_spans(prose):
        prose = prose.replace(match[0], " ", 1)
    words = _WORD.findall(prose.lower())
    if sum(word in _ENGLISH_WORDS for word in words) >= _LEAST_ENGLISH_SHARE * len(words):
        return None
    least = _LEAST_ODDS if len(words) > _FEW_WORDS else _LEAST_ODDS_FOR_FEW_WORDS
    return "the text is not in English" if _is_foreign(single_spaced(prose), least) else None


@lru_cache(1024)  # several stages ask about the texts of one chunk
def _is_foreign(prose: str, least_odds: int) -> bool:
    ranked = _identifier().rank(prose)
    return ranked[0][1] > least_odds * dict(ranked)["en"]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The three-letter codes are mostly dialects and creoles, which informal English resembles.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
