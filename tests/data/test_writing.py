import csv
import json
from datetime import datetime

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from advsup import AdvsupError
from advsup.data import writing
from advsup.data.formulas import as_inert

ROWS = [
    {"text": 'a, "b"\né', "when": None, "tags": [], "mixed": 1, "score": float("nan")},
    {"text": "=SUM(A1)", "when": datetime(2020, 1, 2), "tags": ["x"], "mixed": "b", "score": 0.5},
]


def write(path, rows):
    writing.write_rows(path, iter(rows))
    return path


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@settings(max_examples=30)
@given(st.lists(st.fixed_dictionaries({"text": st.text(), "a,b": st.text()}), min_size=1))
def test_any_text_comes_back_from_a_standard_reader(tmp_path, rows):
    own = [writing.own_cells(row) for row in rows]
    assert read_csv(write(tmp_path / "rows.csv", own)) == rows
    inert = [{name: as_inert(cell) for name, cell in row.items()} for row in rows]
    assert read_csv(write(tmp_path / "rows.csv", rows)) == inert
    with write(tmp_path / "rows.jsonl", rows).open(encoding="utf-8") as file:
        assert list(map(json.loads, file)) == rows


def test_parquet_keeps_types_across_its_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_ROWS_PER_GROUP", 1)
    first, second = pyarrow.parquet.read_table(write(tmp_path / "rows.parquet", ROWS)).to_pylist()
    assert (first["text"], first["when"], first["mixed"]) == (ROWS[0]["text"], None, "1")
    assert second == ROWS[1]


def test_dates_lists_and_missing_numbers_are_spelled_for_csv_and_json(tmp_path):
    first, second = read_csv(write(tmp_path / "rows.csv", ROWS))
    assert (first["score"], second["when"], second["tags"]) == ("", "2020-01-02 00:00:00", '["x"]')
    first, second = map(json.loads, write(tmp_path / "rows.jsonl", ROWS).read_bytes().splitlines())
    assert (first["score"], second["tags"]) == (None, ["x"])


@pytest.mark.parametrize(
    "cell",
    ["=1+1", '+1+HYPERLINK("x")', "-2+3+SUM(A1:A2)", "@SUM(A1)", " \t=A1", "\r=A1", "＝1+1", "-A1"],
)
def test_no_new_cell_or_header_of_a_csv_file_is_a_formula(tmp_path, cell):
    [warning] = writing.write_rows(tmp_path / "rows.csv", [{cell: cell}])
    assert read_csv(tmp_path / "rows.csv") == [{f"'{cell}": f"'{cell}"}]
    assert "as formulas: 2." in warning


@pytest.mark.parametrize("cell", ["-1", "+1", "-0.5", "-1,5", "-1e-05", "-20%", "-", "a=1", -3])
def test_numbers_and_plain_texts_get_no_apostrophe(tmp_path, cell):
    assert writing.write_rows(tmp_path / "rows.csv", [{"a": cell}]) == []
    assert read_csv(tmp_path / "rows.csv") == [{"a": str(cell)}]


@settings(max_examples=20)
@given(
    st.lists(
        st.lists(st.sampled_from(["_", "x000D", "_x005F_", "_x00e9", "\r", "\x01", "\n", " "]))
        .map("".join)
        .filter(bool),
        min_size=1,
    )
)
@example(["_x000D_", "a\r\nb\x1b", "_x0041\x01", "_x0041_x0042_"])
def test_a_workbook_spells_control_characters_and_their_codes_as_excel_reads_them(tmp_path, texts):
    path = write(tmp_path / "rows.xlsx", [{"text": text} for text in texts])
    _, *cells = openpyxl.load_workbook(path).active.values
    assert [unescape(cell) for (cell,) in cells] == texts


def test_an_unknown_suffix_is_csv(tmp_path):
    assert read_csv(write(tmp_path / "rows.txt", [{"text": "a"}])) == [{"text": "a"}]


def test_a_formula_stays_text_in_a_workbook(tmp_path):
    _, first, second = openpyxl.load_workbook(write(tmp_path / "rows.xlsx", ROWS)).active.rows
    assert first[0].value == ROWS[0]["text"]
    assert (second[0].value, second[0].data_type) == ("=SUM(A1)", "s")
    assert (second[1].value, second[4].value) == (ROWS[1]["when"], 0.5)


def test_a_workbook_never_cuts_a_text(tmp_path):
    with pytest.raises(AdvsupError, match="32,767 characters.*--data-format"):
        write(tmp_path / "rows.xlsx", [{"text": "a" * 40_000}])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", writing.FORMATS)
def test_broken_characters_stop_no_format(tmp_path, suffix):
    assert write(tmp_path / f"rows.{suffix}", [{"text": "\ud83d \0 \x1b"}]).stat().st_size
