import runpy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.errors import AdvsupError
from advsup.paraphrase.phrases import TABLE, PhraseParaphraser
from advsup.training.natural.phrases import distil
from advsup.training.natural.wordings import Wording, read_wordings, write_wordings

ENTRIES = [
    ("dull", "uninspired", 0.8),
    ("dull", "boring", 0.9),
    ("show me", "I'd like to see", 0.7),
    ("like it", "enjoy it", 0.7),
    ("awful", "bad", 0.7),
    ("does", "performs", 0.7),
]


@pytest.fixture
def offered():
    Path("table.tsv").write_text("".join("\t".join(map(str, one)) + "\n" for one in ENTRIES))
    paraphraser = PhraseParaphraser(Path("table.tsv").absolute())
    return lambda text: paraphraser.every_paraphrase([text], [])[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A dull film.", ["A boring film.", "An uninspired film."]),
        ("It is an  awful film.\nGo.", ["It is a  bad film.\nGo."]),
        ("Awful.", ["Bad."]),
        ("IT IS AWFUL", ["IT IS BAD"]),
        ("show me the flights", ["i'd like to see the flights"]),
        ("We saw Awful Truth.", []),
        ("Awful Truth is on.", []),
        ('It is called "the awful truth".', []),
        ("It is #awful, see {awful} and awful-looking", []),
        ("it does n't work", []),
    ],
)
def test_an_entry_is_fitted_to_its_place(offered, text, expected):
    assert [one.text for one in offered(text)] == expected


def test_a_step_leaves_out_the_words_that_only_give_its_context(offered):
    [found] = offered("We like it here.")
    assert (found.text, found.steps[0].name) == ("We enjoy it here.", "like -> enjoy")


@given(
    st.lists(
        st.sampled_from("a An dull Awful show me like it . , \n ' é 😍".split(" ")), max_size=9
    )
)
def test_the_steps_lead_to_the_text(offered, follow_steps, words):
    for one in offered(text := " ".join(words)):
        assert follow_steps(text, one.steps).split() == one.text.split() != text.split()


def wording(text, old, new, grade):
    return Wording(
        "corpus/own.txt", 0, text, text.index(old), text.index(old) + len(old), new, grade
    )


def test_an_entry_that_fails_elsewhere_keeps_only_the_contexts_where_it_held():
    table = distil(
        [
            wording("It is an awful film.", "an awful", "a terrible", "written"),
            wording("What an awful day.", "awful", "terrible", "good"),
            wording("We like it.", "like", "enjoy", "written"),
            wording("We like it.", "like", "enjoy", "good"),
            wording("It is like a dream.", "like", "enjoy", "bad"),
        ]
    )
    assert set(table) == {("awful", "terrible"), ("we like", "we enjoy"), ("like it", "enjoy it")}


def test_wordings_are_stored_without_their_texts(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "own.txt").write_text("We like it.")
    written = [wording("We like it.", "like", *one) for one in [("love", "good"), ("é", "bad")]]
    write_wordings(path := Path("wordings.jsonl"), written)
    assert "like" not in path.read_text() and list(read_wordings(path, tmp_path)) == written
    path.write_text(path.read_text().replace(",0,", ",1,"))
    with pytest.raises(AdvsupError, match="line 1 was made for another text"):
        list(read_wordings(path, tmp_path))


def test_the_shipped_table_is_what_its_recipe_makes(data_dir):
    recipe = runpy.run_path(Path(__file__).parents[2] / "recipes" / "distil_phrases.py")
    assert recipe["table_text"]().splitlines() == TABLE.read_text(encoding="utf-8").splitlines()


def test_an_unread_entry_serves_only_a_sentence_that_has_no_other(tmp_path):
    table = distil(
        [
            wording("What a lunatic.", "lunatic", "maniac", "written"),
            wording("What an awful day.", "awful", "terrible", "good"),
        ]
    )
    assert table == {("awful", "terrible"): 0.9, ("lunatic", "maniac"): 0.73}
    path = tmp_path / "table.tsv"
    path.write_text("".join(f"{old}\t{new}\t{it}\n" for (old, new), it in table.items()))
    found = PhraseParaphraser(path).swaps(["He is a lunatic.", "He is an awful lunatic."])
    assert [[one.replacement for one in own] for own in found] == [["maniac"], ["terrible"]]
