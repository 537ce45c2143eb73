"""A user's program that was written against a release, with what that release stored."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

_DATA = os.environ.get("ADVSUP_DATA")
SHARED = Path(_DATA).parent if _DATA else Path(__file__).parents[2] / "shared"


@pytest.mark.parametrize("release", ["45fa07e"])
def test_the_program_of_a_release_still_works(release):
    folder = SHARED / "released" / release
    if not folder.is_dir():
        pytest.skip("the release's samples are absent")
    # Without the modes, since the original may be read-only.
    for path in filter(Path.is_file, folder.rglob("*")):
        copy = path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    done = subprocess.run([sys.executable, "program.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"The program written against {release} works." in done.stdout
