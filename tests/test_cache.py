import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from advsup import cache
from advsup.cache import cached, code_hash

WORDS = [f"word {number}" for number in range(1200)]


class Shout:
    """A batch function that notes what it had to work out."""

    def __call__(self, texts, settings="loud"):
        self.worked_on = []
        found = cached(settings, texts, self._work, list, "".join)
        assert found == [text.upper() for text in texts]
        return self.worked_on

    def _work(self, texts):
        self.worked_on += texts
        return [text.upper() for text in texts]


@pytest.fixture
def shout(cache_folder):
    return Shout()


@pytest.fixture
def file(cache_folder):
    return cache_folder / "advsup-1.sqlite3"


def warnings(capsys):
    return capsys.readouterr().err.splitlines()


def test_only_new_keys_and_new_settings_are_worked_on(shout, capsys):
    assert shout(["a", "", "é\ud800"]) == ["a", "", "é\ud800"]
    assert shout(["b", "é\ud800", "a", "", "a"]) == ["b"]
    assert shout(["a"], settings="soft") == ["a"]
    assert (shout(WORDS), shout(WORDS)) == (WORDS, [])
    assert warnings(capsys) == []


def test_a_functions_own_error_is_not_swallowed(cache_folder):
    with pytest.raises(ZeroDivisionError):
        cached("", [0], lambda numbers: [1 / one for one in numbers], float, float)


def test_it_is_private_and_can_be_deleted_at_any_time(shout, file):
    shout(["a"])
    assert [path.stat().st_mode & 0o777 for path in (file.parent, file)] == [0o700, 0o600]
    shutil.rmtree(file.parent)
    assert (shout(["a"]), shout(["a"])) == (["a"], [])


def test_off_stores_nothing_and_the_default_is_the_users_cache_folder(monkeypatch, tmp_path):
    shout = Shout()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("ADVSUP_CACHE", "off")
    assert (shout(["a"]), shout(["a"]), list(tmp_path.iterdir())) == (["a"], ["a"], [])
    monkeypatch.delenv("ADVSUP_CACHE")
    shout(["a"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "moved"))
    shout(["a"])
    folders = {path.parent for path in tmp_path.rglob("*.sqlite3")}
    assert folders == {tmp_path / ".cache" / "advsup", tmp_path / "moved" / "advsup"}


def test_the_oldest_results_make_room(shout, file, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 50_000)
    monkeypatch.setattr(cache, "_ROWS_AT_ONCE", 20)
    shout(WORDS)
    assert file.stat().st_size < 70_000
    assert (shout(WORDS[-100:]), shout(WORDS[:100])) == ([], WORDS[:100])


def test_a_file_that_is_no_database_is_replaced(shout, file, capsys):
    shout(["a"])
    file.write_bytes(b"rubbish" * 1000)
    assert (shout(["a"]), shout(["a"])) == (["a"], [])
    assert len(warnings(capsys)) == 1


def test_random_damage_never_changes_a_result(shout, file, capsys, monkeypatch):
    monkeypatch.setattr(cache, "_SECONDS_AFTER_A_FAULT", 0)
    shout(WORDS[:150])
    sound, rng = file.read_bytes(), random.Random(0)
    for _ in range(60):
        damaged = bytearray(sound)
        for _ in range(rng.choice([1, 5, 50])):
            damaged[rng.randrange(len(sound))] = rng.randrange(256)
        file.write_bytes(damaged)
        shout(WORDS[:150])
    assert len(warnings(capsys)) == 1


def test_a_result_under_another_key_is_not_served(shout, file):
    shout(["a", "b"])
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE results SET value = (SELECT value FROM results WHERE id = 1)")
    assert (shout(["a", "b"]), shout(["a", "b"])) == (["b"], [])


def test_a_locked_cache_is_left_alone_for_a_while(shout, file, capsys, monkeypatch):
    monkeypatch.setattr(cache, "_SECONDS_FOR_A_LOCK", 0.01)
    shout(["a"])
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert shout(["a"]) == ["a"]
    assert shout(["a"]) == ["a"]
    later = cache.time.monotonic() + 61
    monkeypatch.setattr(cache.time, "monotonic", lambda: later)
    assert shout(["a"]) == []
    [warning] = warnings(capsys)
    assert "locked" in warning and "ADVSUP_CACHE" in warning


@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_a_cache_that_cannot_grow_still_serves(shout, file, capsys, monkeypatch, fault):
    shout(["a"])
    if fault == "full":
        monkeypatch.setattr(cache, "_LEAST_FREE_BYTES", 10**20)
    else:  # permissions would not stop root, but a write version above 2 does
        file.write_bytes(file.read_bytes()[:18] + b"\3" + file.read_bytes()[19:])
    assert [shout(["a", "b"]) for _ in range(3)] == [["b"]] * 3
    assert len(warnings(capsys)) == 1


def test_a_folder_that_cannot_be_made_costs_one_warning(shout, cache_folder, capsys):
    cache_folder.write_text("mine")
    assert [shout(["a"]) for _ in range(3)] == [["a"]] * 3
    assert (len(warnings(capsys)), cache_folder.read_text()) == (1, "mine")


def test_processes_share_it(shout):
    script = (
        "import sys; from advsup.cache import cached\n"
        "for number in range(int(sys.argv[1]), 200, 2):\n"
        "    keys = [f'word {number}', f'word {number + 1}']\n"
        "    upper = lambda texts: [text.upper() for text in texts]\n"
        "    assert cached('loud', keys, upper, list, ''.join) == upper(keys)"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(cache.__file__).parents[1])}
    writers = [
        subprocess.Popen([sys.executable, "-c", script, first], env=environment) for first in "010"
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert shout(WORDS[:200]) == []


def test_the_code_hash_follows_the_named_packages_only(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "cache.py"))

    def after_writing(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(random.random()))
        return code_hash.__wrapped__("sup")

    first = after_writing("sup/model.py")
    assert after_writing("report/page.py") == after_writing("sup/__pycache__/model.pyc") == first
    assert len({first, after_writing("sup/model.py"), after_writing("sup/lists/words.txt")}) == 3
    with pytest.raises(FileNotFoundError):
        code_hash.__wrapped__("spu")
