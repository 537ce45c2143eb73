"""The smallest kind of victim: a function from texts to labels, with no dependencies.

advsup attack --dataset demo --model classifiers/word_list.py:predict
"""

import re

POSITIVE = set(
    "beautiful best brilliant charming enjoy excellent fresh friendly fun funny good great joy "
    "love lovely perfect reliable superb warm wonderful worth".split()
)
NEGATIVE = set(
    "awful bad bland boring broken cold confusing disappointment dull expensive mess noisy "
    "overpriced poor predictable slow terrible ugly waste worst".split()
)


def predict(texts: list[str]) -> list[str]:
    return ["positive" if score(text) > 0 else "negative" for text in texts]


def score(text: str) -> int:
    """Later words weigh more, because a review tends to end on its verdict."""
    words = re.findall(r"[a-z]+", text.lower())
    return sum(at * ((word in POSITIVE) - (word in NEGATIVE)) for at, word in enumerate(words, 1))
