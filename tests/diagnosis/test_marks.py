import json
from pathlib import Path

import pytest

import advsup
from advsup.errors import AdvsupError

PAIR = {"source": "What is the new card today?", "paraphrase": "What is the new card this morning?"}
CAUSE = {"cause": '"today" -> "this morning"'}


def marks(*rows):
    Path("marks.jsonl").write_text(
        "".join(json.dumps(row | {"verdict": it}) + "\n" for row, it in rows)
    )
    return "marks.jsonl"


def broken(run):
    return [one.id for one in run.examples if one.verified_flips]


def refuse(pairs):
    return [False] * len(pairs)


@pytest.mark.parametrize("budget", [None, 10])
def test_a_failure_that_is_not_real_does_not_count(attack, flawed, budget):
    run = attack(flawed("card this morning"), budget=budget, verdicts=marks((PAIR, "not real")))
    assert broken(run) == [1, 12, 13]
    assert run.examples[0].flips[0].reason == "marked as not a real failure"


def test_a_cause_that_is_not_real_passes_the_gate_but_for_a_pair_that_is(attack, flawed):
    model = flawed("morning")
    assert attack(model, verdicts=marks((CAUSE, "not real")), fail_above=0).passed
    assert broken(attack(model, verdicts=marks((PAIR, "real"), (CAUSE, "not real")))) == [0]


def test_a_real_cause_vouches_only_for_that_change(attack, flawed):
    given = marks((CAUSE, "real"), ({"cause": '"old" -> "former"'}, "real"))
    assert broken(attack(flawed("new card this", "former"), check=refuse, verdicts=given)) == [
        0,
        12,
    ]


def test_the_later_mark_holds(attack, flawed):
    given = marks((PAIR, "not real"), (PAIR, "Real"))
    assert broken(attack(flawed("morning"), check=refuse, verdicts=given)) == [0]


def test_marks_overrule_a_replay_and_outlast_a_new_check(attack, flawed):
    model = flawed("card this morning")
    replay = f"file:{attack(model).folder}"
    run = advsup.attack(model, paraphraser=replay, verdicts=marks((PAIR, "not real")))
    assert run.metrics["verified_failure"]["count"] == 3
    assert advsup.check(run.folder, check="none").metrics["verified_failure"]["count"] == 3


def test_what_is_not_real_is_not_trained_on(rows):
    run = advsup.augment(
        dataset=rows,
        data_only=True,
        paraphraser=lambda texts: [
            [it.replace("today", to) for to in ("this morning", "now")] for it in texts
        ],
        check="none",
        threshold=0,
        verdicts=marks((CAUSE, "not real")),
    )
    assert run.summary["counts"]["augmented_rows"] == 24
    assert "morning" not in run.data.read_text()


def test_a_spreadsheet_of_marks_is_read(attack, flawed):
    text = f"Source;Paraphrase;Verdict\r\n{';'.join(PAIR.values())};Not real \r\nUnread;as yet;\r\n"
    Path("marks.csv").write_text(text, encoding="utf-16")
    assert broken(attack(flawed("card this morning"), verdicts="marks.csv")) == [1, 12, 13]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((PAIR, "maybe"), "row 1 has the verdict 'maybe'"),
        (({"source": "a"}, "real"), "what it judges"),
    ],
)
def test_a_bad_mark_is_refused(attack, flawed, row, message):
    with pytest.raises(AdvsupError, match=message):
        attack(flawed(), verdicts=marks(row))
