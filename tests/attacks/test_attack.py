import csv
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import advsup
from advsup import AdvsupError
from advsup.data.loading import load_split
from advsup.runs.folder import Run

KETTLE = "I returned the kettle because the lid would not close."
FRONTED = "Because the lid would not close, I returned the kettle."
WAITED = "We waited an hour despite our booking."
COMPLAINTS = "returned|cold|cracked|runs out|isn't|waited"


def attack(model, dataset, **options):
    return advsup.attack(model, dataset, **{"paraphraser": "rules", "judge": "none"} | options)


def by_words(texts):
    """Right on every row of reviews.csv, and blind to the order of words."""
    return ["negative" if re.search(COMPLAINTS, text) else "positive" for text in texts]


def by_opening(texts):
    """Like `by_words`, but fooled by a reason or concession that comes first."""
    return [
        "positive" if text.startswith(("Because", "Despite")) else label
        for text, label in zip(texts, by_words(texts), strict=True)
    ]


def always(label):
    return lambda texts: [label] * len(texts)


def write(rows, name="rows.csv"):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return name


def negatives(*texts):
    return write((text, "negative") for text in texts)


def statuses(run):
    return [outcome.status for outcome in run.examples]


def texts_tried(outcome):
    return [attempt.text for attempt in outcome.paraphrases]


def values(run, *names):
    return [run.metrics[name]["value"] for name in names]


def warned(run, words):
    return any(words in warning for warning in run.summary["warnings"])


def test_the_run_folder_has_the_documented_form(cases):
    run = attack(by_opening, cases / "reviews.csv")
    summary = json.loads((run.folder / "summary.json").read_text())
    lines = list(map(json.loads, (run.folder / "examples.jsonl").read_text().splitlines()))

    assert (summary["format"], summary["command"]) == (1, "attack")
    assert "top_k:10|threshold:0.5" in summary["signature"]
    assert summary["counts"].items() >= {"total": 12, "skipped": 0, "errors": 0}.items()
    assert summary["counts"]["queries"] == 12 + sum(len(line["paraphrases"]) for line in lines)
    assert values(run, "accuracy", "failure", "valid") == [100, 16.67, None]
    assert [line["id"] for line in lines] == list(range(12))
    assert [line["id"] for line in lines if line["status"] == "failed"] == [1, 11]
    (flip,) = (one for one in lines[1]["paraphrases"] if one["prediction"] == "positive")
    assert (flip["text"], flip["verified"], flip["paraphraser"]) == (FRONTED, True, "rules")
    assert flip["template"] == "(ROOT (S (SBAR) (,) (NP) (VP) (.)))"
    assert all(one["bleu"] >= 0.5 for line in lines for one in line["paraphrases"])


def test_a_saved_failure_is_the_exact_string_that_flipped_the_model(cases):
    seen = []

    def model(texts):
        seen.extend(texts)
        return by_opening(texts)

    saved = Run.read(attack(model, cases / "reviews.csv").folder).examples
    assert set(seen) == {text for one in saved for text in (one.text, *texts_tried(one))}
    flips = [flip.text for outcome in saved for flip in outcome.flips]
    assert by_opening(flips) == ["positive", "positive"]


def test_only_flips_are_checked_and_a_changed_meaning_is_not_verified():
    changed = "Because the lid would close, I returned the kettle."
    harmless = "I returned the kettle since the lid would not close."
    Path("made.tsv").write_text(
        f"source\tparaphrase\n{KETTLE}\t{changed}\n{KETTLE}\t{harmless}\nOther.\tAnother.\n"
    )
    run = attack(by_opening, negatives(KETTLE), paraphraser="file:made.tsv", threshold=0)
    assert [one.verified for one in run.examples[0].paraphrases] == [False, None]
    assert run.examples[0].flips[0].reason
    assert values(run, "failure", "verified_failure") == [100, 0]
    assert run.summary["counts"]["unmatched"] == 1


def test_awkward_text_is_accounted_for_and_comes_back_unchanged(cases):
    rows = load_split(cases / "awkward_text.jsonl").examples
    hopeful = re.compile("superb|loved|brûlée|design|chase|电影", re.IGNORECASE)
    run = attack(
        lambda texts: ["positive" if hopeful.search(text) else "negative" for text in texts],
        cases / "awkward_text.jsonl",
        threshold=0,
        top_k=20,
    )
    assert [(one.id, one.text) for one in run.examples] == [(row.id, row.text) for row in rows]
    assert [one.id for one in run.examples if not one.is_correct] == [1, 2, 3, 12]
    assert run.summary["counts"]["skipped"] == 4
    assert run.metrics["coverage"]["count"] >= 4
    pieces = [
        "😍😍",
        "crème brûlée",
        "Zoë's",
        "<script>alert(1)</script>",
        "<b>bold</b>",
        "=SUM(A1:A9)",
    ]
    pieces += ["https://example.com/a_b?x=1&y=2", "@helpdesk", "(v2.1)", "[[everything]]", "100%"]
    for outcome in run.examples:
        for text in texts_tried(outcome):
            assert [piece for piece in pieces if piece in outcome.text and piece not in text] == []
            assert text.isupper() == outcome.text.isupper()
    assert "English" in run.examples[12].reason
    assert any(
        text.startswith("The first hour is slow. ") and text.endswith("\nI left smiling!")
        for text in texts_tried(run.examples[9])
    )


