import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.paraphrase.descriptions import describe_change
from advsup.paraphrase.steps import Step


def names(source, text, *steps):
    made = [Step("sup", name, (), "sentence") for name in steps]
    return {one.name for one in describe_change(source, text, made)}


@pytest.mark.parametrize(
    ("source", "text", "name"),
    [
        ("It is a dull film.", "It is an uninteresting film.", '"dull" -> "uninteresting"'),
        ("It is long, but it works.", "Although it is long, it works.", '"but" -> "Although"'),
        ("Where is it?", "Do you know where it is?", 'adds "Do you know"'),
        ("Please stop it.", "Stop it.", 'drops "Please"'),
        ("We left as it rained.", "As it rained, we left.", "change the order of the words"),
        ("We left.", "we left!", "change the punctuation or capitals"),
    ],
)
def test_a_change_is_put_in_words(source, text, name):
    assert name in names(source, text)


def test_a_template_is_put_in_words():
    found = names("We left in May.", "In May, we left.", "follow the template PP , NP VP .")
    assert "recast as prepositional phrase + noun phrase + verb phrase" in found


def test_a_function_word_among_others_is_no_description():
    assert 'adds "the"' not in names("We saw it.", "We saw the new film.")


@given(st.text(), st.text())
def test_any_pair_has_a_description(source, text):
    assert all(names(source, text)) and names(source, text)
