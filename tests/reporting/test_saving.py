"""What `report --out` may replace, and who may read what it writes."""

import json
import os
from pathlib import Path

import pytest

import advsup
from advsup import AdvsupError

FORMATS = ["table", "markdown", "latex", "json", "html"]
OUT = Path("report.out")


def assert_refused(run, path):
    before = path.read_bytes()
    with pytest.raises(AdvsupError, match="Choose another --out"):
        advsup.report(run, "json", out=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("spell", [str, lambda text: text.replace("\n", "\r\n")])
def test_a_report_replaces_an_earlier_one(attack_run, augment_run, add_ratings, format, spell):
    runs = [attack_run(), augment_run(top_k=5)]
    add_ratings(runs[0], "label", "quality")
    OUT.write_bytes(spell(advsup.report(runs, format, out=OUT)).encode())
    assert advsup.report(runs[0], "markdown", out=OUT) == OUT.read_text("utf-8")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("document", ["Notes\n{0}", "{0}\nNotes\n", "{0}\nNotes\n{0}"])
def test_a_report_in_a_larger_document_is_left_alone(attack_run, format, document):
    run = attack_run()
    OUT.write_text(document.format(advsup.report(run, format, out=OUT)), "utf-8")
    assert_refused(run, OUT)


@pytest.mark.parametrize("format", FORMATS)
def test_an_edited_report_is_left_alone(attack_run, format):
    run = attack_run()
    OUT.write_text(advsup.report(run, format, out=OUT).replace("37.5", "37.6"), "utf-8")
    assert_refused(run, OUT)


@pytest.mark.parametrize(
    ("format", "place", "notes"),
    [
        ("markdown", "## Run 1", "We ship on Monday.\n\n"),
        ("latex", "\\subsection", "We ship on Monday.\n\n"),
        ("html", "<section id", "<p>We ship on Monday.</p>\n"),
        ("json", ' "published"', ' "ship": "Monday",\n'),
    ],
)
def test_notes_inside_a_report_are_kept(attack_run, format, place, notes):
    run = attack_run()
    OUT.write_text(advsup.report(run, format, out=OUT).replace(place, notes + place, 1), "utf-8")
    assert_refused(run, OUT)


def test_data_and_a_runs_own_files_are_left_alone(attack_run):
    run = attack_run()
    Path("mydata.csv").write_text("text,label\nFine.,good\n")
    Path("link").symlink_to(run.folder / "summary.json")
    (run.folder / "failures.jsonl").touch()
    for path in (Path("mydata.csv"), Path("link"), *run.folder.iterdir()):
        assert_refused(run, path)
    with pytest.raises(AdvsupError, match="a file of the run"):
        advsup.report(run, "json", out=run.folder / "ratings.json")
    assert advsup.report(run, "html", out=run.folder / "report.html")


def test_a_link_and_a_pipe_are_written_through(attack_run):
    run = attack_run()
    Path("link").symlink_to(OUT)
    assert advsup.report(run, "json", out="link") == OUT.read_text()
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        advsup.report(run, "json", out="pipe")
        assert json.load(pipe)["format"] == 1
    assert Path("link").is_symlink() and Path("pipe").is_fifo()


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_with_texts_is_as_private_as_its_runs(attack_run, format):
    runs = [attack_run(), attack_run()]
    runs[1].folder.chmod(0o700)
    OUT.touch()
    OUT.chmod(0o644)
    advsup.report(runs, format, out=OUT)
    assert OUT.stat().st_mode & 0o777 == (0o600 if format in ("table", "html") else 0o644)
