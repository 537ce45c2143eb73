"""A pair of texts: the function gets (premise, hypothesis), in the order of the file's columns.

advsup attack --dataset classifiers/pairs.csv --context-column premise \
    --model classifiers/entailment.py:predict

A transformers model needs no file: --model hf:NAME reads pairs too.
"""

import re

NEGATIONS = {"not", "no", "never", "nobody"}


def predict(pairs: list[tuple[str, str]]) -> list[str]:
    """Say that a hypothesis follows if it brings no new long word and no new negation."""
    answers = []
    for premise, hypothesis in pairs:
        new = words(hypothesis) - words(premise)
        is_new = NEGATIONS & new or any(len(word) > 3 for word in new)
        answers.append("not_entailment" if is_new else "entailment")
    return answers


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]+", text.lower()))
