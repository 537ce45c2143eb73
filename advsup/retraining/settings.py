"""The options of `advsup augment`."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path

from advsup.attacks.settings import AttackSettings
from advsup.data.loading import Dataset
from advsup.data.writing import check_format
from advsup.errors import AdvsupError


@dataclass(frozen=True, eq=False, repr=False)
class AugmentSettings(AttackSettings):
    dataset: Dataset = "sst"
    _: KW_ONLY
    search_rows: int = 2000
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
