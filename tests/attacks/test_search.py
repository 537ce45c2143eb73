import json
import math
from types import SimpleNamespace

import pytest

import advsup
from advsup.attacks.goal import AnotherLabel
from advsup.attacks.judging import judge_failures
from advsup.attacks.search.attack import Search
from advsup.attacks.search.plans import move_edit
from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import sentence_bleu
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.inner_clauses import inner_clauses
from advsup.paraphrase.lexical import Edit, apply_edits
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.protocol import MOST_OFFERED, Paraphraser
from advsup.paraphrase.steps import Step, changed_span
from advsup.retraining.added_rows import paraphrase_rows
from advsup.retraining.methods import METHODS
from advsup.runs.breakdown import breakdown
from advsup.runs.metrics import attack_counts, attack_metrics
from advsup.runs.records import Outcome
from advsup.syntax.rules import every_rewrite
from advsup.syntax.tree import read_tree
from advsup.validity.protocol import Verdict
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Answer, Victim

SOURCE = " ".join(f"w{at}" for at in range(16))


class Turning(Paraphraser):
    """A rewrite moves the first word to the end."""

    name, follows_templates = "turning", True

    def paraphrase(self, texts, templates):
        return [[self.turned(text)] for text in texts]

    def turned(self, text):
        new = " ".join([*text.split()[1:], text.split()[0]])
        return Candidate.of(new, [Step("rules", "turn", (changed_span(text, new),), "sentence")])


class Swapping(Paraphraser):
    """Each word wN may become aN or bN."""

    name = "swapping"

    def paraphrase(self, texts, templates):
        return [
            [self.swapped(text, word, letter) for letter in "ab" for word in text.split()]
            for text in texts
        ]

    def swapped(self, text, word, letter):
        edit = Edit(at := f"{text} ".index(f"{word} "), at + len(word), letter + word[1:], "toy")
        return Candidate.of(apply_edits(text, [edit]), [Step("lexical", word, (edit,))])


def toy_search(budget, check, threshold=0.0):
    settings = AttackSettings(budget=budget, threshold=threshold)
    return Search(settings, [Turning(), Swapping()], SimpleNamespace(check=check), [], True)


def offered_by_rules(text):
    return load_paraphrasers("rules")[0].every_paraphrase([text], [])[0]


def search(pull, budget=200, texts=(SOURCE,), scores=True, banned=(), threshold=0.0):
    """The model's logit is 1, less the pull of each word, and of "^word" for the first."""
    asked, checked = [], []

    def model(batch):
        asked.extend(batch)
        words = ([*text.split(), f"^{text.split()[0]}"] for text in batch)
        leads = [1 - sum(pull.get(word, 0) for word in one) for one in words]
        answers = [{"good": lead, "bad": 0.0, "odd": -9.0} for lead in leads]
        return answers if scores else [max(one, key=one.get) for one in answers]

    def check(pairs):
        checked.extend(pairs)
        return [Verdict(set(banned).isdisjoint(text.split())) for _, text in pairs]

    victim = Victim(load_classifier(model), ["good", "bad"])
    examples = [Example(at, text, "good") for at, text in enumerate(texts)]
    outcomes = toy_search(budget, check, threshold).run(examples, victim)
    return SimpleNamespace(outcomes=outcomes, first=outcomes[0], asked=asked, checked=checked)


def new_words(attempt):
    return set(attempt.text.split()) - set(SOURCE.split())


def test_scores_lead_to_the_one_combination_that_flips():
    done = search({"a3": 0.3, "b7": 0.3, "a9": 0.3, "b12": 0.3}, budget=100)
    assert new_words(done.first.verified_flips[0]) == {"a3", "b7", "a9", "b12"}
    assert done.first.queries < 80


def test_edits_go_on_top_of_a_rewrite_of_a_rewrite(follow_steps):
    flip = search({"^w1": 0.1, "^w2": 0.6, "a7": 0.6}).first.verified_flips[0]
    assert flip.text.startswith("w2 ") and new_words(flip) == {"a7"}
    assert flip.paraphraser == "rules+lexical"
    assert [step.name for step in flip.steps] == ["turn", "turn", "w7"]
    assert follow_steps(SOURCE, flip.steps) == flip.text


def test_labels_alone_find_a_failure_and_shrink_it():
    done = search({f"a{at}": 0.6 for at in range(8)}, scores=False)
    smallest, *larger = done.first.verified_flips
    assert len(new_words(smallest)) == 2 and smallest.text.split()[0][1:] == "0"
    assert larger == []  # the failure that it was shrunk from is not kept


def test_a_search_looks_past_a_failure_that_the_check_doubts():
    def model(texts):
        return ["bad" if {"a1", "a4"} & set(text.split()) else "good" for text in texts]

    def found(scores):
        def check(pairs):
            return [Verdict(True, None, scores["a1" in text]) for _, text in pairs]

        victim = Victim(load_classifier(model), ["good", "bad"])
        [outcome] = toy_search(60, check).run([Example(0, "w1 w2 w3 w4", "good")], victim)
        return [one.text for one in outcome.verified_flips]

    assert found({True: 0.7, False: 0.9}) == found({True: 0.7, False: 0.8}) == ["w1 w2 w3 a4"]
    assert found({True: 0.9, False: 1.0}) == ["a1 w2 w3 w4"]


