from hypothesis import given
from hypothesis import strategies as st

from advsup.validity.changes import changed_passages

FILLER = " ".join(f"Chapter {number} is about the sea." for number in range(300))
RUN_ON = " ".join(f"and then part {number} came" for number in range(200))
WORDS = 'the film was not good Ann it . . ! ? , ( ) " 😍 #fun @bo 1. - ... <br/> \n'.split(" ")
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=300)


def test_a_long_text_gives_only_the_sentences_that_changed():
    source = f"It is big. {FILLER} It is old. {FILLER}"
    candidate = f"It is large. {FILLER} It is aged. {FILLER}"
    expected = [("It is big.", "It is large."), ("It is old.", "It is aged.")]
    assert changed_passages(source, candidate) == expected


def test_a_few_sentences_are_read_together_so_that_they_may_change_places():
    pair = "My card is lost. Please send another.", "Please send another card. Mine is lost."
    assert changed_passages(*pair) == [pair]


def test_a_lost_sentence_is_read_beside_a_neighbour():
    [(old, new)] = changed_passages(f"{FILLER} It broke. {FILLER}", f"{FILLER} {FILLER}")
    assert "It broke." in old and new and old.replace("It broke.", "").strip() == new


def test_a_text_without_stops_gives_the_words_around_each_change():
    candidate = RUN_ON.replace("part 5 came", "part 5 left").replace("part 150 ", "no part 150 ")
    first, second = changed_passages(RUN_ON, candidate)
    assert "part 5 came" in first[0] and "part 5 left" in first[1] and "no part 150" in second[1]
    assert all(len(side.split()) < 40 for side in first + second)


@given(TEXTS, st.lists(st.tuples(st.integers(0, 299), st.integers(0, 3)), max_size=4))
def test_every_change_is_in_a_passage(words, edits):
    changed = list(words)
    for at, size in edits:
        changed[at : at + size] = ["NEW"]
    passages = changed_passages(" ".join(words), " ".join(changed))
    assert sum(new.count("NEW") for _, new in passages) == changed.count("NEW")
    lost = len(" ".join(words).split()) - len(" ".join(changed).split())
    assert sum(len(old.split()) - len(new.split()) for old, new in passages) == lost


@given(TEXTS, TEXTS)
def test_only_equal_texts_have_no_passage(source, candidate):
    source, candidate = " ".join(source), " ".join(candidate)
    assert (changed_passages(source, candidate) == []) == (source.split() == candidate.split())
