import io
import os
import random
import sys
from collections import namedtuple
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from advsup.cli.main import main

Result = namedtuple("Result", "status out err")

settings.register_profile(
    "quick",
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

# Tests change directory, so a relative path must be pinned down before the first one starts.
if os.environ.get("ADVSUP_DATA"):
    os.environ["ADVSUP_DATA"] = str(Path(os.environ["ADVSUP_DATA"]).expanduser().resolve())
# A cache would hide the work that a test counts, or repeats to compare. See `cache_folder`.
os.environ["ADVSUP_CACHE"] = "off"


@pytest.fixture(scope="session")
def cases():
    """The folder of small sample files."""
    return Path(__file__).parent / "cases"


@pytest.fixture(scope="session")
def data_dir():
    """The folder of named data sets. Tests that ask for it are skipped without one."""
    if not os.environ.get("ADVSUP_DATA"):
        pytest.skip("ADVSUP_DATA is not set")
    return Path(os.environ["ADVSUP_DATA"])


@pytest.fixture(autouse=True)
def _own_working_directory(tmp_path, monkeypatch):
    """Commands write to runs/ under the working directory."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    """Turns the cache on, in a new folder."""
    monkeypatch.setenv("ADVSUP_CACHE", str(tmp_path / "advsup-cache"))
    return tmp_path / "advsup-cache"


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


@pytest.fixture
def tiny_sst(tmp_path):
    """A data folder with a made-up SST: 800 sentences to reserve, and 100 to train on."""
    nouns = "plot cast score script ending pace music camera story mood set dialogue".split()
    opinions = {"4": ["great", "lovely", "superb"], "0": ["dull", "awful", "weak"]}
    trees = [
        f"({label} (2 The {first} is) ({label} {one}) "
        f"(2 because the {second} is) ({label} {other}) (2 .))"
        for first, second in permutations(nouns, 2)
        for label, words in opinions.items()
        for one, other in permutations(words, 2)
    ]
    random.Random(0).shuffle(trees)
    folder = tmp_path / "tiny" / "sst"
    folder.mkdir(parents=True)
    for name, rows in {"train": trees[:900], "dev": trees[900:920], "test": trees[920:940]}.items():
        (folder / f"{name}.txt").write_text("\n".join(rows))
    return folder.parent
