import csv
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsup.errors import AdvsupError
from advsup.neural import saving
from advsup.validity.check import ValidityCheck

PAIRS = Path(__file__).parent / "pairs.tsv"
KETTLE = "I returned the kettle because the lid would not close."
FRONTED = "Because the lid would not close, I returned the kettle."


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def verdict(source, candidate):
    return ValidityCheck().check([(source, candidate)])[0]


def test_rejects_the_sample_non_paraphrases_with_a_reason(cases):
    rows = read_table(cases / "not_paraphrases.tsv")
    verdicts = ValidityCheck().check([(row["source"], row["paraphrase"]) for row in rows])
    assert [row["why"] for row, one in zip(rows, verdicts, strict=True) if one.accepted] == []
    assert all(one.reason for one in verdicts)


def test_accepts_the_sample_paraphrases(cases):
    rows = read_table(cases / "paraphrases.tsv")
    verdicts = ValidityCheck().check([(row["source"], row["one_good_answer"]) for row in rows])
    assert [(one.accepted, one.reason) for one in verdicts] == [(True, None)] * len(rows)


def test_error_rates_on_the_report_half():
    rows = [row for row in read_table(PAIRS) if row["half"] == "report"]
    verdicts = ValidityCheck().check([(row["source"], row["candidate"]) for row in rows])
    accepted = {"good": [], "bad": []}
    for row, one in zip(rows, verdicts, strict=True):
        accepted[row["label"]].append(one.accepted)
    assert sum(accepted["bad"]) <= 0.18 * len(accepted["bad"])
    assert sum(accepted["good"]) >= 0.88 * len(accepted["good"])


def test_a_hash_of_the_source_decides_the_half():
    rows = read_table(PAIRS)
    assert len(rows) >= 300
    for row in rows:
        parity = hashlib.sha256(row["source"].encode()).digest()[0] % 2
        assert row["half"] == ("tune", "report")[parity]


@pytest.mark.parametrize(
    ("source", "candidate", "reason"),
    [
        (
            "Who sold the house?",
            "Who bought the house?",
            "meaning changed ('sold' became 'bought')",
        ),
        ("The door does not shut.", "The door does shut.", "meaning changed ('not' was lost)"),
        ("The door does shut.", "The door does not shut.", "meaning changed ('not' was added)"),
        ("It never rains and we swim.", "It rains and we never swim.", "'never' moved"),
        ("We paid for 3 nights.", "We paid for four nights.", "'3' became 'four'"),
        ("We flew to Lima.", "We flew to Quito.", "'lima' became 'quito'"),
        ("Most seats were empty.", "All seats were empty.", "'most' became 'all'"),
        ("The deal may collapse.", "The deal will collapse.", "'may' became 'will'"),
        ("We left because it rained.", "It rained because we left.", "meaning changed"),
        ("You broke the vase.", "I broke the vase.", "'you' became 'i'"),
        ("It is small but it is cosy.", "It is cosy but it is small.", "sides of 'but'"),
        ("Dogs chase cats.", "Cats chase dogs.", "meaning changed"),
        ("Dogs chase cats.", "Dogs are chased by cats.", "meaning changed"),
        ("It has a red roof and a blue door.", "It has a blue roof and a red door.", "moved"),
        ("flights from boston to denver", "flights to boston from denver", "meaning changed"),
        ("The acting was terrible.", "The acting was terirble.", "worse written"),
        ("We sat down and the show began.", "Sat we down and began the show the.", "worse written"),
        ("We left early.", "We left ancient.", "'early' became 'ancient'"),
        ("See https://example.com/a now.", "See https://example.com/b now.", "a link"),
        ("Great trip. 😍", "Great trip. 😡", "emoji"),
        ("We ate at 𐌰𐌱.", "We ate at 𐌲𐌳.", "cannot read"),
        ("The room was clean.", "The room was cle\u200ban.", "invisible"),
        ("The room was clean.", "", "no words"),
    ],
)
def test_names_the_fault(source, candidate, reason):
    found = verdict(source, candidate)
    assert not found.accepted
    assert reason in found.reason


