import json
import re
from dataclasses import replace

import pytest

import advsup
from advsup.paraphrase.candidate import Candidate
from advsup.reporting.terminal import print_run
from advsup.runs.records import Outcome


@pytest.fixture
def printed(capsys):
    """What a run prints, with each gap made one space."""

    def show(run):
        print_run(run)
        return re.sub(" +", " ", capsys.readouterr().out)

    return show


def test_an_attack_shows_its_rates_counts_templates_and_signature(attack_run, printed):
    run = attack_run()
    text = printed(run)
    for line in (
        "Acc (test split) 90.0 [59.6, 98.2] 9 of 10",
        "Accuracy (dev split) 87.5 [52.9, 97.8] 7 of 8",
        "Coverage 57.1 [25.1, 84.2] 4 of 7",
        "\nFailure 37.5 [13.7, 69.4] 3 of 8",
        "Verified Failure 25.0 [7.2, 59.1] 2 of 8",
        "1 skipped, 1 error",
        "3 kept of 14 asked for (11 short), and 1 with no template",
        "Valid, model-estimated",
        "The judge saw 3 ",
        "PP , NP VP . 2 12.5 [2.2, 47.1] 12.5",
        "no template 1 12.5 [2.2, 47.1] 0.0",
        run.summary["signature"],
    ):
        assert line in text


def test_changes_are_marked_without_colour_and_verified_failures_lead(attack_run, printed):
    text = printed(attack_run())
    assert "{+Although+} it is long" in text
    assert text.index("[~In the end~], the cast") < text.index("rejected: a negation is lost")


def test_a_rejected_failure_is_shown_however_many_are_verified(attack_run, outcomes, printed):
    many = [replace(outcomes[1], id=at) for at in range(1, 9)]
    text = printed(attack_run([outcomes[0], *many]))
    assert "4 of 9" in text
    assert text.count("[~In the end~]") == 1 + 3  # the first is its cause's example
    assert "rejected: a negation is lost" in text


def test_warnings_go_to_standard_error(attack_run, capsys):
    print_run(attack_run())
    out, err = capsys.readouterr()
    assert "Errors: 1" in err
    assert "Errors: 1" not in out


def test_markup_and_control_characters_stay_text(attack_run, capsys):
    text = "[bold]So[/red] :smile: \x1b[2J good\nnow"
    flip = Candidate(
        f"Well, {text}",
        bleu=0.8,
        prediction="[/b]",
        flipped=True,
        verified=False,
        reason="[link=x]why",
    )
    failed = Outcome(0, text, "[i]", "[i]", "failed", [flip])
    print_run(attack_run([failed], model="[/oops]\x1b[1m"))
    out = capsys.readouterr().out
    assert out.count(r"[bold]So[/red] :smile: \x1b[2J good\nnow") == 2
    assert all(part in out for part in ("[/b]", "[i]", "[link=x]why", "[/oops]"))
    assert "\x1b" not in out


def test_rates_with_no_denominator_are_undefined(attack_run, outcomes, printed):
    text = printed(attack_run([outcomes[7]], judge="none"))
    assert "Coverage undefined" in text
    assert "Valid," not in text
    assert "No paraphrase flipped the model" in text


def test_peoples_ratings_take_the_judges_place(attack_run, add_ratings, printed):
    run = attack_run()
    add_ratings(run, "quality")
    text = printed(run)
    assert "model-estimated" in text
    assert "2 65.0 [43.3, 81.9] 13 of 20" in text

    add_ratings(run, "label")
    text = printed(run)
    assert "model-estimated" not in text
    assert "Valid, rated by people" in text
    assert "Verified failures 85.0" in text
    assert "3 raters, 20 items. Agreement: Fleiss' kappa 0.61" in text


def test_an_augment_run_shows_before_after_change_and_held_out(augment_run, printed):
    text = printed(augment_run())
    assert "\nFailure 37.5 ±0.4 25.0 ±0.4" in text
    assert "over 3 seeds" in text
    assert "\nFailure 12.0 7.5 -4.5 [-5.75, -3.25] <0.001" in text
    assert "2,210 examples (dev+test)" in text
    assert "templates 11-20 50.0 20.0 [3.6, 62.5] undefined" in text
    assert "PP , NP VP . 12.5 0.0 12.5 0.0" in text


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "json", "html"])
def test_any_figure_of_an_augment_run_may_be_null(augment_run, format):
    run = augment_run(runs=1)
    summary, nothing = run.summary, dict.fromkeys(["value", "low", "high"])
    before, after = summary["metrics"].values()
    before |= dict.fromkeys(before)
    after |= {key: one | nothing | {"spread": None} for key, one in after.items()}
    summary["change"]["failure"] |= dict.fromkeys(["before", "after", "difference", "p_value"])
    summary["change"]["verified_failure"]["difference"] = nothing
    summary["templates"]["after"] = []
    (run.folder / "summary.json").write_text(json.dumps(summary))
    text = advsup.report(run.folder, format)
    assert ("null" if format == "json" else "undefined") in text
    assert not re.search(r"\b(None|nan)\b", text)


def test_only_signatures_are_wider_than_80_columns(attack_run, augment_run, outcomes):
    outcomes[1].text = f"The key is {'x' * 300}."
    runs = [
        attack_run(outcomes, paraphraser=f"file:{'long' * 30}.tsv", judge="none"),
        augment_run(held_out=f"{'wide' * 30}.tsv"),
    ]
    text = advsup.report(runs)
    assert all(line.startswith("Signature") for line in text.splitlines() if len(line) > 80)
    assert "…" not in text
