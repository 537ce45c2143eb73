"""What each report says of a failure's steps, and of a run whose meaning was not checked."""

import json

import pytest

import advsup
from advsup.paraphrase.steps import Step

FORMATS = ("table", "markdown", "latex", "json", "html")


def report(runs, format):
    return " ".join(advsup.report(runs, format).split())


def with_steps(outcomes, *names):
    outcomes[2].paraphrases[0].steps = tuple(Step("lexical", name, ()) for name in names)
    return outcomes


@pytest.mark.parametrize("format", FORMATS)
def test_only_reports_that_show_texts_name_the_steps(attack_run, outcomes, format):
    text = report(attack_run(with_steps(outcomes, "zebra -> yak", "front the clause")), format)
    if format in ("table", "html"):
        assert "zebra -> yak; front the clause" in text.replace("&gt;", ">")
    else:
        assert not any(word in text for word in ("zebra", "yak", "front the"))


def test_the_name_of_a_step_stays_text(attack_run, outcomes):
    run = attack_run(with_steps(outcomes, "[/red]<img src=x> -> \x1b[2J:smile:"))
    assert r"[/red]<img src=x> -> \x1b[2J:smile:" in report(run, "table")
    assert r"[/red]&lt;img src=x&gt; -&gt; \x1b[2J:smile:" in report(run, "html")


@pytest.mark.parametrize("format", FORMATS)
def test_a_report_says_when_the_meaning_was_not_checked(attack_run, augment_run, format):
    for write in (attack_run, augment_run):
        assert "meaning was not checked" in report(write(check="none"), format)
        assert "not checked" not in report(write(), format)


def test_no_failure_is_called_verified_without_a_check(attack_run, outcomes):
    run = attack_run(outcomes[1:], check="none")
    assert "change the order of the words not checked" in report(run, "table")
    assert report(run, "html").count('<span class="verdict">not checked<') == 2


def test_a_users_paraphraser_is_not_asked_for_one_paraphrase_a_template(attack_run):
    run = attack_run(paraphraser="rules,mine.py:reword@0a1b2c3d4e5f")
    assert "3 kept of 14 asked for" in report(run, "table")


def test_runs_stored_without_steps_or_flips_report_as_before(attack_run, augment_run):
    runs = [attack_run(), augment_run()]
    expected = [advsup.report(runs, format) for format in FORMATS]
    for path in (path for run in runs for path in run.folder.glob("*.jsonl")):
        records = list(map(json.loads, path.read_text().splitlines()))
        for candidate in (one for record in records for one in record["paraphrases"]):
            assert "confidence" not in candidate
            del candidate["steps"], candidate["flipped"]
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert [advsup.report(runs, format) for format in FORMATS] == expected
    assert "Adversarial paraphrases, 3 of 3" in expected[0]
