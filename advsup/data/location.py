"""Where a data set is on disk."""

import os
from pathlib import Path

from advsup.access import Access
from advsup.errors import AdvsupError

VARIABLE = "ADVSUP_DATA"


def data_root(data_dir: str | Path | None) -> Path | None:
    given = data_dir or os.environ.get(VARIABLE)
    return Path(given).expanduser() if given else None


def data_file(data_dir: str | Path | None, name: str) -> Path:
    """The file `name` under the data folder, gzipped or not."""
    root = data_root(data_dir)
    remedy = f"Pass --data-dir, or set {VARIABLE}, to a folder laid out as docs/data.md describes."
    if root is None:
        raise AdvsupError(f"This command needs the data file {name}. {remedy}")
    plain = name.removesuffix(".gz")
    for path in (root / plain, root / f"{plain}.gz"):
        if path.is_file():
            return path
    raise AdvsupError(f"{root / plain} does not exist. {remedy}")


def access_to(*datasets: object) -> Access:
    """Who may read these data sets. A name that is no path is that of a public one."""
    given = [one for one in datasets if one is not None]
    if not all(isinstance(one, str | Path) for one in given):
        return Access(private=True)
    paths = (os.path.expanduser(str(one).removeprefix("hf:")) for one in given)
    return Access.of(*filter(os.path.exists, paths))
