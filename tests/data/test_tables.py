import csv
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.data import limits
from advsup.data.tables import read_table

pytestmark = pytest.mark.usefixtures("wherever_rows_are_kept")
CELLS = st.text("aé ,;|\"'\n", max_size=8).map("x{}".format)


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_table(path)
        return list(zip(table.column("text"), table.column("label"), strict=True))

    return read


@pytest.mark.parametrize(
    "content",
    [
        'text,label\n"Café, cold",0\nFine,1\n',
        'text,label\r"Café, cold",0\rFine,1',
        '\ufeff\r\n Text , LABEL \r\n"Café, cold",0\r\n,\r\nFine,1,\r\n',
        ',label,text\n0,0,"Café, cold"\n1,1,Fine\n',
        "text|label\nCafé, cold|0\nFine|1\n",
        "sep=;\r\ntext;label\r\nCafé, cold;0\r\nFine;1\r\n",
        "Reviews, March;\n;\ntext;label\nCafé, cold;0\nFine;1\n",
        "Reviews, March\n\ntext\tlabel\nCafé, cold\t0\nFine\t1\n",
        "text\tlabel\r\nCafé, cold\t0\r\nFine\t1\r\n".encode("utf-16"),
        "text;label\nCafé, cold;0\nFine;1\n".encode("cp1252"),
        '{"text": "Café, cold", "label": 0, "tags": []}\n\n{"label": 1, "text": "Fine"}',
        '[{"text": "Café, cold", "label": 0},\n {"text": "Fine", "label": 1}]',
    ],
)
def test_reads_the_forms_that_people_save(read, content):
    assert read(content) == [("Café, cold", "0"), ("Fine", "1")]


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;|"))
@example(rows=[("x", "x;,,"), ("x\n,,", "x\n,,")], separator=";")
def test_reads_back_what_a_csv_writer_wrote(tmp_path, rows, separator):
    path = tmp_path / "rows.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("text", "label"), *rows])
    assert list(map(tuple, read_table(path).rows)) == rows


@given(st.lists(st.text(), min_size=1, max_size=4))
def test_reads_back_any_text_from_json_lines(read, texts):
    lines = [json.dumps({"text": text, "label": "a"}, ensure_ascii=False) for text in texts]
    assert read("\n".join(lines), "rows.jsonl") == [(text, "a") for text in texts]


@given(st.binary() | st.text('text,label\n\r"\t;{}[]:1').map(str.encode))
def test_any_file_is_read_or_refused_with_a_reason(read, content):
    try:
        assert isinstance(read(content), list)
    except AdvsupError as error:
        assert "rows.csv" in str(error)


@pytest.mark.parametrize(
    "texts", [['"Up" is good', "Bad"], ['"Up is good', "Bad", 'A size of 5"'], ['"Up', "Bad"]]
)
def test_stray_quotes_in_a_tab_separated_file_are_text(read, texts):
    content = "text\tlabel\n" + "".join(f"{text}\t1\n" for text in texts) + "\n"
    assert read(content) == [(text, "1") for text in texts]


def test_a_quoted_tab_separated_text_may_span_lines(read):
    assert read('text\tlabel\n"Two\nlines"\t1\n') == [("Two\nlines", "1")]


def test_missing_values_are_empty(read):
    assert read("text,label\nGood\n") == [("Good", "")]
    assert read('{"text": NaN, "label": null}\n{"text": "a"}') == [("", ""), ("a", "")]


def test_a_text_may_be_longer_than_the_csv_modules_limit(read):
    assert read(f"text,label\n{'a' * 200_000},1\n") == [("a" * 200_000, "1")]


def test_says_when_it_guesses_the_encoding(read, capsys):
    read("text,label\nThe soup cost us €5.,1\n".encode("cp1252"))
    assert (
        "as cp1252, which gives '€'. If that is wrong, give --encoding" in capsys.readouterr().err
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        ("Good,1\nBad,0\n", "no column named 'text'; its first row holds 'Good', '1'"),
        ("text,Text,label\na,b,1\n", "two columns named 'text'"),
        ("text,label\nGood, but slow,1\n", "row 1 has 3 fields"),
        ('text,label\n"Good,1\nBad,0\n', "Put quotes around"),
        ('{"text": "a", "label": 1}\n{"text": "b"', "line 2 is not a JSON object"),
        ('{"text": ["a", "b"], "label": 1}', "a list or an object under 'text'"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x00", "not a text file"),
        ("text,label\nCafé,1\n".encode() + b"Caf\xe9,0\n", "line 3 is not UTF-8"),
    ],
)
def test_refuses_what_it_could_only_misread(read, content, message):
    with pytest.raises(AdvsupError, match=message):
        read(content)


def test_refuses_a_file_over_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE_MB", 0)
    with pytest.raises(AdvsupError, match="over the limit"):
        read("text,label\na,1\n")
