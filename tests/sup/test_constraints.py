import pytest

from advsup.sup.constraints import is_acceptable, required_words
from advsup.syntax.tree import Tree


def leaves(text):
    return [
        Tree("." if word in ".?" else "", word=word, index=at)
        for at, word in enumerate(text.split())
    ]


def allows(source, output):
    """Whether decoding could write `output`, copying each word that the source has."""
    unused, written = leaves(source), []
    for word in output.split():
        same = next((leaf for leaf in unused if leaf.word == word), None)
        written.append(unused.pop(unused.index(same)) if same else Tree("", word=word))
    required = required_words(leaves(source))
    complete = not any(required[leaf.index] for leaf in unused)
    return complete and is_acceptable(leaves(source), written)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("how do i fix a tap ?", "how can i fix a tap ?"),
        ("how do i fix a tap ?", "can you tell me how to fix a tap ?"),
        ("what is the best way to fix a tap ?", "how can i best fix a tap ?"),
        ("why do taps drip ?", "what is the reason that taps drip ?"),
        ("can taps freeze ?", "is it possible for taps to freeze ?"),
        ("the board approved the plan .", "the plan was approved by the board ."),
        ("we sent ann a card .", "we sent a card to ann ."),
    ],
)
def test_a_frame_licenses_its_words(source, output):
    assert allows(source, output)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("how do i fix a tap ?", "why do i fix a tap ?"),
        ("how do i fix a tap ?", "do i fix a tap ?"),
        ("how do i fix a tap ?", "how can we fix a tap ?"),
        ("how do i fix a tap ?", "what is the best way to fix a tap ?"),
        ("what is the best way to fix a tap ?", "how can i fix a tap ?"),
        ("how should i fix a tap ?", "how can i fix a tap ?"),
        ("why do taps not drip ?", "what is the reason that taps drip ?"),
        ("can taps freeze ?", "do taps freeze ?"),
        ("are taps cheap ?", "taps are cheap ?"),
        ("who fixed the tap ?", "what fixed the tap ?"),
        ("when did taps freeze ?", "in what place did taps freeze ?"),
        ("we can walk to town .", "we walk to town ."),
        ("we walk to town .", "we walk in town ."),
        ("we walk to town .", "we can walk to town ."),
        ("we sat by the fire .", "we sat the fire ."),
    ],
)
def test_no_word_that_matters_comes_or_goes_outside_a_frame(source, output):
    assert not allows(source, output)
