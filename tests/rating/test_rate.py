import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import advsup
from advsup import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.runs.evaluation import ScoredPair
from advsup.runs.records import Outcome
from advsup.runs.writer import open_run

# The source, its paraphrase, the gold label, and whether the check accepted it.
FAILURES = [
    ("A good café, in the end.", "In the end, a good café.", "positive", True),
    ("Slow, but good.", "Good, although slow.", "positive", True),
    ("The plot is bad.", "It is the plot that is bad.", "negative", True),
    ("Never bad; often good.", "Often bad; never fine.", "positive", False),
]


def make_run(name="run", failures=FAILURES):
    outcomes = [Outcome(0, "It survives.", "negative", "negative", "no_paraphrase")]
    for number, (source, text, label, verified) in enumerate(failures, 1):
        wrong = "negative" if label == "positive" else "positive"
        tried = [
            Candidate(text, bleu=0.6, prediction=wrong, flipped=True, verified=verified),
            Candidate("Harmless.", bleu=0.6, prediction=label),
        ]
        outcomes.append(Outcome(number, source, label, label, "failed", tried))
    with open_run("attack", {}, name, 0) as run:
        return run.finish(outcomes, {"counts": {"total": len(outcomes)}, "metrics": {}}).folder


def read(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(name, rows, encoding="utf-8", delimiter=","):
    with open(name, "w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return name


def careful(row):
    return "positive" if "good" in row["text"].lower() else "negative"


def filled(sheet, answer=careful):
    return [row | {"answer": answer(row)} for row in read(sheet)]


def counts(ratings):
    names = ("valid", "verified_valid", "valid_ceiling")
    return [(ratings[name]["count"], ratings[name]["total"]) for name in names]


def many(size):
    return [(f"Good source {at}.", f"Good copy {at}.", "positive", at % 2) for at in range(size)]


@pytest.fixture
def run():
    return make_run()


@pytest.fixture
def sheet(run):
    return advsup.rate(run)


def test_the_sheet_holds_every_flip_and_source_and_nothing_that_tells_them_apart(sheet):
    rows = read(sheet)
    assert sorted(row["text"] for row in rows) == sorted(t for one in FAILURES for t in one[:2])
    assert [row["id"] for row in rows] == [f"{rows[0]['id'][:-2]}-{at}" for at in range(1, 9)]
    assert list(rows[0]) == ["id", "text", "answer", "choices"]
    assert {(row["answer"], row["choices"]) for row in rows} == {
        ("", "negative / positive / unclear")
    }
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbf")


def test_the_sheet_is_the_same_whatever_the_labels_verdicts_and_roles(sheet):
    other = [(text, source, "negative", not verified) for source, text, _, verified in FAILURES]
    assert advsup.rate(make_run("other", other), out="b.csv").read_bytes() == sheet.read_bytes()


def test_the_sample_and_the_order_follow_the_seed():
    run = make_run(failures=many(150))
    first, again, other = (
        [row["text"] for row in read(advsup.rate(run, seed=seed, out=f"{at}.csv"))]
        for at, seed in enumerate([0, 0, 1])
    )
    assert len(first) == 200
    assert first == again != sorted(first)
    assert set(first) != set(other)
    assert len(read(advsup.rate(run, limit=5))) == 10


def test_a_shared_source_is_shown_once_and_counted_for_each_paraphrase():
    run = make_run(failures=[("So\n good.", f"Good {at}.", "positive", True) for at in "ab"])
    sheet = advsup.rate(run)
    assert sorted(row["text"] for row in read(sheet)) == ["Good a.", "Good b.", "So good."]
    ratings = advsup.rate(run, sheet=save("a.csv", filled(sheet)))[run]
    assert counts(ratings["label"]) == [(2, 2)] * 3


@pytest.mark.parametrize("text", ["=SUM(A1:A9)", "+1 good", "- good", "@good", "\t =1+1"])
def test_a_formula_stays_text(text):
    run = make_run(failures=[(text, 'It is "good", \x1b[31m 😀 \ud83d', "positive", True)])
    sheet = advsup.rate(run)
    assert {row["text"] for row in read(sheet)} == {
        f"'{text.strip()}",
        'It is "good", \\x1b[31m 😀 \\ud83d',
    }
    assert advsup.rate(run, sheet=save("a.csv", filled(sheet)))[run]["label"]["items"] == 1


def test_a_filled_sheet_is_never_overwritten(run, sheet):
    assert advsup.rate(run) == sheet
    before = save(sheet, filled(sheet)).read_bytes()
    with pytest.raises(AdvsupError, match="may hold answers"):
        advsup.rate(run)
    assert sheet.read_bytes() == before


def test_a_sheet_and_its_keys_are_as_private_as_its_most_private_run(run):
    private = make_run("private")
    (private / "examples.jsonl").chmod(0o600)
    sheet = advsup.rate([run, private])
    assert not any(path.stat().st_mode & 0o077 for path in (sheet, *run.glob("rating_keys/*")))


def test_a_sheet_is_written_through_a_link(run):
    Path("link.csv").symlink_to("real.csv")
    assert advsup.rate(run, out="link.csv").is_symlink()
    assert len(read("real.csv")) == 8


def test_one_rater(run, sheet):
    ratings = advsup.rate(run, sheet=save("a.csv", filled(sheet)))[run]
    assert ratings == json.loads((run / "ratings.json").read_text())
    assert (ratings["format"], ratings["label"]["raters"], ratings["label"]["items"]) == (1, 1, 4)
    assert counts(ratings["label"]) == [(3, 4), (3, 3), (3, 3)]
    assert ratings["label"]["agreement"]["value"] is None


def test_the_majority_decides_and_a_tie_is_not_valid(run, sheet):
    a, b = (save(name, filled(sheet)) for name in ("a.csv", "b.csv"))
    c = save(
        "c.csv", filled(sheet, lambda row: "unclear" if "plot" in row["text"] else careful(row))
    )
    three = advsup.rate(run, sheet=[a, b, c])[run]["label"]
    assert counts(three) == [(3, 4), (3, 3), (3, 3)]
    two = advsup.rate(run, sheet=[a, c])[run]["label"]
    assert counts(two) == [(2, 4), (2, 3), (2, 3)]
    assert (two["raters"], two["agreement"]["observed"]) == (2, 75)


def test_blank_rows_are_not_counted(run, sheet, capsys):
    rows = filled(
        sheet, lambda row: " " if row["text"].startswith(("Often", "Slow")) else careful(row)
    )
    ratings = advsup.rate(run, sheet=save("a.csv", rows))[run]["label"]
    assert counts(ratings) == [(3, 3), (3, 3), (2, 2)]
    assert "2 of 8 rows have no answer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("encoding", "delimiter"), [("utf-8-sig", ";"), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_sheet_as_a_spreadsheet_saves_it(run, sheet, encoding, delimiter):
    rows = [
        {
            "notes": "",
            "Answer": f" {careful(row).title()}.\xa0",
            "ID": row["id"],
            "Text": row["text"],
        }
        for row in reversed(read(sheet))
    ]
    ratings = advsup.rate(run, sheet=save("a.csv", rows, encoding, delimiter))[run]
    assert counts(ratings["label"]) == [(3, 4), (3, 3), (3, 3)]


def test_runs_share_a_sheet_and_get_their_own_results(run):
    runs = [run, make_run("other", FAILURES[2:]), make_run("robust", [])]
    sheet = advsup.rate(runs)
    assert len(read(sheet)) == 8
    ratings = advsup.rate(runs, sheet=save("a.csv", filled(sheet)))
    assert [counts(one["label"])[0] for one in ratings.values()] == [(3, 4), (1, 2)]
    assert not (runs[2] / "ratings.json").exists()


def test_quality_is_the_median_score_and_is_stored_beside_valid(run, sheet):
    advsup.rate(run, sheet=save("labels.csv", filled(sheet)))
    pairs = advsup.rate(run, scale="quality")
    assert {(row["source"], row["paraphrase"]) for row in read(pairs)} == {f[:2] for f in FAILURES}
    raters = [
        save(f"{at}.csv", filled(pairs, lambda row, s=scores: s["Never" in row["source"]]))
        for at, scores in enumerate([("2", "0"), ("2.0", "0,0"), ("１", "2.00E+00")])
    ]
    ratings = advsup.rate(run, sheet=raters)[run]
    scores = ratings["quality"]["scores"]
    assert {score: one["value"] for score, one in scores.items()} == {"2": 75, "1": 0, "0": 25}
    assert (ratings["quality"]["raters"], ratings["quality"]["items"]) == (3, 4)
    assert ratings["label"]["valid"]["value"] == 75


def swap_texts(rows):
    return [row | {"text": other["text"]} for row, other in zip(rows, rows[::-1], strict=True)]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [rows[0] | {"answer": "postive"}], "'postive' is not an answer"),
        (lambda rows: [row | {"answer": ""} for row in rows], "has no answers"),
        (lambda rows: [*rows, rows[0] | {"answer": "unclear"}], "two different answers"),
        (lambda rows: [*rows, rows[0] | {"id": ""}], "not on the sheet"),
        (lambda rows: [row | {"id": "7"} for row in rows], "none of the ids"),
        (lambda rows: [rows[0] | {"id": "r2" + rows[0]["id"][2:]}], "newer advsup"),
        (swap_texts, "the text of another row"),
    ],
)
def test_a_spoilt_sheet_stores_nothing(run, sheet, spoil, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.rate(run, sheet=[save("a.csv", filled(sheet)), save("b.csv", spoil(filled(sheet)))])
    assert not (run / "ratings.json").exists()


def test_sheets_and_runs_that_do_not_belong_together(run, sheet):
    a = save("a.csv", filled(sheet))
    b = save("b.csv", filled(advsup.rate(run, seed=1, out="reshuffled.csv")))
    with pytest.raises(AdvsupError, match="was not made from other"):
        advsup.rate(make_run("other", many(4)), sheet=a)
    with pytest.raises(AdvsupError, match="different sheets"):
        advsup.rate(run, sheet=[a, b])
    with pytest.raises(AdvsupError, match="given twice"):
        advsup.rate(run, sheet=[a, Path(a).resolve()])
    with pytest.raises(AdvsupError, match="on the label scale"):
        advsup.rate(run, sheet=a, scale="quality")


@pytest.mark.parametrize(("key", "message"), [("{", "damaged"), ('{"format": 2}', "newer advsup")])
def test_an_unreadable_key(run, sheet, key, message):
    next(run.glob("rating_keys/*.json")).write_text(key)
    with pytest.raises(AdvsupError, match=message):
        advsup.rate(run, sheet=save("a.csv", filled(sheet)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "stars"}, "label or quality"),
        ({"limit": 0}, "1 or more"),
        ({"out": "sheet.xlsx"}, "is a CSV file"),
        ({"out": "a.csv", "sheet": "b.csv"}, "Leave out one"),
    ],
)
def test_bad_options(run, options, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.rate(run, **options)


def test_a_run_with_no_failures_has_nothing_to_rate():
    with pytest.raises(AdvsupError, match="nothing to rate"):
        advsup.rate(make_run(failures=[]))


def test_the_command(run):
    def command(*options):
        arguments = [sys.executable, "-m", "advsup", "rate", str(run), *options]
        return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout

    sheet = command().strip()
    a, b = (save(name, filled(sheet)) for name in ("a.csv", "b.csv"))
    shown = command("--sheet", a, "--sheet", b)
    assert re.search(r"All failures +75\.0", shown)
    assert "Krippendorff's alpha 1.00" in shown


def make_evaluation(name, output):
    rows = [
        ScoredPair(at, f"Source {at}.", "Hidden.", "(S)", output.format(at), None, False, 0.5)
        for at in range(150)
    ]
    with open_run("evaluate", {}, name, 0) as run:
        return run.finish(rows, {"counts": {"total": len(rows)}, "metrics": {}}).folder


def test_evaluate_runs_share_a_blind_sheet_with_two_questions():
    copier, model = make_evaluation("a", "Source {}."), make_evaluation("b", "Output {}.")
    rows = read(advsup.rate([copier, model]))
    assert ",".join(rows[0]) == "id,source,paraphrase,template,answer,follows_template,choices"
    assert (len(rows), len({row["source"] for row in rows})) == (200, 100)
    assert "Hidden" not in str(rows)

    for row in rows:
        row["answer"] = "2" if row["source"] == row["paraphrase"] else "1"
    with pytest.raises(AdvsupError, match="Fill in its follows_template column"):
        advsup.rate([copier, model], sheet=save("filled.csv", rows))
    for row in rows:
        row["follows_template"] = "No" if row["answer"] == "2" else "yes"
    stored = advsup.rate([copier, model], sheet=save("filled.csv", rows), model_labelled=True)
    for folder, expected in ((copier, [100, 0, 100]), (model, [0, 100, 0])):
        quality = stored[folder]["quality"]
        rates = (quality["scores"]["2"], quality["esm_h"], quality["copies"])
        assert [one["count"] for one in rates] == expected
        assert quality["model_labelled"]


def test_options_that_do_not_fit_an_evaluate_run_are_refused(run):
    evaluation = make_evaluation("evaluation", "Output {}.")
    with pytest.raises(AdvsupError, match="cannot share a sheet"):
        advsup.rate([run, evaluation])
    with pytest.raises(AdvsupError, match="has no labels"):
        advsup.rate(evaluation, scale="label")
    with pytest.raises(AdvsupError, match="Give it with --sheet"):
        advsup.rate(evaluation, model_labelled=True)
