"""Offers the paper's attack as a TextAttack recipe."""

from collections.abc import Sequence
from pathlib import Path

from textattack import Attack
from textattack.attack_recipes import AttackRecipe
from textattack.goal_functions import UntargetedClassification
from textattack.models.wrappers import ModelWrapper

from advsup.integrations.textattack.compatibility import AnyConstraint, require_compatible
from advsup.integrations.textattack.search import OneStepSearch
from advsup.integrations.textattack.transformation import SUPTransformation
from advsup.paraphrase.loading import ParaphraserChoice


class SUPAttack(AttackRecipe):
    """Succeeds on the examples that `advsup attack` counts under Failure."""

    @staticmethod
    def build(
        model_wrapper: ModelWrapper,
        top_k: int = 10,
        threshold: float = 0.5,
        *,
        paraphraser: ParaphraserChoice = "sup",
        parser: str | Path = "builtin",
        constraints: Sequence[AnyConstraint] = (),
    ) -> Attack:
        # TextAttack's BLEU constraint is a maximum. The transformation applies the minimum.
        transformation = SUPTransformation(top_k, threshold, paraphraser=paraphraser, parser=parser)
        require_compatible(constraints, transformation)
        goal = UntargetedClassification(model_wrapper)
        return Attack(goal, list(constraints), transformation, OneStepSearch())
