import json

import pytest

import advsup


def causes(run):
    return [(it["cause"], it["flipped"], it["tried"]) for it in run.summary["causes"]]


def test_a_free_rewording_is_undone_to_the_edit_that_flips(attack, flawed):
    run = attack(flawed("latest"))
    assert causes(run) == [('"new" -> "latest"', 12, 12)]
    assert run.summary["causes"][0]["examples"] == list(range(0, 24, 2))
    [flip] = run.examples[0].verified_flips
    assert (flip.text, flip.smallest) == (
        "What is the latest card now?",
        "What is the latest card today?",
    )
    assert json.loads((run.folder / "failures.jsonl").open().readline())["cause"] == flip.cause


def test_an_edit_stays_if_the_check_rejects_the_text_without_it(attack, flawed):
    run = attack(flawed("latest"), check=lambda pairs: ["today" not in new for _, new in pairs])
    assert {one.smallest for it in run.examples for one in it.flips} == {None}


def test_a_cause_is_tried_on_texts_that_the_attack_did_not_change(attack, flawed):
    def reword(texts):
        return [[text.replace("today", "tonight")] * ("card" in text) for text in texts]

    run = attack(flawed("card tonight", "fare tonight"), paraphraser=reword)
    assert causes(run) == [('"today" -> "tonight"', 8, 24)]
    assert (
        run.metrics["verified_failure"]["count"] == len(run.summary["causes"][0]["examples"]) == 4
    )
    assert run.summary["counts"]["cause_queries"] == 20


def test_a_text_does_not_fit_where_the_check_rejects_the_change(attack, flawed):
    def reword(texts):
        return [[text.replace("today", "tonight")] * ("card" in text) for text in texts]

    run = attack(flawed("tonight"), paraphraser=reword, check=lambda it: ["?" in a for a, _ in it])
    assert causes(run) == [('"today" -> "tonight"', 12, 12)]


def test_several_words_that_become_one_are_one_cause(attack, flawed):
    def reword(texts):
        return [[text.replace("new", "usual").replace("old", "usual")] for text in texts]

    assert causes(attack(flawed("usual"), paraphraser=reword)) == [('adds "usual"', 24, 24)]


def test_an_added_opening_is_named_whole(attack, flawed):
    def reword(texts):
        return [[f"Can you tell me {text[0].lower()}{text[1:]}"] for text in texts]

    assert causes(attack(flawed("tell"), paraphraser=reword)) == [
        ('adds "Can you tell me"', 24, 24)
    ]


def test_the_largest_cause_is_first_and_the_report_opens_with_it(attack, flawed):
    run = attack(flawed("former card", "morning"))
    assert causes(run) == [('"today" -> "this morning"', 24, 24), ('"old" -> "former"', 2, 12)]
    text = " ".join(advsup.report(run).split())
    assert text.index("Rewording broke 24 of 24 texts") < text.index(
        "flips 24 of 24 texts that it fits"
    )
    assert (
        text.index("flips 2 of 12")
        < text.index(f"advsup report {run.folder}")
        < text.index("Coverage")
    )
    assert "morning" not in "".join(advsup.report(run, it) for it in ("markdown", "latex", "json"))


def test_the_report_says_what_a_threshold_would_catch(attack, flawed):
    text = " ".join(advsup.report(attack(flawed("latest card today?", "latest card now?"))).split())
    assert "under 0.6 1 of 1 (100%) 12 of 24 (50%)" in text
    assert "under 0.5" not in text and "ask 1 of 12 (8%)" in text


def test_a_replay_asks_about_nothing_new_and_says_so(attack, flawed):
    first, asked = attack(flawed("morning")), set()

    def model(texts):
        asked.update(texts)
        return flawed("morning")(texts)

    run = advsup.attack(model, paraphraser=f"file:{first.folder}")
    assert causes(run) == [('"today" -> "this morning"', None, None)]
    assert len(asked) == 48


def test_a_run_without_failures_shows_no_empty_table(attack, flawed):
    run = attack(flawed())
    text = advsup.report(run)
    assert run.summary["causes"] == [] and "broke none of 24 texts" in text
    assert not any(title in text for title in ("Failure by", "Failure per", "Valid,", "Labels"))


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        (lambda text: "movie" in text, "movie"),
        (lambda text: text.startswith(("Because", "When")), "move a clause or phrase to the front"),
    ],
)
def test_a_search_finds_a_planted_flaw(flaw, cause):
    rows = [
        (f"We {did} {link} the film was {how}.", label)
        for did, how, label in [("left", "dull", "bad"), ("stayed", "fun", "good")]
        for link in ("because", "when")
    ]

    def model(texts):
        return ["bad" if ("left" in text) != flaw(text) else "good" for text in texts]

    keep = "left,stayed"
    run = advsup.attack(model, rows, effort="quick", keep=keep)
    assert cause in run.summary["causes"][0]["cause"]


def test_a_notebook_shows_the_page_in_a_frame(attack, flawed):
    shown = attack(flawed("morning"))._repr_html_()
    assert shown.startswith("<iframe") and shown.count("<") == 2
    assert "Rewording broke 24 of 24" in shown
