from pathlib import Path

import pytest

from advsup.runs.folder import Run


@pytest.fixture
def attack(command):
    def run(dataset, answer, *more):
        Path("model.py").write_text(
            "print('loading')\n"
            "def predict(texts):\n"
            "    print('predicting')\n"
            f"    return [{answer} for text in texts]\n"
        )
        options = "--model model.py:predict --paraphraser rules --judge none --out out".split()
        return command("attack", "--dataset", dataset, *options, *more)

    return run


def test_results_go_to_stdout_and_all_else_to_stderr(attack, command, cases):
    status, out, err = attack(cases / "reviews.csv", "'positive'")
    assert status == 0
    assert all(word in out for word in ("Acc", "Coverage", "Failure", "broke none"))
    for word in ("loading", "predicting", "does not mean robust", "Saved in out"):
        assert word in err and word not in out
    assert out in command("report", "out").out


def test_options_reach_the_run(attack, cases):
    options = "--top-k 3 --threshold 0.25 --limit 5 --seed 7 --label-map keep=1,refund=0".split()
    assert attack(cases / "reviews_other_labels.csv", "1", *options).status == 0
    expected = {"top_k": 3, "threshold": 0.25, "limit": 5, "seed": 7, "judge": "none"}
    expected["label_map"] = {"keep": "1", "refund": "0"}
    assert Run.read("out").summary["settings"].items() >= expected.items()


def test_a_run_in_which_nothing_was_right_is_reported(attack):
    Path("rows.csv").write_text("text,label\nThe soup was cold.,negative\n")
    status, out, _ = attack("rows.csv", "'positive'")
    assert status == 0
    assert "undefined" in out


def test_a_failure_is_shown_with_its_markup_as_text(attack):
    text = "I returned the [bold]kettle\x1b because the lid would not close."
    Path("rows.csv").write_text(f"text,label\n{text},negative\n")
    status, out, _ = attack("rows.csv", "'negative' if text[0] == 'I' else 'positive'")
    assert status == 0
    assert r"[bold]kettle\x1b" in out
    assert "\x1b" not in out
