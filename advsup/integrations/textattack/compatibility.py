"""Reports the constraints that TextAttack would skip in silence as unfit for a paraphrase."""

import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeAlias

from textattack.constraints import Constraint, PreTransformationConstraint
from textattack.constraints.pre_transformation import StopwordModification

from advsup.errors import AdvsupError
from advsup.integrations.textattack.transformation import SUPTransformation

AnyConstraint: TypeAlias = Constraint | PreTransformationConstraint


def require_compatible(
    constraints: Iterable[AnyConstraint], transformation: SUPTransformation
) -> None:
    """Refuse a constraint that cannot be applied to paraphrases, since it would do nothing."""
    for constraint in constraints:
        if _is_skipped(constraint, transformation):
            raise AdvsupError(f"{_cause(constraint)} Remove it, or use SBERT or BERTScore instead.")


def warn_of_skipped_constraints() -> None:
    """Make TextAttack's constraints warn whenever they let a paraphrase through unchecked.

    Their base classes are wrapped, since a transformation is not shown the constraints. It is no
    error because, in a CompositeTransformation, such a constraint still checks the word swaps.
    """
    _watch(Constraint, "call_many", lambda transformed_texts, *_, **__: _makers(transformed_texts))
    _watch(Constraint, "__call__", lambda transformed_text, *_, **__: _makers([transformed_text]))
    _watch(
        PreTransformationConstraint,
        "__call__",
        lambda current_text, transformation: [transformation],
    )


def _watch(base: type, method: str, transformations: Callable[..., Iterable[object]]) -> None:
    original = getattr(base, method)

    @wraps(original)
    def watched(constraint: AnyConstraint, *arguments: Any, **options: Any) -> Any:
        result = original(constraint, *arguments, **options)
        if any(_is_skipped(constraint, one) for one in transformations(*arguments, **options)):
            warnings.warn(f"{_cause(constraint)} They all pass it unchecked.", stacklevel=1)
        return result

    setattr(base, method, watched)


def _makers(texts: Iterable[Any]) -> list[object]:
    return [text.attack_attrs["last_transformation"] for text in texts]


def _is_skipped(constraint: AnyConstraint, transformation: object) -> bool:
    return (
        isinstance(transformation, SUPTransformation)
        and not isinstance(constraint, StopwordModification)  # the transformation applies it
        and not constraint.check_compatibility(transformation)
    )


def _cause(constraint: AnyConstraint) -> str:
    return f"The constraint {type(constraint).__name__} cannot be applied to SUP's paraphrases."
