import csv
import gzip
import inspect
import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

import advsup
from advsup import AdvsupError
from advsup.evaluation import command as module
from advsup.evaluation.similarity import embed
from advsup.paraphrase.rules import RuleParaphraser
from advsup.runs.folder import Run

PAIRS = [
    ("the cast shines in the end .", "in the end , the cast shines ."),
    ("mr . lee is n't gon na sing . . .", "mr . lee will not sing ."),
    ("who wrote this song ?", "this song was written by whom ?"),
]


def table(name, rows, header=("source", "reference")):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def outputs(rows):
    return "file:" + table("outputs.csv", rows, ("source", "paraphrase"))


def values(run):
    return {name: metric["value"] for name, metric in run.metrics.items()}


@pytest.fixture
def pairs():
    return table("pairs.csv", PAIRS)


def test_the_copy_row_loses_nothing_to_the_change_of_spelling(pairs):
    run = advsup.evaluate(pairs, paraphraser="copy")
    found = values(run)
    assert (found["bleu_ori"], found["copies"], found["declined"]) == (100, 100, 0)
    assert found["i_bleu"] == pytest.approx(found["bleu_ref"] - 15, abs=0.01)
    assert Run.read(run.folder).examples[1].output == "mr. lee isn't gonna sing..."
    line = json.loads((run.folder / "examples.jsonl").read_text().splitlines()[0])
    assert line["template"] == "(ROOT (S (PP) (,) (NP) (VP) (.)))"
    assert (line["match"], line["copy"]) == (False, True)


def test_the_references_themselves_get_full_marks(pairs):
    found = values(advsup.evaluate(pairs, paraphraser=outputs(PAIRS)))
    assert [found[key] for key in ("esm", "bleu_ref", "s_bert", "copies")] == [100, 100, 1, 0]
    assert found["bleu_ori"] < 50


def test_a_source_with_no_output_is_scored_as_a_copy(pairs):
    rows = [PAIRS[0], (PAIRS[1][0], "..."), ("Not in the data.", "Unmatched.")]
    run = advsup.evaluate(pairs, paraphraser=outputs(rows))
    assert [one.declined for one in run.examples] == [False, True, True]
    assert run.examples[2].output == "who wrote this song?"
    assert (run.metrics["copies"]["count"], run.metrics["copies"]["total"]) == (2, 3)
    assert run.summary["counts"]["unmatched"] == 1


def test_a_repeated_source_takes_its_rows_in_turn_even_in_a_sample():
    rows = [("It rains.", "Rain falls."), ("It rains.", "It is raining.")]
    options = {"paraphraser": outputs(rows[::-1]), "limit": 1, "seed": 0}
    [scored] = advsup.evaluate(table("pairs.csv", rows), **options).examples
    assert (scored.id, scored.output) == (1, "Rain falls.")


def test_an_output_too_long_to_parse_is_a_miss(pairs):
    run = advsup.evaluate(pairs, paraphraser=outputs([(PAIRS[0][0], "the cast " * 400)]))
    assert (run.examples[0].output_template, run.examples[0].is_match) == (None, False)
    assert any("too long" in warning for warning in run.summary["warnings"])


def test_rules_follow_the_template_of_the_reference(pairs):
    run = advsup.evaluate(pairs, paraphraser="rules")
    assert run.examples[0].output == "in the end, the cast shines."
    assert run.examples[0].is_match
    assert run.summary["settings"]["card"]["variant"] == "rules"


@pytest.mark.parametrize("may_decline", [False, True])
def test_the_model_is_told_to_insist_unless_it_may_decline(pairs, monkeypatch, may_decline):
    def imitate(self, sources, exemplars, insist):
        new_words = [[replace(leaf, index=None) for leaf in tree.leaves()] for tree in exemplars]
        return new_words if insist else [None] * len(exemplars)

    monkeypatch.setattr(RuleParaphraser, "imitate", imitate)
    found = values(advsup.evaluate(pairs, paraphraser="rules", may_decline=may_decline))
    assert found["declined"] == 100 * may_decline
    assert (found["bleu_ref"] == 100) != may_decline


