"""Whatever pandas, Excel and `datasets` write gives the examples of the clean file."""

import gzip
from pathlib import Path

import openpyxl
import pandas
import pytest

from advsup import AdvsupError
from advsup.data import limits
from advsup.data.loading import load_split, split_names

pytestmark = pytest.mark.usefixtures("wherever_rows_are_kept")
ORIENTS = ["records", "columns", "index", "split", "table", "values"]
WRITERS = {
    "index.csv": lambda frame, name: frame.to_csv(name),
    "headless.csv": lambda frame, name: frame.to_csv(name, header=False, index=False),
    "headless.tsv": lambda frame, name: frame.to_csv(name, header=False, sep="\t"),
    "numbered.csv": lambda frame, name: frame.set_axis([0, 1], axis=1).to_csv(name, index=False),
    "quoted.txt": lambda frame, name: frame.to_csv(name, quoting=1, sep=";"),
    "escaped.csv": lambda frame, name: frame.to_csv(
        name, doublequote=False, escapechar="\\", quoting=1
    ),
    "r.csv": lambda frame, name: frame.to_csv(name, index_label=False),
    "tabs.xls": lambda frame, name: frame.to_csv(name, sep="\t", encoding="utf-16"),
    "wide.csv": lambda frame, name: frame.to_csv(name, encoding="utf-16-le"),
    "lines.txt": lambda frame, name: frame.to_json(name, orient="records", lines=True),
    "rows.parquet": lambda frame, name: frame.astype({"label": "category"}).to_parquet(name),
    "rows.feather": lambda frame, name: frame.to_feather(name),
    "rows.xlsx": lambda frame, name: frame.to_excel(name, startrow=2, startcol=1),
    "other.csv": lambda frame, name: frame.set_axis(["Feedback", "Mood"], axis=1).to_csv(name),
}
WRITERS |= {f"rows.csv.{one}": pandas.DataFrame.to_csv for one in ("gz", "bz2", "xz", "zip")}
WRITERS |= {
    f"{one}.json": lambda frame, name, orient=one: frame.to_json(name, orient=orient, indent=1)
    for one in ORIENTS
}


@pytest.fixture(scope="module")
def frame(cases):
    return pandas.read_csv(cases / "reviews.csv")


@pytest.fixture(scope="module")
def reference(cases):
    return load_split(cases / "reviews.csv").examples


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    return datasets


def pairs(split):
    return [(example.text, example.label) for example in split.examples]


@pytest.mark.parametrize("name", WRITERS)
def test_what_pandas_writes(frame, reference, name):
    WRITERS[name](frame, name)
    assert load_split(name).examples == reference
    assert split_names(name) == []


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.set_index(frame.index[::-1]),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
        lambda frame: frame.to_numpy(),
        lambda frame: frame.itertuples(),
        lambda frame: zip(frame.text, frame.label, strict=True),
        lambda frame: zip(frame.label, frame.text, strict=True),
        lambda frame: (frame.text, frame.label),
        lambda frame: {"train": frame[:2], "validation": frame},
    ],
)
def test_python_objects(frame, reference, convert):
    assert load_split(convert(frame)).examples == reference


@pytest.mark.parametrize(
    "content",
    [
        'id,text,label,\n1,"Warm, and funny.",positive,\n2,A dull film.,negative,\n',
        'id,text,label\n1,"Warm, and funny.",positive,\n2,A dull film.,negative,\n',
        'id, text, label\n1,"Warm, and funny.", positive\n2, A dull film., negative\n',
    ],
)
def test_a_separator_at_the_end_or_a_space_after_one_shifts_nothing(content):
    Path("rows.csv").write_text(content)
    expected = [("Warm, and funny.", "positive"), ("A dull film.", "negative")]
    assert pairs(load_split("rows.csv")) == expected


@pytest.mark.parametrize(("encoding", "text"), [("utf-8", "Fine.\0"), ("utf-16-le", "Fine.")])
def test_an_early_nul_is_told_from_a_wide_encoding(encoding, text):
    Path("rows.csv").write_text(f"\ntext,label\n{text},positive\n", encoding)
    assert pairs(load_split("rows.csv")) == [(text, "positive")]


def test_short_pairs_are_text_then_label():
    rows = [("Bad.", "very negative"), ("Good.", "positive")]
    assert pairs(load_split(rows)) == pairs(load_split([("text", "label"), *rows])) == rows


