import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
