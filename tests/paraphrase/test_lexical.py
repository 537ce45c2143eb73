import random
from itertools import combinations

import pytest

from advsup.english.inflection import article_for, inflect
from advsup.english.thesaurus import entries
from advsup.paraphrase.lexical import Edit, LexicalParaphraser, apply_edits, compatible
from advsup.paraphrase.loading import load_paraphrasers
from advsup.syntax.parsers import load_parser
from advsup.syntax.word_edits.fit import CONDITIONS

MADE = [
    ("It is an awful story.", "It is a terrible story."),
    ("A dull story.", "An uninteresting story."),
    ("WHAT A DULL STORY!", "WHAT AN UNINTERESTING STORY!"),
    ("The  tales\nwere dull .", "The  stories\nwere dull ."),
    ("She has chosen a hotel.", "She has selected a hotel."),
    ("He is buying a house.", "He is purchasing a house."),
    ("It is the funniest book.", "It is the most amusing book."),
    ("We left because of the rain.", "We left due to the rain."),
    ("They finally made a decision.", "They finally decided."),
    ("She made the decision to leave.", "She decided to leave."),
    ("The sequel fails to surprise us.", "The sequel doesn't manage to surprise us."),
    ("You don't need to book.", "You don't have to book."),
    ("I can't stay.", "I cannot stay."),
    ("It’s late and we do not care.", "It’s late and we don’t care."),
    ("It's been a long day.", "It has been a long day."),
    ("The plot bored me.", "I was bored by the plot."),
    ("We were impressed by the hotel.", "The hotel impressed us."),
    ("She sent the shop a letter.", "She sent a letter to the shop."),
    ("I liked the film's ending.", "I liked the ending of the film."),
]
KEPT = [
    ("We saw a dull play about dull people.", "dull play about dull"),
    ('He called it "a dull film" twice.', "a dull film"),
    ('He said: "I left. It was dull. I slept."', "was dull"),
    ("We saw A Beautiful Mind on Friday.", "A Beautiful Mind"),
    ("It is no big deal.", "big deal"),
    ("We ate fast food.", "fast food"),
    ("He paid in small change.", "small change"),
    ("It is a children's book.", "children's"),
    ("The soup is pretty hot.", "hot"),
    ("They shot it on film.", "on film"),
    ("I know what it is.", "it is"),
    ("Isn't it late?", "Isn't it"),
    ("She showed up late.", "showed up"),
]


@pytest.fixture(scope="module")
def edits():
    texts = [text for text, _ in (*MADE, *KEPT)]
    return dict(zip(texts, LexicalParaphraser(load_parser()).edits(texts), strict=True))


@pytest.mark.parametrize(("text", "wanted"), MADE)
def test_makes(edits, text, wanted):
    assert wanted in [apply_edits(text, [edit]) for edit in edits[text]]


@pytest.mark.parametrize(("text", "kept"), KEPT)
def test_leaves_alone(edits, text, kept):
    assert [edit for edit in edits[text] if kept not in apply_edits(text, [edit])] == []


def test_compatible_edits_combine_in_any_order_with_the_right_articles():
    text = "It's a very funny film with an awful ending, a dull plot and a boring hero."
    (found,) = LexicalParaphraser(load_parser()).edits([text])
    generator = random.Random(0)
    for _ in range(200):
        chosen = []
        for edit in generator.sample(found, len(found)):
            chosen += [edit] * all(compatible(edit, other) for other in chosen)
        made = apply_edits(text, chosen)
        assert len(chosen) >= 5
        assert made == apply_edits(text, chosen[::-1])
        words = made.split()
        assert all(
            word == article_for(words[at + 1])
            for at, word in enumerate(words)
            if word in {"a", "an"}
        )


def test_overlapping_edits_are_refused():
    clashing = [Edit(0, 6, "An odd", "synonym"), Edit(2, 6, "weird", "synonym")]
    assert not compatible(*clashing)
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("A rare day.", clashing)


def test_offers_a_few_candidates_with_no_template():
    (paraphraser,) = load_paraphrasers("lexical")
    many, none, empty = paraphraser.paraphrase(["A funny film with a dull plot.", "Yes.", ""], [])
    assert (len(many), none, empty) == (5, [], [])
    assert {(one.template, one.paraphraser) for one in many} == {(None, "lexical")}
    assert all(one.text != other.text for one, other in combinations(many, 2))


def test_every_entry_is_usable():
    for entry in (one for group in entries().values() for one in group):
        assert entry.substitutes, entry
        assert entry.conditions.keys() <= CONDITIONS.keys(), entry
        # A head is matched as tokens ("do n't"), but a substitute is written out.
        assert not any(" n't" in one or " '" in one for one in entry.substitutes), entry
        if entry.word_class == "verb":
            assert all(inflect(one, "VBD") for one in entry.substitutes), entry


@pytest.mark.parametrize(
    "phrase", ["an hour", "a unique", "an unimportant", "a useful", "a one-off"]
)
def test_the_article_follows_the_sound(phrase):
    article, word = phrase.split()
    assert article_for(word) == article
