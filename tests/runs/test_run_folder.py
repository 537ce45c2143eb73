import json
import time
from contextlib import suppress
from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.files import replacing
from advsup.paraphrase.candidate import Candidate
from advsup.runs.folder import Run, finished_runs
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run, signature

SETTINGS = {"dataset": "demo", "top_k": 10}
RESULTS = {"counts": {"total": 2}, "metrics": {}}
OUTCOMES = [
    Outcome(0, "Zoë\u2028\n\ud83d", "a", "a", "failed", [Candidate("b\r", flipped=True)]),
    Outcome(1, "", None, None, "skipped", reason="no words"),
]


def start(out=None, settings=SETTINGS, **options):
    return open_run("attack", settings, out, time.monotonic(), **options)


def append(writer, outcomes):
    writer.outcomes.append(outcome.to_json() for outcome in outcomes)


def saved(writer):
    writer.outcomes.mend([0, 1, 0, 1])
    return list(writer.outcomes)


def interrupted(out=None, outcomes=OUTCOMES):
    with suppress(KeyboardInterrupt), start(out) as writer:
        append(writer, outcomes)
        raise KeyboardInterrupt
    return writer.folder


def finished(out=None):
    with start(out) as writer:
        return writer.finish(OUTCOMES, RESULTS).folder


def test_a_finished_run_reads_back_exactly():
    folder = finished()
    run = Run.read(folder)
    assert run.examples == OUTCOMES
    assert (run.summary["format"], run.summary["settings"]) == (1, SETTINGS)
    assert sorted(path.name for path in folder.iterdir()) == ["examples.jsonl", "summary.json"]


def test_runs_never_share_a_folder_and_only_finished_ones_are_listed():
    folders = [finished(), finished()]
    interrupted()
    assert finished_runs() == folders
    assert len(list(Path("runs").iterdir())) == 3


@pytest.mark.parametrize("out", [None, "deep/down"])
def test_an_unfinished_run_resumes_without_its_torn_last_line(out):
    folder = interrupted(out)
    with (folder / "examples.jsonl").open("a") as file:
        file.write('{"id": 2, "te')
    with start(out) as writer:
        assert (writer.folder, saved(writer)) == (folder, OUTCOMES)
        append(writer, OUTCOMES)
        assert saved(writer) == OUTCOMES * 2


@pytest.mark.parametrize("options", [{"settings": {"top_k": 5}}, {"find_unfinished": False}])
def test_another_run_starts_afresh(options):
    folder = interrupted()
    with start(**options) as writer:
        assert writer.folder != folder
        assert saved(writer) == []


def test_a_run_with_no_results_leaves_nothing_but_the_users_own_folder():
    Path("mine").mkdir()
    for out in (None, "new", "mine"):
        interrupted(out, [])
    assert sorted(map(str, Path().rglob("*"))) == ["mine", "runs"]


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (finished, "already holds a finished run"),
        (interrupted, "a run with other settings"),
        (lambda out: Path(out).touch(), "is a file"),
        (lambda out: (Path(out).mkdir(), Path(out, "notes.txt").touch()), "other files"),
    ],
)
def test_nothing_in_the_way_is_overwritten(prepare, message):
    def contents():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    prepare("out")
    before = contents()
    with pytest.raises(AdvsupError, match=message), start("out", {"top_k": 5}):
        pass
    assert contents() == before


def test_two_runs_cannot_write_to_one_folder():
    with start("out") as first:
        with pytest.raises(AdvsupError, match="Another run is writing"), start("out"):
            pass
        assert first.finish(OUTCOMES, RESULTS).examples == OUTCOMES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("summary.json", '{"format": 2}', "newer advsup"),
        ("summary.json", '{"format": 1}', "damaged"),
        ("summary.json", "[]", "damaged"),
        ("summary.json", '{"form', "damaged"),
        ("examples.jsonl", '{"id": 0}', "damaged"),
        ("examples.jsonl", "[]", "damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_refused(name, content, message):
    (finished("out") / name).write_text(content)
    with pytest.raises(AdvsupError, match=message):
        Run.read("out").examples  # noqa: B018


def test_an_unfinished_run_cannot_be_read():
    with pytest.raises(AdvsupError, match="repeat its command"):
        Run.read(interrupted())


def test_a_line_with_only_the_required_fields_or_with_extra_ones_is_read():
    attempt = {"text": "b", "template": None, "bleu": 0.5, "prediction": "b", "verified": None}
    record = {"id": 0, "text": "a", "label": "a", "prediction": "a", "status": "failed"}
    plain = Outcome.from_json(json.dumps(record | {"paraphrases": [attempt]}))
    assert plain.flips == [Candidate("b", bleu=0.5, prediction="b", flipped=True)]
    added = record | {"note": 1, "paraphrases": [attempt | {"note": 2}]}
    assert Outcome.from_json(json.dumps(added)) == plain


def test_the_signature_does_not_depend_on_the_order_of_settings():
    assert signature({"top_k": 10, "dataset": "demo"}) == "dataset:demo|top_k:10"


def test_a_write_that_stops_half_way_leaves_the_old_file():
    path = Path("summary.json")
    path.write_text("old")
    with suppress(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("ne")
        raise KeyboardInterrupt
    assert [one.read_text() for one in Path().iterdir()] == ["old"]