def test_missing_cells_of_a_data_frame():
    frame = pandas.DataFrame({"text": ["Good.", None], "label": pandas.array([None, 1], "Int64")})
    assert pairs(load_split(frame)) == [("Good.", None), ("", "1")]


@pytest.mark.parametrize("header", ["", "text\n", "Feedback\n"])
def test_texts_alone_keep_their_commas(frame, header):
    expected = [(text, None) for text in frame.text]
    Path("typed.txt").write_text(header + "\n".join(frame.text), "utf-8")
    frame.text.to_csv("written.csv", index=False, header=bool(header))
    for dataset in ("typed.txt", "written.csv", frame.text, list(frame.text)):
        split = load_split(dataset)
        assert (pairs(split), split.label_column) == (expected, None)


def test_rows_keep_every_column_and_its_type():
    Path("rows.csv").write_text("note,Review,note,Sentiment,\n007,Good.,b,Positive ,\n,Bad.\n")
    split = load_split("rows.csv")
    assert (split.text_column, split.label_column) == ("Review", "Sentiment")
    assert split.rows == [
        {"note": "007", "Review": "Good.", "note.1": "b", "Sentiment": "Positive "},
        {"note": "", "Review": "Bad.", "note.1": "", "Sentiment": ""},
    ]
    rows = [{"text": "Good.", "label": 1, "tags": ["a"]}]
    assert load_split(rows).rows == rows


@pytest.mark.parametrize(
    ("names", "option", "message"),
    [
        (["premise", "hypothesis", "label"], "text_column", "--text-column one of 'premise', 'hyp"),
        (
            ["text", "stars", "shop"],
            "label_column",
            "--label-column one of 'stars', 'shop', or none",
        ),
    ],
)
def test_an_ambiguous_column_is_asked_for(frame, names, option, message):
    twice = frame.text if option == "text_column" else frame.label
    wide = pandas.concat([frame.text, twice, frame.label], axis=1).set_axis(names, axis=1)
    with pytest.raises(AdvsupError, match=message):
        load_split(wide)
    for spelling in (names[1], names[1].upper(), "2"):
        assert getattr(load_split(wide, **{option: spelling}), option) == names[1]
    with pytest.raises(AdvsupError, match="no column 'body'.*one of"):
        load_split(wide, **{option: "body"})


def test_labels_can_be_ignored_and_ids_are_not_labels(frame):
    assert load_split(frame, label_column="none").labels == []
    assert load_split(frame[["text"]].reset_index()).labels == []


def test_a_workbook_keeps_formula_like_text_and_its_sheets_are_splits():
    book = openpyxl.Workbook()
    book.active.append(["Notes on the export"])
    for name, text in {"March": "=SUM(A1) is all it does.", "April": "Fine."}.items():
        sheet = book.create_sheet(name)
        for row in (["Exported", "today"], [], ["Text", "Label"], [text, 1.0], [404, True]):
            sheet.append(row)
    book.save("book.xlsx")
    assert split_names("book.xlsx") == ["march", "april"]
    with pytest.raises(AdvsupError, match="--split one of: march, april"):
        load_split("book.xlsx")
    found = pairs(load_split("book.xlsx", "March"))
    assert found == [("=SUM(A1) is all it does.", "1"), ("404", "true")]


@pytest.mark.parametrize(
    "names",
    [
        ["train.csv", "valid.csv", "test.csv"],
        ["shop_train.csv.gz", "shop_dev.csv.gz", "shop_test.csv.gz"],
        ["train/0.csv", "validation/0.csv", "test/0.csv"],
        [f"data/{one}-00000-of-00001.csv" for one in ("train", "validation", "test")],
    ],
)
def test_a_folder_of_splits(frame, names):
    for size, name in enumerate(names, 3):
        Path("set", name).parent.mkdir(parents=True, exist_ok=True)
        frame[:size].to_csv(Path("set", name))
    Path("set/README.txt").write_text("About the test set")
    assert sorted(split_names("set")) == ["dev", "test", "train"]
    sizes = [len(load_split("set", one).examples) for one in ("train", None, "validation", "test")]
    assert sizes == [3, 4, 4, 5]


def test_numbered_files_are_joined_and_rival_ones_refused(frame, reference):
    frame[:5].to_csv("test-1.csv")
    frame[5:].to_csv("test-2.csv")
    assert load_split(".").examples == reference
    frame.to_csv("old_test.csv")
    with pytest.raises(AdvsupError, match="several files for one split.*old_test.csv"):
        load_split(".")


