"""Whatever the paraphraser, what is not prose comes back as it was."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsup.attacks.search.plans import Base, Plan
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.lexical import apply_edits
from advsup.paraphrase.loading import load_file, load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
from advsup.paraphrase.rules import RuleParaphraser
from advsup.syntax.frequent import shipped_templates
from advsup.validity.check import ValidityCheck

FRENCH = "Le film est terrible car le pain est sale."
SPANS = ["{the film}", "[large](size)", "`a good film`", "%(film)s", "www.example.org/a", "#awful"]
GAPS = st.sampled_from([" "] * 6 + ["  ", "\t", "\n", "\r\n", "\n\n"])


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(load_paraphrasers("sup,rules,lexical"), shipped_templates(10), 0)


@pytest.fixture(scope="module")
def everything(pipeline):
    """The plain attack's paraphrases of a text, and each rewrite of a search with each edit."""

    def made(text):
        [offered], source = pipeline.every([text]), Base(Candidate(text))
        bases = [Base(one, source) for one in offered if one.steps[0].scope == "sentence"]
        steps = [one.steps[0] for one in offered if one.steps[0].scope != "sentence"]
        combined = (Plan(base).adding(step).candidate() for base in bases for step in steps)
        return {one.text for one in (*pipeline([text])[0], *offered, *combined) if one}

    return made


@pytest.mark.parametrize(
    ("text", "always", "never"),
    [
        ("It's a solid bike and it's been reliable.", "been", r"\bis been"),
        ("It's a good lamp and it's taken a beating.", "taken", r"\bis taken"),
        ("The desk is small, but I am happy with it.", "I", r"\bi\b"),
        ("The bus was late and I'm still waiting.", "I", r"\bi\b"),
        ("The plot bored me because it was slow.", r"\b(I|me)\b", r"\bi\b"),
        ("Pros: the seat is fine.\nCons: the bell is terrible.", r"\.\nCons", r"\n.*\n"),
        ("Hello,\nThe heater is awful because it hums.\nRegards", r"^Hello,\n.*\nRegards$", "  "),
        ("#fail The app didn't load when I opened www.x.org/a", "^#fail .*opened www", ", The"),
        ("@bus_line_9 the driver was rude when I asked for change", "^@bus_line_9 ", " @"),
        (
            "It was awful because we waited http://example.org/x9",
            " http://example.org/x9$",
            r"x9\.",
        ),
        ("I love this phone because it is fast &lt;3", " &lt;3$", "; 3"),
        ("I hate {the film} because it is awful.", "{the film}", "movie"),
        ("I need a [large](size) pizza because we are hungry.", r"\[large\]\(size\)", "big"),
        ("When the box arrived, it had no cables, screws, etc.", r"etc\.", r"\.\."),
        ("Because the invoice was wrong, I complained to Acme Inc.", r"Inc\..*\.$|Inc\.$", r"\.\."),
        ("When the bus is late, I love to read at Elm St.", r"St\.", r"\.\."),
        (f"The show is awful because it drags. {FRENCH}", FRENCH, "est awful"),
    ],
)
def test_no_paraphrase_is_damaged(everything, text, always, never):
    made = everything(text)
    assert made
    assert [one for one in made if not re.search(always, one) or re.search(never, one)] == []


@settings(max_examples=12)
@given(st.sampled_from(SPANS), st.lists(GAPS, min_size=10, max_size=10))
def test_spans_and_white_space_survive_every_paraphraser(everything, span, gaps):
    words = ["The", "show", "about", span, "was", "awful", "because", "we", "were", "late."]
    text = "".join(word + gap for word, gap in zip(words, gaps, strict=True))
    made = everything(text)
    assert made
    for one in made:
        assert one.count(span) == 1
        assert sorted(re.findall(r"\s\s+|[^\S ]", one)) == sorted(gap for gap in gaps if gap != " ")


def test_a_span_of_many_words_counts_as_one(everything):
    slot = "{the name of a film that we saw on the day before}"
    made = everything(f"We left {slot} early because it was made by them.")
    assert made
    assert all(slot in one for one in made)


def test_white_space_does_not_change_the_words(pipeline):
    text = "The soup was cold\nbecause the  waiter was\tslow."
    odd, plain = pipeline([text, " ".join(text.split())])
    assert odd
    assert [one.text.split() for one in odd] == [one.text.split() for one in plain]


def test_an_edits_offsets_count_single_spaces(pipeline):
    text = "  It is\n\nan awful  film."
    [edits] = pipeline.paraphrasers[2].edits([text])
    assert " ".join(text.split())[edits[0].start : edits[0].end] == "an awful"
    assert apply_edits(text, edits[:2]) == "  It is\n\na terrible  movie."


def test_a_text_may_break_off_after_any_word(pipeline):
    texts = [
        "where does delta fly to that american doesn't have any",
        "there is neither good nor bad , but it does not fail to be both smart and funny",
        "I was bored by the film's plot and it's never been a lot of fun because of them",
    ]
    cut = [" ".join(text.split()[:at]) for text in texts for at in range(1, len(text.split()))]
    edits = dict(zip(cut, pipeline.paraphrasers[2].edits(cut), strict=True))
    found = edits["where does delta fly to that american doesn't"]
    assert "does not" in [edit.replacement for edit in found]


def test_a_new_paraphraser_is_covered_too():
    written = ["Play {the movie}. Now.", "Put on {the film}. Now."]
    [found] = Pipeline(load_paraphrasers(lambda _: [written]), [], 0)(["Play {the film}.\nNow."])
    assert [one.text for one in found] == ["Put on {the film}.\nNow."]


def test_the_check_rejects_damage():
    pairs = [
        ("It is solid and it's been reliable.", "It is solid and is been reliable."),
        ("It is small.\nIt is awful.", "It is small. It is terrible."),
        ("Play {the film} now.", "Play {the movie} now."),
    ]
    verdicts = ValidityCheck().check(pairs)
    for verdict, reason in zip(verdicts, ["worse written", "line break", "slot"], strict=True):
        assert not verdict.accepted
        assert reason in verdict.reason


def test_only_english_paraphrasers_skip_a_foreign_text(pipeline, tmp_path):
    assert pipeline.why_unusable(FRENCH) == "the text is not in English"
    assert pipeline([FRENCH]) == [[]]
    (file := tmp_path / "own.tsv").write_text(f"source\tparaphrase\n{FRENCH}\tLe film est nul.\n")
    for paraphrasers in [load_file(file)], [load_file(file), *pipeline.paraphrasers]:
        [found] = Pipeline(paraphrasers, pipeline.templates, 0)([FRENCH])
        assert [one.text for one in found] == ["Le film est nul."]


def test_a_fault_on_one_text_costs_the_command_only_that_text(command, monkeypatch):
    rewrite = RuleParaphraser.rewrite

    def faulty(self, trees, templates):
        if any("cursed" in tree.words() for tree in trees):
            raise IndexError
        return rewrite(self, trees, templates)

    monkeypatch.setattr(RuleParaphraser, "rewrite", faulty)
    texts = ["It is cursed.", "We waited an hour despite our booking.", FRENCH]
    status, out, err = command("paraphrase", "--paraphraser", "rules", *texts)
    assert status == 0
    assert "Despite our booking, we waited an hour." in out
    assert "text 1: advsup raised IndexError" in err
    assert "text 3: the text is not in English" in err
