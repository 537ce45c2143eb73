"""The paraphrase pipeline as a TextAttack transformation."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from textattack.constraints import PreTransformationConstraint
from textattack.shared import AttackedText
from textattack.transformations import Transformation

from advsup.integrations.textattack.columns import columns, replace_column
from advsup.integrations.textattack.permission import Permission
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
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

    def __call__(
        self,
        current_text: AttackedText,
        pre_transformation_constraints: Sequence[PreTransformationConstraint] = (),
        indices_to_modify: Iterable[int] | None = None,
        shifted_idxs: bool = False,
        return_indices: bool = False,
    ) -> list[AttackedText] | set[int]:
        asked = super().__call__(current_text, [], indices_to_modify, shifted_idxs, True)
        permission = Permission.under(pre_transformation_constraints, self, current_text, asked)
        return permission.modifiable if return_indices else self._paraphrase([permission])[0]

    def call_many(
        self, texts: Sequence[AttackedText], constraints: Sequence[PreTransformationConstraint] = ()
    ) -> list[list[AttackedText]]:
        """What calling it on each text would return, made in batches."""
        return self._paraphrase(
            [Permission.under(constraints, self, text, range(text.num_words)) for text in texts]
        )

    def _get_transformations(
        self, current_text: AttackedText, indices_to_modify: set[int]
    ) -> list[AttackedText]:
        return self._paraphrase([Permission(current_text, indices_to_modify)])[0]

    def _paraphrase(self, permissions: Sequence[Permission]) -> list[list[AttackedText]]:
        jobs = [
            (at, permission, column)
            for at, permission in enumerate(permissions)
            # Greedy and beam searches would otherwise never end, and drift away from the source.
            if not _comes_from_paraphrase(permission.source)
            for column in permission.open_columns()
        ]
        made = self._pipeline([columns(one.source)[column] for _, one, column in jobs])
        results: list[list[AttackedText]] = [[] for _ in permissions]
        for (at, permission, column), paraphrases in zip(jobs, made, strict=True):
            for paraphrase in paraphrases:
                result = replace_column(permission.source, column, paraphrase)
                result.attack_attrs["last_transformation"] = self
                if permission.allows(result, column):
                    results[at].append(result)
        return results

    def extra_repr_keys(self) -> list[str]:
        return ["top_k", "threshold", "paraphraser", "parser"]


def _comes_from_paraphrase(text: AttackedText | None) -> bool:
    """Looks back past the word swaps that a CompositeTransformation may have made since."""
    while text is not None and "paraphrase" not in text.attack_attrs:
        text = text.attack_attrs.get("previous_attacked_text")
    return text is not None