@pytest.mark.parametrize(
    ("source", "candidate"),
    [
        ("The storm damaged the roof.", "The roof was damaged by the storm."),
        ("The film is very funny.", "The movie is very amusing."),
        ("We waited for 3 hours.", "We waited for three hours."),
        ("It's a warm and funny book.", "It's a funny and warm book."),
        ("The film's ending is weak.", "The ending of the film is weak."),
        ("The room was small. The bed was hard.", "The room was small, and the bed was hard."),
        ("I didn't stay (it was late).", "i did n't stay -lrb- it was late -rrb- ."),
        ("what flights leave denver on sunday", "list the sunday flights out of denver"),
        ("wheres my card", "Where is my card?"),
        ("I lost my card.  Can I get another? ", "i lost my card can i get a new one"),
        ("my trasnfer has not arrived yet", "My transfer still hasn't arrived."),
        ("Cancel my transfer", "Could you cancel my transfer?"),
        ("@user so tired of this rain #fedup", "@user really sick of this rain #fedup"),
        ("My card is lost. Please send a new one.", "Please send a new card, as I lost mine."),
        ("It took a decade to make.", "Making it took ten years."),
        (KETTLE.upper(), FRONTED.upper()),
        (KETTLE.lower(), FRONTED.lower()),
    ],
)
def test_accepts(source, candidate):
    found = verdict(source, candidate)
    assert (found.accepted, found.reason) == (True, None)
    assert 0.5 <= found.score <= 1


def test_only_changed_sentences_are_compared_however_long_the_text():
    filler = " ".join(f"Chapter {number} is about the sea." for number in range(300))
    source = f"{filler} {KETTLE} {filler}"
    good = f"{filler} {FRONTED} {filler}"
    assert verdict(source, good).accepted
    assert "meaning changed" in verdict(source, good.replace("would not", "would")).reason
    assert not verdict(source, f"{filler} {filler}").accepted


def test_one_bad_sentence_rejects_the_text():
    found = verdict(f"{KETTLE} The shop was kind.", f"{FRONTED} The shop was rude.")
    assert not found.accepted


def test_a_change_far_into_a_sentence_longer_than_the_window_is_seen():
    source = "the plot drags and " * 200
    assert verdict(f"{source} the end is dull.", f"{source} the end is boring.").accepted
    assert not verdict(f"{source} the end is dull.", f"{source} the end is superb.").accepted


@pytest.mark.parametrize(
    "new", ["qz" * 600, " ".join(["and it drags"] * 3000)], ids=["pieces", "words"]
)
def test_a_change_that_the_model_cannot_read_whole_is_rejected(new):
    assert "too long" in verdict("It is slow and it ends.", f"It is slow {new} it ends.").reason


@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
def test_a_damaged_adapter_is_named(file):
    folder = shutil.copytree(saving.SHIPPED / "check", Path("mine"))
    (folder / file).write_text('{"format": 1, "kind": "check"}')
    with pytest.raises(AdvsupError, match=f"{file} is missing or damaged"):
        ValidityCheck(folder).check([(KETTLE, FRONTED)])


def test_a_verdict_does_not_depend_on_its_batch():
    pairs = [(row["source"], row["candidate"]) for row in read_table(PAIRS)[:16]]
    together = [one.accepted for one in ValidityCheck().check(pairs)]
    assert together == [verdict(*pair).accepted for pair in pairs]


WORDS = "not but so if by of 's the it was film , . ? ( \" 3 half though 😍 Ann".split()
TEXTS = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join) | st.text(max_size=12)


@settings(max_examples=60)
@given(TEXTS, TEXTS)
def test_any_two_texts_get_a_verdict(source, candidate):
    found = verdict(source, candidate)
    assert found.accepted == (found.reason is None)


def test_nothing_heavy_loads_until_there_is_a_pair():
    code = (
        "import sys; from advsup.validity.check import ValidityCheck;"
        "assert ValidityCheck().check([]) == [];"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
