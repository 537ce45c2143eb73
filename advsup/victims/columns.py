"""The columns that a scikit-learn pipeline reads, when it was fitted on a data frame."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

# What pandas.read_csv makes of these cells.
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan"}
_TRUTHS = {"true": True, "false": False}


@dataclass(frozen=True)
class Column:
    """A column `is_text` if a vectoriser reads it. `names` are its categories, if strings."""

    is_text: bool = False
    names: frozenset[str] = frozenset()

    def series(self, cells: Iterable[Any]) -> Any:
        """A CSV gives only strings. Each is converted alone, so that its batch cannot matter."""
        import pandas

        return pandas.Series(map(self._typed, cells), dtype=object if self.names else None)

    def _typed(self, cell: Any) -> Any:
        if isinstance(cell, float) and math.isnan(cell):
            cell = None
        if self.is_text:
            return "" if cell is None else str(cell)
        if str(cell) in self.names:
            return str(cell)
        if cell is None or (isinstance(cell, str) and cell in _MISSING):
            return math.nan
        if self.names or not isinstance(cell, str):
            return str(cell) if self.names else cell
        for number in (int, float):
            with suppress(ValueError):
                return number(cell)
        return _TRUTHS.get(cell.lower(), cell)


def columns_read_by(estimator: Any) -> dict[str, Column]:
    """Give the columns that it was fitted on, without any that its first step drops."""
    features = list(getattr(estimator, "feature_names_in_", ()))
    chain = list(steps(estimator))
    splitter = next((one for one in chain if hasattr(one, "transformers_")), None)
    columns = {} if splitter is chain[0] else dict.fromkeys(features, Column())
    for names, branch in _branches(splitter):
        is_text = any(hasattr(step, "build_analyzer") for step in branch)
        encoder = next((step for step in branch if hasattr(step, "categories_")), None)
        categories = dict(zip(names, encoder.categories_ if encoder else (), strict=False))
        for name in (one for one in names if one in features):
            known = columns.get(name, Column())
            strings = {one for one in categories.get(name, ()) if isinstance(one, str)}
            columns[name] = Column(known.is_text or is_text, known.names | strings)
    return columns


def steps(estimator: Any) -> Iterator[Any]:
    """Give a pipeline's steps in their order, through nested pipelines and searches."""
    if hasattr(estimator, "best_estimator_"):
        yield from steps(estimator.best_estimator_)
    elif hasattr(estimator, "steps"):
        for _, step in estimator.steps:
            yield from steps(step)
    else:
        yield estimator


def _branches(splitter: Any) -> Iterator[tuple[list[str], list[Any]]]:
    """Give the columns and the steps of each branch of a ColumnTransformer."""
    if not hasattr(splitter, "feature_names_in_"):
        return
    import pandas
    from sklearn.utils import _safe_indexing  # documented, despite its name

    header = pandas.DataFrame([splitter.feature_names_in_], columns=splitter.feature_names_in_)
    for _, transformer, chosen in splitter.transformers_:
        if transformer != "drop":
            names = _safe_indexing(header, chosen, axis=1).to_numpy().ravel().tolist()
            yield names, list(steps(transformer))
