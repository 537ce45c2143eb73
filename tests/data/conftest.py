import pytest

from advsup.data import spool


@pytest.fixture(params=["in memory", "on disk"])
def wherever_rows_are_kept(request, monkeypatch):
    """Small files too take the way of large ones."""
    if request.param == "on disk":
        monkeypatch.setattr(spool, "_BYTES_PER_BLOCK", 40)