def test_a_rejected_step_is_not_built_on():
    done = search({"a1": 0.9, "a3": 0.4, "a5": 0.4, "a7": 0.4}, banned={"a1"})
    assert new_words(done.first.verified_flips[0]) == {"a3", "a5", "a7"}
    assert {source for source, _ in done.checked} == {SOURCE}
    assert sum("a1" in text.split() for _, text in done.checked) == 2


def test_checks_are_capped():
    everything = {f"{letter}{at}": 2 for letter in "ab" for at in range(16)}
    done = search(everything, banned=everything)
    assert len(done.checked) == 20
    assert done.first.status == "failed" and not done.first.verified_flips


@pytest.mark.parametrize("scores", [True, False])
@pytest.mark.parametrize("budget", [1, 2, 7, 50, 200])
def test_the_budget_holds_and_every_query_is_counted_once(budget, scores):
    done = search({"a3": 0.01}, budget, scores=scores)
    assert len(set(done.asked)) == len(done.asked) == attack_counts(done.outcomes)["queries"]
    assert 0.9 * budget <= done.first.queries <= budget
    assert done.first.status == "survived" and len(done.first.paraphrases) <= 3
    assert Outcome.from_json(done.first.to_json()) == done.first


@pytest.mark.parametrize("scores", [True, False])
def test_an_example_does_not_depend_on_its_batch(scores):
    pull = {"a3": 0.6, "a4": 0.6, "b7": 0.6}
    together = search(pull, texts=["w1 w2 w3 w4 w5", SOURCE, SOURCE], scores=scores)
    alone = search(pull, scores=scores).first
    assert [one.paraphrases for one in together.outcomes[1:]] == [alone.paraphrases] * 2
    verified = [(one, flip) for one in together.outcomes for flip in one.verified_flips]
    asked_again = {one.text for pair in verified for one in pair}
    once = [text for text in together.asked if text not in asked_again]
    assert len(set(once)) == len(once)


def test_the_threshold_is_against_the_source():
    done = search({"a3": 0.1, "a9": 0.1}, threshold=0.8)
    assert len(done.asked) > 20
    assert min(sentence_bleu(SOURCE, text) for text in done.asked) >= 0.8


def test_a_fault_makes_an_error_of_its_example_only():
    done = search({"a3": math.nan}, texts=[SOURCE, "w1 w2"])
    assert [one.status for one in done.outcomes] == ["error", "survived"]
    assert "a3" in done.first.reason


def test_the_curve_follows_the_query_that_found_the_failure():
    outcomes = search({"a5": 2}, budget=30).outcomes
    assert outcomes[0].verified_flips[0].query == 7
    found = breakdown(outcomes, 30)
    curve = {row["queries"]: row["verified_failure"]["count"] for row in found["curve"]}
    assert curve == {1: 0, 2: 0, 5: 0, 10: 1, 20: 1, 30: 1}
    assert sum(row["paraphrases"] for row in found["kinds"]) == outcomes[0].queries
    assert [row["kind"] for row in found["kinds"] if row["failure"]["count"]] == ["lexical"]


def test_training_rows_are_the_nearest_misses_that_pass_the_check(tmp_path):
    def model(texts):
        pulls = (0.1 * ("a1" in text) + 0.2 * ("a2" in text) for text in texts)
        return [{"good": 0.9 - pull, "bad": 0.1 + pull} for pull in pulls]

    def rows(accepted):
        victim = Victim(load_classifier(model), ["good", "bad"])
        check = lambda pairs: [Verdict(accepted)] * len(pairs)  # noqa: E731
        examples = [Example(0, "w1 w2 w3 w4", "good")]
        file = tmp_path / f"{accepted}.jsonl"
        search, method = toy_search(60, check), METHODS["verified"]
        [row] = paraphrase_rows(search, victim, examples, method, frozenset(), file, None).made
        return row.paraphrases

    assert [one.text for one in rows(True)[:2]] == ["w1 a2 w3 w4", "a1 w2 w3 w4"]
    assert rows(False) == []


@pytest.mark.parametrize(
    ("scores", "expected"),
    [({"a": 0.8, "b": 0.2}, 1.386), ({"a": 0.8}, 1.386), ({"b": 0.8}, -1.386),
     ({"a": 3.0, "b": -1.0, "c": 1.0}, 2), (None, 0)],
)  # fmt: skip
def test_margins_of_any_kind_of_score(scores, expected):
    assert AnotherLabel("a").margin(Answer("a", scores)) == expected


