"""Reads and replaces one column of an AttackedText, which may be a sentence pair."""

from collections import OrderedDict
from difflib import SequenceMatcher
from itertools import zip_longest

import numpy as np
from textattack.shared import AttackedText

from advsup.paraphrase.candidate import Candidate


def columns(text: AttackedText) -> OrderedDict[str, str]:
    values = text.tokenizer_input
    texts = [values] if isinstance(values, str) else values
    return OrderedDict(zip(text.column_labels, texts, strict=True))


def column_words(text: AttackedText, column: str) -> dict[int, str]:
    """Give a column's words, by their position among the words of all columns."""
    at = text.column_labels.index(column)
    return dict(enumerate(text.words_per_input[at], sum(map(len, text.words_per_input[:at]))))


def changed_positions(source: AttackedText, result: AttackedText, column: str) -> set[int]:
    """Find where a column's words differ, comparing by position as TextAttack's counts do."""
    old, new = column_words(source, column), column_words(result, column)
    pairs = enumerate(zip_longest(old.values(), new.values()), min(old))
    return {at for at, (before, after) in pairs if before != after}


def replace_column(source: AttackedText, column: str, paraphrase: Candidate) -> AttackedText:
    """Build the new text, with the bookkeeping that TextAttack's constraints and loggers read."""
    result = AttackedText(columns(source) | {column: paraphrase.text})
    blocks = SequenceMatcher(None, source.words, result.words, False).get_matching_blocks()
    kept = {old + step: new + step for old, new, size in blocks for step in range(size)}
    changed = changed_positions(source, result, column) & column_words(result, column).keys()
    # Constraints look these up in both texts, and sentence encoders need at least one.
    shared = range(min(source.num_words, result.num_words))
    newly = changed.intersection(shared) or set(shared[-1:])
    before = source.attack_attrs
    result.attack_attrs.update(
        paraphrase=paraphrase,
        previous_attacked_text=source,
        newly_modified_indices=newly,
        modified_indices=changed | {kept[at] for at in before["modified_indices"] if at in kept},
        original_index_map=np.array([kept.get(at, -1) for at in before["original_index_map"]]),
    )
    if "label_names" in before:
        result.attack_attrs["label_names"] = before["label_names"]
    return result
