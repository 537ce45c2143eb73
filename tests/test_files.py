import os
import stat
import threading
from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.access import Access
from advsup.files import Output, opens_with
from advsup.isolation import isolating


def output(path):
    return Output(Path(path), "--out", lambda found: opens_with(found, "ours"))


def save(path, text="ours, new", **options):
    return output(path).write(lambda scratch: scratch.write_text(text), **options)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("old", [None, "", "ours, old"])
def test_a_new_an_empty_and_our_own_file_are_written(old):
    if old is not None:
        Path("report").write_text(old)
    assert save("report").read_text() == "ours, new"
    assert os.listdir() == ["report"]


@pytest.mark.parametrize("path", ["data.csv", "link", "data.csv/under", "."])
def test_nothing_else_is_replaced(path):
    Path("data.csv").write_text("text,label")
    Path("link").symlink_to("data.csv")
    with pytest.raises(AdvsupError, match="Choose another --out"):
        output(path)
    assert Path("data.csv").read_text() == "text,label"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_written_through(link):
    Path("real").write_text("ours, old")
    link("real", "link")
    save("link")
    assert Path("link").samefile("real") and Path("real").read_text() == "ours, new"


def test_a_pipe_is_written_through():
    os.mkfifo("pipe")
    heard = []
    reader = threading.Thread(target=lambda: heard.append(Path("pipe").read_text()), daemon=True)
    reader.start()
    save("pipe")
    reader.join(60)
    assert heard == ["ours, new"] and Path("pipe").is_fifo()


def test_a_file_that_appears_meanwhile_is_kept_too():
    wanted = output("model.joblib")
    Path("model.joblib").write_text("theirs")
    saved = wanted.write(lambda scratch: scratch.write_text("ours"))
    assert (saved.name, saved.read_text()) == ("model-2.joblib", "ours")
    assert Path("model.joblib").read_text() == "theirs"


def test_a_failed_write_leaves_the_old_file():
    Path("report").write_text("ours, old")
    with pytest.raises(ZeroDivisionError):
        output("report").write(lambda scratch: (scratch.write_text("half"), 1 / 0))
    assert Path("report").read_text() == "ours, old"


@pytest.mark.parametrize(
    ("folder", "file", "expected"),
    [(0o755, 0o644, 0o644), (0o755, 0o640, 0o640), (0o755, 0o600, 0o600), (0o700, 0o644, 0o600)],
)
@pytest.mark.parametrize("source", ["data", "data/rows.csv"])
def test_an_output_is_no_more_readable_than_its_source(source, folder, file, expected):
    Path("data").mkdir(folder)
    Path("data/rows.csv").touch(file)
    assert mode(save("report", access=Access.of(source))) == expected


def test_a_replaced_file_keeps_its_mode():
    Path("report").touch(0o600)
    assert mode(save("report")) == 0o600


def test_a_fault_costs_only_its_own_item():
    found = isolating(lambda items: [6 // one for one in items], [1, 0, 2, 3], lambda _, why: why)
    assert [found[0], *found[2:]] == [6, 3, 2] and "ZeroDivisionError" in found[1]


def test_a_fault_of_the_whole_run_is_not_blamed_on_an_item():
    def work(items):
        raise AdvsupError("The model is missing.")

    with pytest.raises(AdvsupError):
        isolating(work, [1, 2], lambda *_: None)
