import gzip
from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.data.examples import sample
from advsup.data.labels import clean_label
from advsup.data.loading import load_split
from advsup.data.location import data_file
from advsup.files import read_lines


@pytest.mark.parametrize("name", ["reviews_spreadsheet.csv", "reviews_windows.csv"])
def test_other_spellings_of_a_file_give_the_same_examples(cases, name):
    reference, other = load_split(cases / "reviews.csv"), load_split(cases / name)
    assert len(reference.examples) == 12
    assert other.examples == reference.examples
    assert other.fingerprint() == reference.fingerprint()


def test_numbered_labels_stay_numbers(cases):
    reference, numbered = (
        load_split(cases / one) for one in ("reviews.csv", "reviews_numbered.tsv")
    )
    assert [one.text for one in numbered.examples] == [one.text for one in reference.examples]
    assert numbered.labels == ["0", "1"]
    assert numbered.fingerprint() != reference.fingerprint()


@pytest.mark.parametrize(
    ("label", "name"),
    [(" Very\xa0Good ", "very good"), (1.0, "1"), ("1.5", "1.5"), ("none", "none"), ("-2", "-2")]
    + [(missing, None) for missing in ("", " ", -1, "-1.0", float("nan"))],
)
def test_cleans_labels(label, name):
    assert clean_label(label) == name


def test_the_demo_needs_no_data_folder(monkeypatch):
    monkeypatch.delenv("ADVSUP_DATA", raising=False)
    demo = load_split("demo")
    assert len(demo.examples) >= 90
    assert demo.labels == ["negative", "positive"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["imdb"], "no data set or file 'imdb'"),
        (["."], "holds no data files"),
        ([3], "cannot be the data set"),
        (["demo", "test"], "Leave out --split"),
        (["sst", "valid"], "train, reserved, dev, test"),
        (["sst", "dev", "nowhere"], r"dev.txt does not exist.*--data-dir.*ADVSUP_DATA"),
    ],
)
def test_refusals_name_the_remedy(arguments, message):
    with pytest.raises(AdvsupError, match=message):
        load_split(*arguments)


def test_a_sample_is_seeded_and_keeps_the_order():
    drawn = sample(range(100), 10, seed=1)
    assert drawn == sorted(set(drawn)) == sample(range(100), 10, seed=1)
    assert drawn != sample(range(100), 10, seed=2)
    assert sample(range(3), 10, seed=1) == sample(range(3), None, seed=1) == [0, 1, 2]


def test_a_data_file_may_be_gzipped_and_the_option_beats_the_variable(monkeypatch):
    monkeypatch.setenv("ADVSUP_DATA", "elsewhere")
    Path("lines.txt.gz").write_bytes(gzip.compress(b"one\r\n\ntwo\n"))
    assert list(read_lines(data_file(".", "lines.txt"))) == ["one", "two"]


def test_a_data_file_that_was_cut_short_is_refused():
    Path("lines.txt.gz").write_bytes(gzip.compress(b"one\ntwo\n")[:-9])
    with pytest.raises(AdvsupError, match="lines.txt.gz"):
        list(read_lines(Path("lines.txt.gz")))