def test_class_numbers_get_the_names_that_the_data_set_declares(datasets, frame, reference):
    classes = datasets.ClassLabel(names=["positive", "negative"])
    rows = datasets.Dataset.from_dict(frame.to_dict("list")).cast_column("label", classes)
    datasets.DatasetDict(test=rows).save_to_disk("saved")
    rows.to_parquet("hub/validation.parquet")
    reordered = rows.select(range(11, -1, -1)).select(range(11, -1, -1))
    for dataset in (reordered, datasets.DatasetDict(test=rows), "saved", "hub", "hf:hub"):
        split = load_split(dataset)
        assert split.examples == reference
        assert (split.rows[0]["label"], split.class_names) == (0, ["positive", "negative"])
    assert split_names("hf:hub") == ["dev"]


def test_a_hub_set_that_is_out_of_reach(datasets):
    with pytest.raises(AdvsupError, match="Cannot load hf:some/set:part.*give the path"):
        load_split("hf:some/set:part")


@pytest.mark.parametrize(
    ("name", "size", "classes"), [("trec", 500, 6), ("cr", 376, 2), ("agnews", 1000, 4)]
)
def test_the_named_sets(data_dir, name, size, classes):
    split = load_split(name, data_dir=data_dir)
    assert (split.name, len(split.examples), len(split.labels)) == ("dev", size, classes)
    lines = (data_dir / "classification" / f"{name}.dev.tsv").read_text("utf-8").splitlines()
    assert [one.text for one in split.examples] == [line.split("\t")[0] for line in lines[1:]]


@pytest.mark.parametrize("name", ["records.json", "rows.xlsx"])
def test_too_many_rows_to_hold_in_memory_are_refused(frame, name, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 5)
    WRITERS[name](frame, name)
    for dataset in (name, frame, iter(lambda: "An endless stream.", None)):
        with pytest.raises(AdvsupError, match="over the limit of 5 rows"):
            load_split(dataset)


def test_the_size_limit_counts_what_a_file_unpacks_to(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE_MB", 1)
    Path("rows.json.gz").write_bytes(
        gzip.compress(b"[\n" + b'"Good."\n,'.ljust(2**10) * 1100 + b'"Bad."]')
    )
    with pytest.raises(AdvsupError, match="over the limit of 1 MB.*JSON Lines or Parquet"):
        load_split("rows.json.gz")
    monkeypatch.setattr(limits, "LARGEST_COPY_GB", 0.001)
    with pytest.raises(AdvsupError, match="over the limit of 0.001 GB for a packed file"):
        load_split("rows.json.gz")


@pytest.mark.parametrize("name", ["rows.parquet", "rows.xlsx", "rows.csv.gz", "records.json"])
def test_a_file_that_was_cut_short_is_refused(frame, name):
    WRITERS[name](frame, name)
    Path(name).write_bytes(Path(name).read_bytes()[:-30])
    with pytest.raises(AdvsupError, match=name):
        load_split(name)


@pytest.mark.parametrize(
    "content",
    [
        '```csv\ntext,label\n"Good, really.",1\nBad.,0\n```\n',
        '// exported today\n[{"text": "Good, really.", "label": 1},\n{"text": "Bad.", "label": 0}]',
        '{"n": 2, "data": [{"text": "Good, really.", "label": 1}, {"text": "Bad.", "label": 0}]}',
        'label, text\n1, "Good, really."\n0, Bad.\n',
        'text,label\n"Good, really.",１\n\ufefftext,label\nBad.,0.\n',
        "Exported;today\ntext;label\nGood, really.;1,0\nBad.;0,00\n\x1a",
    ],
)
def test_what_people_type_and_paste(content):
    Path("rows.txt").write_text(content, "utf-8")
    assert pairs(load_split("rows.txt")) == [("Good, really.", "1"), ("Bad.", "0")]


def test_a_spreadsheets_errors_and_total_are_no_classes():
    Path("rows.csv").write_text("text,label\nGood.,1\nFine.,1\nOdd.,#DIV/0!\nBad.,0\nTotal,2\n")
    assert [one.label for one in load_split("rows.csv").examples] == ["1", "1", None, "0", None]


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
def test_a_legacy_encoding_is_told_by_its_letters(frame, encoding):
    text = "The crème brûlée at Zoë's was naïvely sweet — it’s “great”."
    pandas.Series([*frame.text, text], name="text").to_csv("rows.csv", encoding=encoding)
    assert [one.text for one in load_split("rows.csv").examples] == [*frame.text, text]
