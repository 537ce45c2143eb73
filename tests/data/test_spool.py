import hashlib
import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.data import limits, spool, writing
from advsup.data.examples import sample, sample_examples
from advsup.data.loading import load_split

ROWS = [{"text": f"Café {at} is fine.", "label": "ab"[at % 2]} for at in range(60)]


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(spool, "_BYTES_PER_BLOCK", 100)


@given(st.slices(60), st.integers(-60, 59))
def test_rows_on_disk_read_as_a_list_does(part, at):
    kept = spool.spooled(iter(ROWS))
    assert not isinstance(kept, list)
    assert (list(kept[part]), kept[at], len(kept[part])) == (ROWS[part], ROWS[at], len(ROWS[part]))
    assert list(zip(kept, kept[::-1], strict=True)) == list(zip(ROWS, ROWS[::-1], strict=True))
    assert pickle.loads(pickle.dumps(spool.mapped(str, kept))) == list(map(str, ROWS))


def test_samples_and_the_hash_of_the_data_do_not_depend_on_where_it_is_kept():
    split = load_split(ROWS)
    assert sample_examples(split.examples, 20, 3) == sample(list(split.examples), 20, 3)
    whole = json.dumps([[row["text"], row["label"]] for row in ROWS])
    assert split.fingerprint() == hashlib.sha256(whole.encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "rows.parquet"])
def test_the_formats_for_large_files_have_no_limit(name, monkeypatch):
    rows = [{"text": f"{at} {'long ' * 4000}", "label": "a"} for at in range(60)]
    writing.write_rows(Path(name), rows)
    monkeypatch.setattr(limits, "MOST_ROWS", 5)
    monkeypatch.setattr(limits, "LARGEST_FILE_MB", 1)
    assert load_split(name).rows == rows


def test_a_broken_line_of_a_large_file_is_located(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE_MB", 1)
    Path("rows.jsonl").write_text(f'{{"text": "{"a" * 2**19}"}}\n' * 3 + '\n{"text": "b\n')
    with pytest.raises(AdvsupError, match="line 5 is not a JSON object"):
        load_split("rows.jsonl")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/fd")
def test_a_packed_file_may_come_through_a_pipe():
    pandas.DataFrame(ROWS).to_csv("rows.csv.gz", index=False)
    with subprocess.Popen(["cat", "rows.csv.gz"], stdout=subprocess.PIPE) as cat:
        assert load_split(f"/dev/fd/{cat.stdout.fileno()}").rows == ROWS


def test_a_temporary_folder_that_cannot_be_written_to_is_named(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "missing")
    with pytest.raises(AdvsupError, match="working copy of the data in missing.*TMPDIR"):
        load_split(ROWS)


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ([None, 1, 2.5], [None, 1.0, 2.5]),
        ([1, "a"], ["1", "a"]),
        ([2**60 + 1, 0.5], [str(2**60 + 1), "0.5"]),
        ([[], [1]], [[], [1]]),
        ([{"a": 1}, {"b": "c"}], [{"a": 1, "b": None}, {"a": None, "b": "c"}]),
    ],
)
def test_a_parquet_columns_type_fits_every_group_of_rows(values, stored, monkeypatch):
    monkeypatch.setattr(writing, "_ROWS_PER_GROUP", 1)
    writing.write_rows(Path("rows.parquet"), [{"cell": value} for value in values])
    assert pyarrow.parquet.read_table("rows.parquet")["cell"].to_pylist() == stored
