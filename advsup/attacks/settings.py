"""The options that `attack` and `augment` share, declared and checked once."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, TypeVar

from advsup.data.loading import Dataset
from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.loading import ParaphraserChoice
from advsup.syntax.frequent import check_top_k
from advsup.validity.loading import CheckChoice
from advsup.victims.loading import Model
from advsup.victims.querying import read_label_map

Call = TypeVar("Call", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False, repr=False)  # a model's address may hold a password
class AttackSettings:
    """Each field is an argument of `advsup.attack`, and the command's option of that name."""

    model: Model = "bilstm"
    dataset: Dataset = None
    _: KW_ONLY
    split: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    label_map: str | Mapping[str, str] | None = None
    paraphraser: ParaphraserChoice = "sup"
    parser: str | Path = "builtin"
    top_k: int = 10
    threshold: float | None = None
    budget: int | None = None
    check: CheckChoice = "builtin"
    judge: Model | None = None
    limit: int | None = None
    seed: int = 0
    data_dir: str | Path | None = None
    out: str | Path | None = None
    device: str = "auto"
    ray: bool | str | None = None

    def __post_init__(self) -> None:
        check_top_k(self.top_k)
        check_threshold(self.least_bleu)
        read_label_map(self.label_map)
        if self.budget is not None and (type(self.budget) is not int or self.budget < 1):
            raise AdvsupError(
                f"--budget is {self.budget!r}. Give a whole number from 1, or leave it out."
            )
        if self.limit is not None and self.limit < 1:
            raise AdvsupError(f"--limit is {self.limit}. Give 1 or more, or leave it out.")
        if not isinstance(self.ray, bool | str | None):
            raise AdvsupError(f"ray is {self.ray!r}. Give True, False or a cluster's address.")

    @property
    def least_bleu(self) -> float:
        """In a search, the check takes the place of the BLEU filter unless a threshold is given."""
        if self.threshold is None:
            return 0.5 if self.budget is None else 0.0
        return float(self.threshold)

    @property
    def label_pairs(self) -> dict[str, str]:
        return read_label_map(self.label_map)

    @property
    def local_device(self) -> str:
        """A cluster's workers must have the GPUs, but the node that runs the command need not."""
        return "auto" if self.ray and self.device == "cuda" else self.device

    @property
    def has_only_names(self) -> bool:
        """Whether a run may be found again by its settings. A function's name does not say what it
        computes, so a run that was given one resumes only through `out`."""
        listed = (
            self.paraphraser if isinstance(self.paraphraser, list | tuple) else [self.paraphraser]
        )
        return all(isinstance(one, str | Path) for one in (self.model, self.check, *listed))


def taking(settings: type) -> Callable[[Call], Call]:
    """Show the fields of a settings class in place of `**options`, as `help` lists a function."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        own = {it.name: it for it in signature.parameters.values() if it.kind != it.VAR_KEYWORD}
        merged = dict(inspect.signature(settings).parameters) | own
        function.__signature__ = signature.replace(parameters=list(merged.values()))
        return function

    return decorate