def test_limit_draws_a_seeded_sample(cases):
    def drawn(seed):
        return attack(by_words, cases / "reviews_sorted.csv", limit=6, seed=seed).examples

    first = drawn(0)
    assert len(first) == 6
    assert {outcome.label for outcome in first} == {"negative", "positive"}
    assert drawn(0) == first
    assert [one.id for one in drawn(1)] != [one.id for one in first]


def test_unlabelled_rows_are_skipped_with_the_reason(cases):
    run = attack(by_words, cases / "reviews_unlabelled_rows.csv")
    assert (run.metrics["accuracy"]["count"], run.metrics["accuracy"]["total"]) == (12, 12)
    assert [(one.status, one.label) for one in run.examples[12:]] == [("skipped", None)] * 2
    assert warned(run, "no label")


def test_other_labels_need_a_map_and_leave_no_run_in_its_way(cases):
    dataset = cases / "reviews_other_labels.csv"
    with pytest.raises(AdvsupError, match=r"keep, refund.*negative, positive.*--label-map"):
        attack(by_words, dataset, out="out")
    run = attack(by_words, dataset, out="out", label_map="keep=positive,refund=negative")
    assert values(run, "accuracy") == [100]


def test_a_label_that_only_the_model_has_is_pointed_out():
    run = attack(by_words, write([(KETTLE, "neg"), ("A charming book.", "positive")]))
    assert warned(run, "'negative' is no label of the data")


def test_a_mistyped_label_is_pointed_out():
    rows = [(KETTLE, "negative"), ("A charming book.", "positive"), (WAITED, "negtive")]
    assert warned(attack(by_words, write(rows)), "never answers 'negtive'")


def test_swapped_numbers_are_pointed_out(cases):
    def swapped(texts):
        return [int(label == "negative") for label in by_words(texts)]

    run = attack(swapped, cases / "reviews_numbered.tsv")
    assert warned(run, "--label-map")
    assert values(run, "accuracy", "failure", "coverage") == [0, 0, None]
    mapped = attack(swapped, cases / "reviews_numbered.tsv", label_map="0=1,1=0")
    assert values(mapped, "accuracy", "failure") == [100, 0]
    assert mapped.summary["warnings"] == []


def test_a_model_of_one_class_is_not_called_robust(cases):
    run = attack(always("positive"), cases / "reviews.csv")
    assert values(run, "accuracy", "failure") == [50, 0]
    assert warned(run, "does not mean robust")


def test_every_example_may_fail():
    run = attack(by_opening, negatives(KETTLE, WAITED))
    assert values(run, "failure", "verified_failure") == [100, 100]


@pytest.mark.parametrize("poison", [KETTLE, FRONTED])
def test_a_fault_on_a_source_or_its_paraphrase_is_one_error(cases, poison):
    def model(texts):
        if poison in texts:
            raise KeyError("kettle")
        return by_words(texts)

    run = attack(model, cases / "reviews.csv")
    assert [one.id for one in run.examples if one.status == "error"] == [1]
    assert "KeyError: 'kettle'" in run.examples[1].reason
    assert (run.summary["counts"]["errors"], run.metrics["failure"]["total"]) == (1, 11)


def test_a_model_that_fails_on_everything_stops_the_run(cases):
    with pytest.raises(AdvsupError, match="failed on every text.*NaN"):
        attack(always({"negative": float("nan"), "positive": 0.5}), cases / "reviews.csv")
    assert list(Path("runs").iterdir()) == []


def test_outcomes_do_not_depend_on_order_or_batch_size(monkeypatch):
    rows = [("The soup was cold.", "negative"), ("", "positive")]
    rows += [("Great cast. Dull plot.", "negative"), (KETTLE, "negative")]
    forward = attack(by_opening, write(rows)).examples
    assert [(one.id, one.text, one.label) for one in forward] == [
        (at, *row) for at, row in enumerate(rows)
    ]
    assert [one.status for one in forward[1:]] == ["skipped", "misclassified", "failed"]

    monkeypatch.setattr("advsup.attacks.protocol.Attack.rows_at_once", 1)
    backward = attack(by_opening, write(rows[::-1])).examples[::-1]
    assert [vars(one) | {"id": 0} for one in backward] == [vars(one) | {"id": 0} for one in forward]


def test_white_space_changes_no_word_and_is_kept_in_every_paraphrase():
    spaced = " I returned\tthe  kettle\r\nbecause the lid\nwould not close.\n"
    plain, odd = attack(by_words, negatives(KETTLE, spaced)).examples
    assert odd.text == spaced and FRONTED in texts_tried(plain)
    assert [" ".join(text.split()) for text in texts_tried(odd)] == texts_tried(plain)
    assert {(text.count("\n"), text.count("\t")) for text in texts_tried(odd)} == {(3, 1)}


