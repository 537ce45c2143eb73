"""Offers paraphrases as a TextAttack augmenter."""

import random
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Any

from textattack.augmentation import Augmenter
from textattack.shared import AttackedText
from tqdm import tqdm

from advsup.errors import AdvsupError
from advsup.integrations.textattack.columns import columns
from advsup.integrations.textattack.compatibility import AnyConstraint, require_compatible
from advsup.integrations.textattack.transformation import SUPTransformation
from advsup.paraphrase.loading import ParaphraserChoice

Text = str | OrderedDict[str, str]
_TEXTS_PER_BATCH = 256


class SUPAugmenter(Augmenter):
    """Returns distinct paraphrases and never the input, so a text may get none.

    It takes the arguments of `Augmenter`, and `paraphraser` in place of a transformation.
    `high_yield` returns every paraphrase. `pct_words_to_swap` and `fast_augment` have no effect.
    """

    def __init__(
        self,
        transformation: SUPTransformation | None = None,
        constraints: Sequence[AnyConstraint] = (),
        *arguments: Any,
        paraphraser: ParaphraserChoice = "sup",
        **options: Any,
    ) -> None:
        if transformation and paraphraser != "sup":
            raise AdvsupError("Give `paraphraser` to the transformation, or leave that out.")
        transformation = transformation or SUPTransformation(paraphraser=paraphraser)
        if not isinstance(transformation, SUPTransformation):
            raise AdvsupError(
                f"SUPAugmenter takes a SUPTransformation, not {transformation!r:.60}. "
                "Use TextAttack's Augmenter for other transformations."
            )
        require_compatible(constraints, transformation)
        super().__init__(transformation, constraints, *arguments, **options)
        if self.advanced_metrics:
            raise AdvsupError("SUPAugmenter has no advanced metrics. Leave that option out.")

    def augment(self, text: Text) -> list[Text]:
        """Paraphrase one text. A pair, given as an OrderedDict, comes back as OrderedDicts."""
        return self.augment_many([text])[0]

    def augment_many(
        self, text_list: Iterable[Text], show_progress: bool = False
    ) -> list[list[Text]]:
        if isinstance(text_list, str | OrderedDict):
            raise AdvsupError("augment_many takes a list of texts. For one text, call augment.")
        texts, results = list(text_list), []
        with tqdm(desc="Augmenting data...", total=len(texts), disable=not show_progress) as bar:
            for start in range(0, len(texts), _TEXTS_PER_BATCH):
                batch = texts[start : start + _TEXTS_PER_BATCH]
                results += self._augment_batch(batch)
                bar.update(len(batch))
        return results

    def augment_text_with_ids(
        self, text_list: Sequence[Text], id_list: Sequence[Any], show_progress: bool = True
    ) -> tuple[list[Text], list[Any]]:
        """List each text once, then its paraphrases. `Augmenter` would list each text twice."""
        if len(text_list) != len(id_list):
            raise AdvsupError(f"There are {len(text_list)} texts but {len(id_list)} ids.")
        groups = zip(text_list, id_list, self.augment_many(text_list, show_progress), strict=True)
        rows = [(one, name) for text, name, made in groups for one in (text, *made)]
        return [text for text, _ in rows], [name for _, name in rows]

    def _augment_batch(self, texts: Sequence[Text]) -> list[list[Text]]:
        sources = [AttackedText(text) for text in texts]
        made = self.transformation.call_many(sources, self.pre_transformation_constraints)
        return [
            [one.text if isinstance(text, str) else columns(one) for one in self._pick(*choice)]
            for text, *choice in zip(texts, sources, made, strict=True)
        ]

    def _pick(self, source: AttackedText, candidates: list[AttackedText]) -> list[AttackedText]:
        kept = self._filter_transformations(candidates, source, source)
        if not self.high_yield and len(kept) > self.transformations_per_example:
            # The global generator is the one that TextAttack's set_seed seeds.
            kept = random.sample(kept, self.transformations_per_example)
        return sorted(kept, key=lambda one: one.text)
