"""How much data is accepted."""

from collections.abc import Sequence

from advsup.errors import AdvsupError

# Of data that is held in memory whole, such as a workbook, a JSON array or a Python list.
LARGEST_FILE_MB = 500
MOST_ROWS = 2_000_000
# Of what a packed file or a pipe may put in the temporary folder.
LARGEST_COPY_GB = 20
LONGEST_TEXT = 100_000


def check_size(origin: object, size: int = 0, rows: int = 0) -> None:
    """For data that is held in memory. `size` is in bytes, after any unpacking."""
    if size > LARGEST_FILE_MB * 2**20:
        limit = f"{LARGEST_FILE_MB} MB"
    elif rows > MOST_ROWS:
        limit = f"{MOST_ROWS:,} rows"
    else:
        return
    raise AdvsupError(
        f"{origin} is over the limit of {limit} for data that is held in memory. "
        "Give a sample of it, or save it as UTF-8 CSV, JSON Lines or Parquet."
    )


def whole_text(origin: object, lines: Sequence[str]) -> str:
    """Join a file's lines, unless they are too many to hold in memory."""
    check_size(origin, sum(map(len, lines)))
    return "".join(lines)


def check_copy(origin: object, size: int) -> None:
    if size > LARGEST_COPY_GB * 2**30:
        raise AdvsupError(
            f"{origin} is over the limit of {LARGEST_COPY_GB} GB for a packed file or a pipe. "
            "Give it as a plain file."
        )