def test_a_text_of_2000_words_is_paraphrased_a_sentence_at_a_time():
    short, long = attack(by_words, negatives(KETTLE, " ".join([KETTLE] * 200))).examples
    assert " ".join([FRONTED] * 200) in texts_tried(long)
    assert len(long.paraphrases) <= 10
    assert set(texts_tried(long)) >= {" ".join([text] * 200) for text in texts_tried(short)}


def test_texts_that_cannot_be_paraphrased_are_skipped_not_counted_as_robust():
    texts = ["the plot drags and " * 120, "Half an emoji \ud83d here.", KETTLE]
    lines = [json.dumps({"text": text, "label": "negative"}) for text in texts]
    Path("rows.jsonl").write_text("\n".join(lines))
    run = attack(by_words, "rows.jsonl")
    assert statuses(run) == ["skipped", "skipped", "survived"]
    assert re.search("480 tokens.*limit of 100", run.examples[0].reason)
    assert run.metrics["failure"]["total"] == 1


def test_a_file_with_nothing_to_score_still_gives_a_run():
    run = attack(by_words, negatives("", ">>>>"))
    assert statuses(run) == ["skipped", "skipped"]
    assert values(run, "accuracy", "failure") == [None, None]


@pytest.mark.parametrize("paraphraser", ["rules", "sup"])
def test_formatting_and_rare_words_never_cause_a_failure(paraphraser):
    def fussy(texts):
        untidy = re.compile(r" [,.)]|\( |\$ | n't|\.\.|<unk>|^[a-z]|u\.s|ii")
        whole = re.compile(r"zorblaxian|(?=.*U\.S\.)(?=.*\$4\.50)(?=.*\(Part II\))")
        return [
            "negative" if whole.search(t) and not untidy.search(t) else "positive" for t in texts
        ]

    dataset = negatives(
        "In the U.S., critics didn't like the $4.50 sequel (Part II).",
        "Critics didn't like the $4.50 sequel (Part II) when it opened in the U.S. last year.",
        "The zorblaxian finale was wonderful.",
        "Despite the reviews, the zorblaxian finale was wonderful.",
    )
    run = attack(fussy, dataset, paraphraser=paraphraser, threshold=0, top_k=20)
    assert "survived" in statuses(run)[:2] and "survived" in statuses(run)[2:]
    assert values(run, "accuracy", "failure") == [100, 0]


def test_the_defaults_give_the_same_result_twice():
    first, second = (advsup.attack(limit=20, judge="none") for _ in range(2))
    assert first.examples == second.examples
    assert first.summary | {"seconds": 0} == second.summary | {"seconds": 0}
    makers = {
        it.paraphraser for row in first.examples for one in row.paraphrases for it in one.steps
    }
    assert makers >= {"sup", "lexical", "phrases"} and first.summary["settings"]["budget"] == 50
    assert first.metrics["accuracy"]["value"] > 50


def test_a_killed_run_resumes_to_the_same_result(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("model.py").write_text(
        "import os, pathlib, signal\n"
        "def predict(texts):\n"
        "    if 'KILL' in os.environ and any('299' in text for text in texts):\n"
        "        os.kill(os.getpid(), signal.SIGKILL)\n"
        "    with open('asked.txt', 'a') as file:\n"
        "        print(*texts, sep='\\n', file=file)\n"
        "    return ['negative'] * len(texts)\n"
    )
    dataset = negatives(*(f"We waited {n} hours despite our booking." for n in range(300)))
    options = f"--dataset {dataset} --model model.py:predict --paraphraser rules --judge none"
    with monkeypatch.context() as patch:
        patch.setenv("KILL", "1")
        killed = subprocess.run([sys.executable, "-m", "advsup", "attack", *options.split()])
    assert killed.returncode == -signal.SIGKILL
    (folder,) = Path("runs").iterdir()
    Path("asked.txt").unlink()

    resumed = attack("model.py:predict", dataset)
    assert resumed.folder == folder
    assert "booking, we waited 7 hours" not in (asked := Path("asked.txt").read_text())
    assert "booking, we waited 297 hours" in asked
    whole = attack("model.py:predict", dataset)
    assert resumed.examples == whole.examples
    assert resumed.summary | {"seconds": 0} == whole.summary | {"seconds": 0}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"top_k": 0}, "--top-k"),
        ({"threshold": 50}, "--threshold"),
        ({"limit": 0}, "--limit"),
        ({"paraphraser": "rules,"}, "Unknown paraphraser"),
        ({"parser": "spacy"}, "Unknown parser"),
    ],
)
def test_bad_options_are_refused_before_a_folder_is_made(options, message):
    with pytest.raises(AdvsupError, match=message):
        attack(by_words, "demo", **options)
    assert not Path("runs").exists()
