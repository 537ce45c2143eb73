import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.layout import laid_out_like, single_spaced, splice
from advsup.text.protected import damage
from advsup.text.sentences import split_sentences
from advsup.text.tokens import split_words

WHOLE = [
    "{the film}",
    "{{ user.name }}",
    "${big}",
    "%s",
    "%(film)s",
    "%NAME%",
    "$city",
    "<PERSON>",
    "[MASK]",
    "[large](size)",
    '[a big one]{"entity": "size"}',
    "[the manual](https://example.org/a_(b))",
    "`git push`",
    "https://example.org/a?b=1&c=2",
    "example.org/a?b=1",
    "ann.lee@example.org",
    "@bus_line_9",
    "#awful",
    "&lt;3",
    ":-)",
    ":smile:",
]
GAPS = st.sampled_from([" ", " ", " ", "  ", "\t", "\n", "\r\n", "\n\n", "\xa0"])
WORDS = st.lists(st.sampled_from(["it", "is", "Dull", "fine.", "a,"]), min_size=1, max_size=12)


@st.composite
def laid_out(draw):
    return "".join(draw(GAPS) + word for word in draw(WORDS)) + draw(GAPS | st.just(""))


@pytest.mark.parametrize("span", WHOLE)
def test_a_span_is_one_token_and_may_move_but_not_go(span):
    source = f"We like {span} a lot"
    assert split_words(source) == ["We", "like", span, "a", "lot"]
    assert damage(source, f"A lot we like {span}") is None
    assert "was lost" in damage(source, "We like it a lot")


@pytest.mark.parametrize(
    ("source", "candidate", "reason"),
    [
        ("Good.\nBad.", "Fine. Bad.", "a line break"),
        ("Good.\r\nBad.", "Fine.\nBad.", "a line break"),
        ("Good.\n\nBad.", "Fine.\nBad.", "a line break"),
        ("Faults:\n- the fan rattles", "Faults:\nthe fan - rattles", "a line break"),
        ("Good.\tBad.", "Fine. Bad.", "a tab"),
        ("Good.  Bad.", "Fine. Bad.", "an extra space"),
        ("Play {the film}.", "Play {the movie}.", "slot"),
        ("Wake me at [time : five].", "Wake me at [hour : five].", "slot"),
        ("A <size>large</size> one.", "A <size>big</size> one.", "slot"),
        ("Fine &lt;3", "Good &lt; 3", "emoticon"),
        ("Bad http://example.org/x9", "Poor http://example.org/x9.", "joined to a link"),
        ("@ann it broke when it fell", "it broke @ann when it fell", "opening mention"),
        ("If so, ask Acme Inc.", "Ask Acme Inc if so.", "abbreviation"),
        ("If so, go at 5 p.m.", "Go at 5 p.m if so.", "abbreviation"),
        ("It is small, but I am glad.", "It is small, but i'm glad.", "'I' lost"),
        ("It's been fine.", "It is been fine.", "'is been'"),
        ("It's never been fine.", "It is never been fine.", "'is never been'"),
    ],
)
def test_names_the_damage(source, candidate, reason):
    assert reason in damage(source, candidate)


@pytest.mark.parametrize(
    ("source", "candidate"),
    [
        ("If so, see http://example.org/a.", "See http://example.org/a if so."),
        ("If so, call a rep.", "Call a rep if so."),
        ("i am glad", "i'm glad"),
        ("It fell 50% since I left.", "Since I left, it fell 50%."),
        ("<p>A good film.</p>", "<p>A fine film.</p>"),
    ],
)
def test_finds_none_in_a_sound_paraphrase(source, candidate):
    assert damage(source, candidate) is None


@given(st.text() | laid_out())
def test_no_change_gives_back_the_source(text):
    assert splice(text, []) == text
    assert damage(text, text) is None


@given(laid_out(), st.randoms(use_true_random=False))
def test_white_space_survives_any_order_of_the_words(text, random):
    words = text.split()
    new = " ".join(random.sample(words, len(words)))
    for made in splice(text, [(0, len(single_spaced(text)), new)]), laid_out_like(text, new):
        assert single_spaced(made) == new
        assert damage(text, made) is None


def test_another_tools_paraphrase_gets_the_sources_line_breaks():
    source = "Pros: it is light.\nCons: it is loud.\n"
    made = laid_out_like(source, "Pros: it is not heavy. Cons: it is noisy.")
    assert made == "Pros: it is not heavy.\nCons: it is noisy.\n"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Hello,\nThe fan rattles.\nRegards", ["Hello,", "The fan rattles.", "Regards"]),
        (
            "It was cold\nbecause the\nWaiter was slow.",
            ["It was cold because the Waiter was slow."],
        ),
        (
            "Faults:\r\n1. it leaks\r\n2) it hums\n- rust",
            ["Faults:", "it leaks", "it hums", "rust"],
        ),
        ("the bus was late\nthe driver was rude", ["the bus was late", "the driver was rude"]),
        ("A title\n\nand a text", ["A title", "and a text"]),
        ("RT @ann: the bus is late http://example.org #fail :(", ["the bus is late"]),
        ("@bob @ann is so #late #fail", ["@ann is so #late"]),
        ("Go to www.example.org", ["Go to www.example.org"]),
        ("I wrote to Acme Inc. They left.", ["I wrote to Acme Inc.", "They left."]),
        ("I called a rep. He left.", ["I called a rep.", "He left."]),
    ],
)
def test_lines_and_tags_bound_a_sentence(text, sentences):
    assert list(map(str, split_sentences(text))) == sentences
