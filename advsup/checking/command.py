"""`advsup.check`."""

from pathlib import Path
from typing import Any

from advsup.chat.client import counting_tokens
from advsup.checking.pairs import CheckedPairs, check_pairs, read_pairs
from advsup.checking.run import check_run
from advsup.errors import AdvsupError
from advsup.neural.devices import using
from advsup.runs.folder import Run
from advsup.validity.loading import CheckChoice, load_check


def check(
    pairs: Any,
    check: CheckChoice = "builtin",
    *,
    out: str | Path | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    device: str = "auto",
) -> CheckedPairs | Run:
    """Say whether each candidate keeps its source's meaning, or check a run's flips again.

    For a file, a DataFrame or a list of (source, candidate), the result is a list of verdicts.
    For a finished attack or its folder, it is a new run, saved in `out`. No victim is asked.
    """
    if isinstance(pairs, str | Path):
        pairs = Path(pairs).expanduser()
        pairs = Run.read(pairs) if pairs.is_dir() else pairs
    with using(device), counting_tokens():
        if isinstance(pairs, Run):
            return check_run(pairs, load_check(check), out, isinstance(check, str))
        if out:
            raise AdvsupError(
                "--out is for checking a run folder. To save the verdicts on a table, "
                "leave it out and redirect the output of --json."
            )
        return check_pairs(*read_pairs(pairs, encoding, separator), load_check(check))
