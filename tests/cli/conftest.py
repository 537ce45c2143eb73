import io
import sys
from collections import namedtuple

import pytest

from advsup.cli.main import main

Result = namedtuple("Result", "status out err")


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `advsup` in this process, which saves loading torch for each call."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("ADVSUP_DEBUG", raising=False)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["advsup", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code, *capsys.readouterr())

    return run
