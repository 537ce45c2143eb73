import multiprocessing
import os
import pickle
import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from diskcache.core import MODE_PICKLE, MODE_TEXT

from advsup import cache, cache_file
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
    return cache_folder / "advsup-2" / "cache.db"


def warnings(capsys):
    return capsys.readouterr().err.splitlines()


def modes(folder):
    return {path: path.stat().st_mode & 0o777 for path in (folder, *folder.rglob("*"))}


def edit(file, statement, *values):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(statement, values)


def test_only_new_keys_and_new_settings_are_worked_on(shout, capsys):
    assert shout(["a", "", "é\ud800"]) == ["a", "", "é\ud800"]
    assert shout(["b", "é\ud800", "a", "", "a"]) == ["b"]
    assert shout(["a"], settings="soft") == ["a"]
    assert (shout(WORDS), shout(WORDS)) == (WORDS, [])
    assert warnings(capsys) == []


def test_a_functions_own_error_is_not_swallowed(cache_folder):
    with pytest.raises(ZeroDivisionError):
        cached("", [0], lambda numbers: [1 / one for one in numbers], float, float)


def test_it_is_private_and_can_be_deleted_at_any_time(shout, file, cache_folder):
    shout(["a"])
    assert modes(cache_folder) == {cache_folder: 0o700, file.parent: 0o700, file: 0o600}
    shutil.rmtree(cache_folder)
    assert (shout(["a"]), shout(["a"])) == (["a"], [])


def test_it_is_private_in_a_folder_that_others_can_read(shout, file, cache_folder):
    cache_folder.mkdir()
    cache_folder.chmod(0o755)
    long = random.Random(0).randbytes(100_000).hex()
    assert (shout([long]), shout([long])) == ([long], [])
    assert modes(cache_folder) == {cache_folder: 0o755, file.parent: 0o700, file: 0o600}


def test_a_pickle_in_the_file_is_never_loaded(shout, file, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "loaded"),)

    shout(["a"])
    edit(file, "UPDATE Cache SET mode = ?, value = ?", MODE_PICKLE, pickle.dumps(MakesAFolder()))
    assert (shout(["a"]), shout(["a"])) == (["a"], [])
    assert not (tmp_path / "loaded").exists()


def test_a_file_that_a_row_names_is_left_alone(shout, file, tmp_path):
    (mine := tmp_path / "mine.txt").write_text("mine")
    shout(["a"])
    edit(file, "UPDATE Cache SET mode = ?, value = NULL, filename = ?", MODE_TEXT, str(mine))
    assert (shout(["a"]), shout(["a"]), mine.read_text()) == (["a"], [], "mine")


def test_settings_in_the_file_are_ignored(shout, file, capsys):
    shout(["a"])
    for setting in [("size_limit", 0), ("_directory", "elsewhere"), ("sqlite_query_only", 1)]:
        edit(file, "INSERT INTO Settings VALUES (?, ?)", *setting)
    assert (shout(["a", "b"]), shout(["a", "b"]), warnings(capsys)) == (["b"], [], [])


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
    folders = {path.parents[1] for path in tmp_path.rglob("cache.db")}
    assert folders == {tmp_path / ".cache" / "advsup", tmp_path / "moved" / "advsup"}


def test_the_oldest_results_make_room(shout, file, monkeypatch):
    monkeypatch.setattr(cache_file, "_MOST_BYTES", 80_000)
    shout(WORDS)
    assert file.stat().st_size < 100_000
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
    edit(file, "UPDATE Cache SET value = (SELECT value FROM Cache WHERE rowid = 1)")
    assert (shout(["a", "b"]), shout(["a", "b"])) == (["b"], [])


def test_a_locked_cache_is_left_alone_for_a_while(shout, file, capsys, monkeypatch):
    monkeypatch.setattr(cache_file, "_SECONDS_FOR_A_LOCK", 0.01)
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
        monkeypatch.setattr(cache_file, "_LEAST_FREE_BYTES", 10**20)
    else:  # permissions would not stop root, but a write version above 2 does
        file.write_bytes(file.read_bytes()[:18] + b"\3" + file.read_bytes()[19:])
    assert [shout(["a", "b"]) for _ in range(3)] == [["b"]] * 3
    [warning] = warnings(capsys)
    assert {"full": "nearly full", "read-only": "readonly"}[fault] in warning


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


def test_threads_and_forks_share_it(shout, capsys):
    shout(["a"])
    child = multiprocessing.get_context("fork").Process(target=shout, args=[WORDS[:50]])
    child.start()
    child.join()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda at: Shout()(WORDS[at : at + 10]), range(50, 200, 5)))
    assert (child.exitcode, shout(WORDS[:200]), warnings(capsys)) == (0, [], [])


def test_the_code_hash_follows_code_and_word_lists_only(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "cache.py"))

    def after_writing(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(random.random()))
        return code_hash.__wrapped__()

    first = after_writing("sup/model.py")
    assert after_writing("sup/__pycache__/model.pyc") == first
    changed = map(after_writing, ["sup/model.py", "text/tokens.py", "english/words.txt"])
    assert len({first, *changed}) == 4