def test_an_interrupted_run_resumes_and_no_text_is_embedded_twice(pairs, monkeypatch):
    embedded, stops = [], [KeyboardInterrupt]

    def watched(texts):
        if embedded and stops:
            raise stops.pop()
        embedded.extend(texts)
        return embed(texts)

    monkeypatch.setattr(module, "_PAIRS_PER_CHUNK", 2)
    monkeypatch.setattr(module, "_vectors", {})
    monkeypatch.setattr(module, "embed", watched)
    with pytest.raises(KeyboardInterrupt):
        advsup.evaluate(pairs, paraphraser="copy")
    [folder] = Path("runs").iterdir()
    assert len((folder / "examples.jsonl").read_text().splitlines()) == 2
    resumed = advsup.evaluate(pairs, paraphraser="copy")
    assert resumed.folder == folder
    assert advsup.evaluate(pairs, paraphraser="copy").examples == resumed.examples
    assert len(embedded) == len(set(embedded)) == 6


def test_padding_does_not_change_an_embedding():
    [alone], [padded, _] = embed(["it rains ."]), embed(["it rains .", "a longer one " * 5])
    assert float(alone @ padded) == pytest.approx(1, abs=1e-5)


def test_a_named_set_has_its_splits_and_its_own_weight():
    Path("paraphrase").mkdir()
    with gzip.open("paraphrase/qqp_pos.dev.tsv.gz", "wt") as file:
        file.write('source\treference\n" why ?\twhat for ?\n')
    run = advsup.evaluate("quora", split="dev", paraphraser="copy", data_dir=".")
    assert run.metrics["i_bleu"]["formula"] == "i-BLEU = BLEU-ref - 0.3 x BLEU-ori"
    with pytest.raises(AdvsupError, match=r"qqp_pos\.test\.tsv does not exist"):
        advsup.evaluate("quora", paraphraser="copy", data_dir=".")


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "no rows"),
        ([PAIRS[0], ("Fine.", "")], {}, "row 2: the reference .* no words"),
        ([("-lrb- -rrb-", "Go.")], {}, "row 1: the source .* no words"),
        ([("Go. " * 60, "Go.")], {}, "row 1: the source .* over the limit of 100"),
        (PAIRS, {"split": "dev"}, "has no splits"),
        (PAIRS, {"limit": 0}, "--limit is 0"),
        (PAIRS, {"dataset": "quora", "split": "train"}, "Choose dev or test"),
        (PAIRS, {"dataset": "qqp"}, "paranmt, quora, or"),
        (PAIRS, {"paraphraser": "copy,rules"}, "a run scores one"),
        (PAIRS, {"paraphraser": "file:outputs.csv"}, "no paraphrase of any source"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(rows, options, message):
    outputs([("Not in the data.", "Unmatched.")])
    with pytest.raises(AdvsupError, match=message):
        advsup.evaluate(**{"dataset": table("pairs.csv", rows), "paraphraser": "copy"} | options)
    assert not Path("runs").exists()


def fronting(texts):
    first = "in the end, the cast shines."
    return [[first, "the cast is good."] if "cast" in text else [] for text in texts]


@pytest.mark.parametrize("paraphraser", [fronting, "mine.py:fronting"])
def test_a_users_function_is_scored_on_its_first_paraphrase(pairs, paraphraser):
    Path("mine.py").write_text(inspect.getsource(fronting))
    run = advsup.evaluate(pairs, paraphraser=paraphraser)
    assert [one.declined for one in run.examples] == [False, True, True]
    assert run.examples[0].is_match and run.examples[0].s_bert == 1
    assert "fronting" in advsup.report(run, "markdown")


def test_a_source_that_a_users_function_raises_on_is_declined(pairs, capsys):
    def fussy(texts):
        return 1 / 0 if any("song" in text for text in texts) else [["It is."]] * len(texts)

    run = advsup.evaluate(pairs, paraphraser=fussy)
    assert [one.declined for one in run.examples] == [False, False, True]
    assert "fussy raised ZeroDivisionError" in capsys.readouterr().err


def test_a_run_with_another_function_of_the_same_name_starts_afresh(pairs, monkeypatch):
    monkeypatch.setattr(module, "_PAIRS_PER_CHUNK", 2)
    replies = Mock(side_effect=[[["Old."]] * 2, KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt):
        advsup.evaluate(pairs, paraphraser=lambda texts: replies())
    run = advsup.evaluate(pairs, paraphraser=lambda texts: [["New."]] * len(texts))
    assert [one.output for one in run.examples] == ["New."] * 3
