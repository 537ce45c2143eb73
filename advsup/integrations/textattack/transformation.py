"""Offers the paraphrase pipeline as a TextAttack transformation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textattack.constraints import PreTransformationConstraint
from textattack.shared import AttackedText
from textattack.transformations import Transformation

from advsup.integrations.textattack.allowed_changes import AllowedChanges
from advsup.integrations.textattack.columns import columns, replace_column
from advsup.isolation import isolating
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.loading import ParaphraserChoice, load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
from advsup.progress import notify
from advsup.syntax.frequent import shipped_templates


class SUPTransformation(Transformation):
    """Makes a paraphrase for each of the top-k templates, less those under the BLEU threshold.

    The arguments are those of `advsup.attack`, so `paraphraser` may be `file.py:name` or a
    function. A result's `attack_attrs["paraphrase"]` has its `template`, `steps` and `bleu`.
    """

    def __init__(
        self,
        top_k: int = 10,
        threshold: float = 0.5,
        *,
        paraphraser: ParaphraserChoice = "sup",
        parser: str | Path = "builtin",
    ) -> None:
        check_threshold(threshold)
        templates = shipped_templates(top_k)
        self.top_k, self.threshold = top_k, threshold
        self.paraphraser, self.parser = paraphraser, parser
        self._pipeline = Pipeline(load_paraphrasers(paraphraser, parser), templates, threshold)

    def __getstate__(self) -> dict[str, Any]:
        """Have parallel workers load the paraphrasers, as a user's file cannot be pickled."""
        return vars(self) | {"_pipeline": replace(self._pipeline, paraphrasers=[])}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        paraphrasers = load_paraphrasers(self.paraphraser, self.parser)
        self._pipeline = replace(self._pipeline, paraphrasers=paraphrasers)

    def __call__(
        self,
        current_text: AttackedText,
        pre_transformation_constraints: Sequence[PreTransformationConstraint] = (),
        indices_to_modify: Iterable[int] | None = None,
        shifted_idxs: bool = False,
        return_indices: bool = False,
    ) -> list[AttackedText] | set[int]:
        asked = super().__call__(current_text, [], indices_to_modify, shifted_idxs, True)
        allowed = AllowedChanges.under(pre_transformation_constraints, self, current_text, asked)
        return allowed.modifiable if return_indices else self._paraphrase([allowed])[0]

    def call_many(
        self, texts: Sequence[AttackedText], constraints: Sequence[PreTransformationConstraint] = ()
    ) -> list[list[AttackedText]]:
        """Transform many texts in batches, with the same results as a call for each."""
        return self._paraphrase(
            [AllowedChanges.under(constraints, self, text, range(text.num_words)) for text in texts]
        )

    def _get_transformations(
        self, current_text: AttackedText, indices_to_modify: set[int]
    ) -> list[AttackedText]:
        return self._paraphrase([AllowedChanges(current_text, indices_to_modify)])[0]

    def _paraphrase(self, sources: Sequence[AllowedChanges]) -> list[list[AttackedText]]:
        jobs = [
            (at, allowed, column)
            for at, allowed in enumerate(sources)
            # Greedy and beam searches would otherwise never end, and drift away from the source.
            if not _comes_from_paraphrase(allowed.source)
            for column in allowed.open_columns()
        ]
        texts = [columns(one.source)[column] for _, one, column in jobs]
        made = isolating(self._pipeline, texts, _none_with_a_warning)
        results: list[list[AttackedText]] = [[] for _ in sources]
        for (at, allowed, column), paraphrases in zip(jobs, made, strict=True):
            for paraphrase in paraphrases:
                result = replace_column(allowed.source, column, paraphrase)
                result.attack_attrs["last_transformation"] = self
                if allowed.allows(result, column):
                    results[at].append(result)
        return results

    def extra_repr_keys(self) -> list[str]:
        return ["top_k", "threshold", "paraphraser", "parser"]


def _none_with_a_warning(text: str, cause: str) -> list[Candidate]:
    notify(f"Warning: {text!r:.60} gets no paraphrase: {cause}")
    return []


def _comes_from_paraphrase(text: AttackedText | None) -> bool:
    """Say whether a text is a paraphrase, or was made from one by later word swaps."""
    while text is not None and "paraphrase" not in text.attack_attrs:
        text = text.attack_attrs.get("previous_attacked_text")
    return text is not None