@pytest.mark.parametrize(
    ("source", "old", "new", "rewrite", "expected"),
    [
        ("Movies bore me at night.", "Movies", "Films", "At night, movies bore me.",
         "At night, films bore me."),
        ("I know it is good.", "it is", "it's", "Good, I know it is.", None),
        ("Odd film.", "Odd", "Strange", "It is an odd film.", None),
        ("The film is long.", "film", "movie", "The filmmaker is long.", None),
    ],
)  # fmt: skip
def test_an_edit_follows_its_words_only_where_it_still_fits(source, old, new, rewrite, expected):
    edit = Edit(source.index(old), source.index(old) + len(old), new, "test")
    moved = move_edit(edit, source, rewrite)
    assert (moved and apply_edits(rewrite, [moved])) == expected


def test_a_clause_with_a_gap_is_left_alone():
    clause = "(S (NP (PRP we)) (VP (VBD saw) (NP (NN today))))"
    relative = read_tree(f"(NP (NP (NN film)) (SBAR (WHNP (WDT which)) {clause}))")
    reported = read_tree(f"(S (NP (PRP I)) (VP (VBP know) (SBAR (IN that) {clause})))")
    assert inner_clauses(relative) == []
    assert [(one.start, one.end) for one in inner_clauses(reported)] == [(3, 6)]


def test_an_inner_clause_is_rewritten_in_place():
    found = offered_by_rules("Critics say that we left because it was late.")
    assert "Critics say that because it was late, we left." in [o.text for o in found]


def position_model(texts):
    return [
        {"good": 0.9, "bad": 0.1} if text[0] != "I" else {"good": 0.2, "bad": 0.8} for text in texts
    ]


ROWS = [("We stayed if it was late.", "good"), ("It is dull.", "bad")]


def test_a_search_is_saved_and_reported_in_every_format():
    options = {"paraphraser": "rules,lexical", "judge": "none"}
    run = advsup.attack(position_model, ROWS, budget=12, **options)
    assert "|threshold:0.0|budget:12|" in run.summary["signature"]
    assert run.examples[0].verified_flips[0].kind == "syntactic"
    for name in ("table", "markdown", "latex", "html"):
        text = advsup.report([run.folder], format=name)
        assert "Failure by kind" in text and "Failure over the budget" in text
    [stored] = json.loads(advsup.report([run.folder], format="json"))["runs"]
    assert stored["curve"][-1]["verified_failure"] == run.metrics["verified_failure"]

    plain = advsup.attack(position_model, ROWS, **options)
    assert "|threshold:0.5|check:" in plain.summary["signature"] and "curve" not in plain.summary
    assert "budget is None" in advsup.report([run.folder, plain.folder], format="markdown")


@pytest.mark.parametrize("budget", [0, -1, 2.5, True])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(AdvsupError, match="--budget"):
        advsup.attack(position_model, ROWS, budget=budget)


def test_an_interrupted_search_resumes_to_the_same_result(monkeypatch):
    monkeypatch.setattr(Search, "rows_at_once", 1)
    rows, stops = [("We left because it was dull.", "good"), *ROWS], [True]

    def model(texts):
        if any(text.startswith("If it") for text in texts) and stops and stops.pop():
            raise KeyboardInterrupt
        return [max(one, key=one.get) for one in position_model(texts)]

    options = {"paraphraser": "rules,lexical", "budget": 12}
    with pytest.raises(KeyboardInterrupt):
        advsup.attack(model, rows, out="run", **options)
    resumed = advsup.attack(model, rows, out="run", **options)
    assert resumed.examples == advsup.attack(model, rows, **options).examples
    assert resumed.examples[1].verified_flips


def test_saved_failures_go_first_and_pass_no_filter():
    saved = advsup.attack(position_model, ROWS, paraphraser="rules", budget=12)
    again = advsup.attack(
        position_model, ROWS, paraphraser=f"rules,file:{saved.folder}", budget=12, threshold=1
    )
    flip = again.examples[0].verified_flips[0]
    assert (flip.text, flip.query) == (saved.examples[0].verified_flips[0].text, 1)


def test_the_judge_sees_verified_flips_beyond_the_sample_without_biasing_valid():
    flips = [Candidate(f"text {at}", flipped=True, verified=at < 50 or None) for at in range(1500)]
    outcome = Outcome(0, "source", "good", "good", "failed", flips, queries=1500)
    judge = SimpleNamespace(name="judge", label=lambda texts: ["good"] * len(texts))
    judge_failures([outcome], judge, 0)
    metrics = attack_metrics([outcome])
    assert (metrics["valid"]["total"], metrics["verified_valid"]["total"]) == (300, 50)


def test_a_long_text_offers_a_bounded_number_of_rewrites():
    text = "We left because it rained. " * (MOST_OFFERED + 50)
    rewrites = offered_by_rules(text)
    assert len(rewrites) == MOST_OFFERED
    assert rewrites[0].text.count("Because it rained, we left.") == MOST_OFFERED + 50


def test_the_search_offers_no_cleft():
    text, (rules,) = "Marlowe carries the play.", load_paraphrasers("rules")
    (tree,) = rules.parser.parse([text.replace(".", " .").split()])
    assert any(one.tree.words()[0].lower() == "it" for one in every_rewrite(tree))
    rewrites = offered_by_rules(text)
    assert not [one.text for one in rewrites if one.text.startswith("It ")]
