"""The shipped SUP, as a user meets it."""

import csv
from collections import Counter
from pathlib import Path

import pytest

import advsup
from advsup.data.loading import load_split
from advsup.sup.function_words import FUNCTION_WORDS
from advsup.text.tokens import plain_words

with (Path(__file__).parents[1] / "cases" / "paraphrases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))


def texts_of(found):
    return [paraphrase.text for paraphrase in found]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_it_finds_the_good_answer(case):
    [[found]] = advsup.paraphrase([case["source"]], template=case["template"])
    assert (found.text, found.paraphraser) == (case["one_good_answer"], "sup")


def test_it_declines_a_template_that_does_not_fit():
    assert advsup.paraphrase(["The soup was cold."], template="SBAR , NP VP .") == [[]]


def test_an_unknown_word_is_carried_over():
    [found] = advsup.paraphrase(["The zorblaxian finale was wonderful."])
    assert found
    assert all("zorblaxian finale" in text for text in texts_of(found))


def test_outputs_hold_the_sources_content_words_and_are_no_copies():
    texts = [example.text for example in load_split("demo").examples]
    made = advsup.paraphrase(texts)
    assert sum(map(bool, made)) > 55
    for text, found in zip(texts, made, strict=True):
        for paraphrase in texts_of(found):
            before, after = plain_words(text), plain_words(paraphrase)
            changed = (Counter(before) - Counter(after)) + (Counter(after) - Counter(before))
            assert before != after
            assert set(changed) <= {*FUNCTION_WORDS, "who", "which"}


def test_a_paraphrase_does_not_depend_on_its_batch():
    texts = [example.text for example in load_split("demo").examples[:12]]
    assert advsup.paraphrase(texts) == [advsup.paraphrase([text])[0] for text in texts]


def test_rule_output_is_labelled_as_such():
    [[found]] = advsup.paraphrase(
        [CASES[0]["source"]], template="SBAR , NP VP .", paraphraser="rules"
    )
    assert found.paraphraser == "rules"


def test_it_insists_only_when_asked():
    [[found]] = advsup.paraphrase(["The soup was cold."], template="CC NP VP .", insist=True)
    assert found.text in {"And the soup was cold.", "But the soup was cold."}
    assert advsup.paraphrase(["The soup was cold."], template="CC NP VP .") == [[]]


def test_it_rewrites_a_question():
    question, template = "How can I reset my password?", "(SBARQ(WHNP)(SQ)(.))"
    [[found]] = advsup.paraphrase([question], template=template)
    assert found.text == "What can I do to reset my password?"


def test_it_meets_the_floors_on_paranmt_dev(data_dir):
    run = advsup.evaluate("paranmt", split="dev", limit=200, data_dir=data_dir)
    scores = {name: metric["value"] for name, metric in run.metrics.items()}
    assert scores["esm"] >= 60
    assert scores["copies"] <= 40
    assert scores["bleu_ref"] > 10.1
    assert scores["s_bert"] > 0.639
