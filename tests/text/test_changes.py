import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.text.changes import mark_changes


def changed(pieces):
    return [(kind, text) for text, kind in pieces if kind != "same"]


@pytest.mark.parametrize(
    ("source", "paraphrase", "in_source", "in_paraphrase"),
    [
        (
            "The whole cast shines at last.",
            "At last, the whole cast shines.",
            [("moved", "at last")],
            [("moved", "At last")],
        ),
        (
            "It drags, but it works.",
            "Although it drags, it works.",
            [("dropped", "but")],
            [("added", "Although")],
        ),
        ("A very fine film.", "A very very fine film.", [], [("added", "very")]),
        ("It’s fine, really.", "it's fine really", [], []),
    ],
)
def test_words_are_moved_added_or_dropped(source, paraphrase, in_source, in_paraphrase):
    assert [*map(changed, mark_changes(source, paraphrase))] == [in_source, in_paraphrase]


def test_a_long_text_has_only_its_changed_sentence_marked():
    filler = "The film is long. " * 250
    _, pieces = mark_changes(
        f"{filler}We all left early. {filler}", f"{filler}Early, we all left. {filler}"
    )
    assert changed(pieces) == [("moved", "Early")]


@given(st.text(), st.text())
def test_the_pieces_join_to_give_both_texts_back(source, paraphrase):
    joined = ["".join(piece.text for piece in one) for one in mark_changes(source, paraphrase)]
    assert joined == [source, paraphrase]


def test_a_long_text_is_marked_as_each_of_its_sentences_would_be():
    source = " ".join(f"Train {at} left station s{at} on day d{at}." for at in range(300))
    paraphrase = " ".join(f"On day d{at}, train {at} left station s{at}." for at in range(300))
    _, pieces = mark_changes(source, paraphrase)
    assert "".join(piece.text for piece in pieces) == paraphrase
    assert {piece.kind for piece in pieces} == {"same", "moved"}
    assert sum(len(piece.text.split()) for piece in pieces if piece.kind == "moved") <= 3 * 300
