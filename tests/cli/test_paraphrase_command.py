import json

import pytest

import advsup

WAITED = "We waited an hour despite our booking."
FRONTED = "Despite our booking, we waited an hour."
RULES = ("paraphrase", "--paraphraser", "rules")


@pytest.mark.parametrize(
    "template", ["(ROOT (S (PP) (,) (NP) (VP) (.)))", "(S(PP)(,)(NP)(VP)(.))", "PP , NP VP ."]
)
def test_json_has_the_documented_form(command, template):
    status, out, err = command(*RULES, WAITED, "--template", template, "--json")
    found = {"text": FRONTED, "template": "(ROOT (S (PP) (,) (NP) (VP) (.)))", "bleu": 0.6198}
    [step] = json.loads(out)["paraphrases"][0]["steps"]
    assert step["paraphraser"] == "rules" and step["spans"][0]["replacement"] == FRONTED
    expected = {"text": WAITED, "paraphrases": [found | {"steps": [step]}]}
    assert (status, json.loads(out), err) == (0, expected, "")


def test_each_line_of_standard_input_gets_a_line_of_json(command):
    stdin = f"\ufeff{WAITED}\r\n\n".encode() + b"The caf\xe9 is cold.\n"
    status, out, err = command(*RULES, "--json", stdin=stdin)
    lines = list(map(json.loads, out.splitlines()))
    assert (status, lines[0]["text"]) == (0, WAITED)
    assert [bool(line["paraphrases"]) for line in lines] == [True, False, False]
    assert "text 2: the text has no words" in err
    assert "text 3: the text is not valid Unicode" in err


def test_a_shortfall_is_shown_and_the_source_is_never_the_answer(command):
    templates = ["--template", "PP , NP VP .", "--template", "SBAR , NP VP ."]
    _, out, err = command(*RULES, WAITED, "Superb\x1b[2J.", *templates)
    assert [line.split("  ")[-1] for line in out.splitlines()] == [
        WAITED,
        FRONTED,
        r"Superb\x1b[2J.",
    ]
    assert "1 of 2 templates" in err
    assert "No paraphrase for text 2" in err


def test_the_default_is_sup(command):
    assert FRONTED in command("paraphrase", WAITED).out
    assert {one.paraphraser for one in advsup.paraphrase([WAITED])[0]} == {"sup"}


@pytest.mark.parametrize("texts", [WAITED, [WAITED, None]])
def test_the_function_takes_only_a_list_of_strings(texts):
    with pytest.raises(advsup.AdvsupError, match="list of strings"):
        advsup.paraphrase(texts)
