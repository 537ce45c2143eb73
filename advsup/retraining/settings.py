"""The options of `advsup augment`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from more_itertools import always_iterable

from advsup.attacks.settings import AttackSettings
from advsup.data.folders import split_name
from advsup.data.loading import Dataset, is_named
from advsup.data.writing import check_format
from advsup.errors import AdvsupError
from advsup.retraining.methods import choose_method
from advsup.retraining.pickling import pickle_output


@dataclass(frozen=True, eq=False, repr=False)
class AugmentSettings(AttackSettings):
    dataset: Dataset = "sst"
    _: KW_ONLY
    baseline: None = field(default=None, init=False)
    search_rows: int = 2000
    measure_on: str | Path | Sequence[str | Path] | None = None
    runs: int = 3
    method: str | None = None
    data_only: bool = False
    data_format: str | None = None
    save_model: str | Path | None = None
    recipe: str | Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for option, value in (("--runs", self.runs), ("--search-rows", self.search_rows)):
            if value < 1:
                raise AdvsupError(f"{option} is {value}. Give 1 or more.")
        if self.data_format is not None:
            check_format(self.data_format)
        # What the options alone rule out is refused before any data is fetched.
        choose_method(self.method, adds_only_rows=self.data_only)
        if not all(isinstance(one, str | Path) for one in always_iterable(self.measure_on)):
            raise AdvsupError("Give measure_on the path of a file, or a list of paths.")
        if self.multi_label and self.method == "rounds":
            raise AdvsupError("--method rounds needs one label a row. Choose another --method.")
        if self.save_model and (self.data_only or self.is_new_bilstm):
            pickle_output(None, self.save_model)
        if self.is_new_bilstm and not self.data_only:
            self.refuse_training_split()

    @property
    def _default_effort(self) -> str:
        """A search needs a model to guide it."""
        return "paper" if self.data_only and self.is_new_bilstm else super()._default_effort

    @property
    def measured_files(self) -> list[Path]:
        return [Path(one).expanduser() for one in always_iterable(self.measure_on)]

    @property
    def is_papers_experiment(self) -> bool:
        return is_named(self.dataset, "sst") and not self.budget

    @property
    def is_new_bilstm(self) -> bool:
        return isinstance(self.model, str) and self.model == "bilstm"

    def refuse_training_split(self) -> None:
        if self.split and split_name(self.split) == "train":
            raise AdvsupError("augment trains on that split. Attack another, or leave out --split.")
