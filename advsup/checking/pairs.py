"""Checking a table of pairs, and counting the check's errors where people gave their verdicts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from more_itertools import constrained_batches

from advsup.data.grid import ReadOptions, Table
from advsup.data.objects import to_table
from advsup.data.tables import read_table
from advsup.errors import AdvsupError
from advsup.isolation import isolating
from advsup.progress import notify, progress
from advsup.runs.loop import MOST_CHARACTERS
from advsup.runs.tally import Share
from advsup.validity.protocol import EMPTY, Check, Verdict

Pair = tuple[str, str]
_COLUMNS = ("source", "candidate", "same")
_PAIRS_AT_ONCE = 256
_SAME: dict[str, bool | None] = {
    **dict.fromkeys(("1", "true", "yes", "y"), True),
    **dict.fromkeys(("0", "false", "no", "n"), False),
    **dict.fromkeys(("", "na", "n/a", "nan", "null")),
}


class CheckedPairs(list[Verdict]):
    """A verdict for each of `pairs`. The two kinds of error count the rows with a `same` value."""

    def __init__(
        self, pairs: Sequence[Pair], verdicts: Sequence[Verdict], same: Sequence[bool | None]
    ) -> None:
        super().__init__(verdicts)
        self.pairs, self.good_rejected, self.bad_accepted = pairs, Share(), Share()
        for verdict, is_good in zip(verdicts, same, strict=True):
            if is_good is not None:
                errors = self.good_rejected if is_good else self.bad_accepted
                errors.add(verdict.accepted != is_good)


def check_pairs(pairs: Sequence[Pair], same: Sequence[bool | None], check: Check) -> CheckedPairs:
    verdicts: list[Verdict] = []
    with progress("Checking", len(pairs), transient=True) as advance:
        for chunk in constrained_batches(
            pairs, MOST_CHARACTERS, _PAIRS_AT_ONCE, lambda pair: len(pair[0]), strict=False
        ):
            verdicts += verdicts_on(chunk, check)
            advance(len(chunk))
    return CheckedPairs(pairs, verdicts, same)


def verdicts_on(pairs: Sequence[Pair], check: Check) -> list[Verdict]:
    """Reject a pair with an empty side, or one on which the check raises, and go on."""
    whole = list(dict.fromkeys(pair for pair in pairs if all(map(str.strip, pair))))
    verdicts = isolating(check.check, whole, lambda _, cause: Verdict(False, cause, 0.0))
    found = dict(zip(whole, verdicts, strict=True))
    return [found.get(pair, EMPTY) for pair in pairs]


def read_pairs(
    given: Any, encoding: str | None, separator: str | None
) -> tuple[list[Pair], list[bool | None]]:
    """Give the pairs, and whether people found that each means the same."""
    table = _table(given, ReadOptions({*_COLUMNS, "paraphrase"}, encoding, separator))
    pairs = list(zip(table.column("source"), table.column("candidate", "paraphrase"), strict=True))
    cells = [""] * len(pairs) if table.find("same") is None else table.column("same")
    for omission in table.omissions:
        notify(omission)
    return pairs, [_is_same(cell, f"{table.path}, row {at}") for at, cell in enumerate(cells, 1)]


def _is_same(cell: str, place: str) -> bool | None:
    key = cell.strip().lower()
    with suppress(ValueError):
        key = f"{float(key):.15g}"  # a spreadsheet may write 1.00
    if key not in _SAME:
        raise AdvsupError(
            f"{place} has {cell[:30]!r} under 'same'. "
            "Write 1 where the meaning is the same, 0 where it is not, or nothing."
        )
    return _SAME[key]


def _table(given: Any, options: ReadOptions) -> Table:
    if isinstance(given, Path):
        return read_table(given, options)
    if isinstance(given, list | tuple | Iterator):
        given = list(given)
        if all(isinstance(row, list | tuple) and len(row) in (2, 3) for row in given):
            return Table("The list of pairs", _COLUMNS, given)
        if not all(isinstance(row, dict) for row in given):
            raise AdvsupError("Give a list in which every item is a (source, candidate).")
    return to_table("The table of pairs", given, options.expected)
