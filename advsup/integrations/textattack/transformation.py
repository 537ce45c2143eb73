"""The paraphrase pipeline as a TextAttack transformation."""

from collections import OrderedDict
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from textattack.shared import AttackedText
from textattack.transformations import Transformation

from advsup.paraphrase.bleu import Paraphrase, check_threshold
from advsup.paraphrase.pipeline import Pipeline, load_paraphrasers
from advsup.syntax.frequent import shipped_templates


class SUPTransformation(Transformation):
    """One paraphrase for each of the top-k templates, less those under the BLEU threshold.

    The arguments are the options of `advsup attack`. Each result has its template and BLEU in
    `attack_attrs["paraphrase"]`.
    """

    def __init__(
        self,
        top_k: int = 10,
        threshold: float = 0.5,
        *,
        paraphraser: str | Path = "sup",
        parser: str | Path = "builtin",
    ) -> None:
        check_threshold(threshold)
        templates = shipped_templates(top_k)
        self.top_k, self.threshold = top_k, threshold
        self.paraphraser, self.parser = paraphraser, parser
        self._pipeline = Pipeline(load_paraphrasers(paraphraser, parser), templates, threshold)

    def _get_transformations(
        self, current_text: AttackedText, indices_to_modify: set[int]
    ) -> list[AttackedText]:
        # Greedy and beam searches would otherwise never end, and drift away from the source.
        if "paraphrase" in current_text.attack_attrs:
            return []
        columns = _columns(current_text)
        # Any word may move, so one protected word protects its whole column.
        free = [name for name in columns if indices_to_modify >= _indices(current_text, name)]
        made = self._pipeline([columns[name] for name in free])
        return [
            _replace_column(current_text, name, paraphrase)
            for name, group in zip(free, made, strict=True)
            for paraphrase in group
        ]

    def extra_repr_keys(self) -> list[str]:
        return ["top_k", "threshold", "paraphraser", "parser"]


def _columns(text: AttackedText) -> OrderedDict[str, str]:
    values = text.tokenizer_input
    texts = [values] if isinstance(values, str) else values
    return OrderedDict(zip(text.column_labels, texts, strict=True))


def _indices(text: AttackedText, column: str) -> set[int]:
    """The positions of a column's words among the words of all columns."""
    at = text.column_labels.index(column)
    start = sum(map(len, text.words_per_input[:at]))
    return set(range(start, start + len(text.words_per_input[at])))


def _replace_column(source: AttackedText, column: str, paraphrase: Paraphrase) -> AttackedText:
    """The new text, with the bookkeeping that TextAttack's constraints and loggers read."""
    result = AttackedText(_columns(source) | {column: paraphrase.text})
    blocks = SequenceMatcher(None, source.words, result.words, False).get_matching_blocks()
    kept = {old + step: new + step for old, new, size in blocks for step in range(size)}
    before, rewritten = source.attack_attrs, _indices(result, column)
    result.attack_attrs.update(
        paraphrase=paraphrase,
        previous_attacked_text=source,
        newly_modified_indices=rewritten,
        modified_indices=rewritten | {kept[at] for at in before["modified_indices"] if at in kept},
        original_index_map=np.array([kept.get(at, -1) for at in before["original_index_map"]]),
    )
    if "label_names" in before:
        result.attack_attrs["label_names"] = before["label_names"]
    return result
