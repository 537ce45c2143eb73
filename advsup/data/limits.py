"""How much data is accepted. A data set is read into memory whole."""

from advsup.errors import AdvsupError

LARGEST_FILE_MB = 500
MOST_ROWS = 2_000_000
LONGEST_TEXT = 100_000


def check_size(origin: object, size: int = 0, rows: int = 0) -> None:
    """`size` is in bytes, after any unpacking."""
    if size > LARGEST_FILE_MB * 2**20:
        limit = f"{LARGEST_FILE_MB} MB"
    elif rows > MOST_ROWS:
        limit = f"{MOST_ROWS:,} rows"
    else:
        return
    raise AdvsupError(f"{origin} is over the limit of {limit}. Give a sample of it.")
