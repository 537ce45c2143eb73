import pytest

from advsup.data.loading import load_split
from advsup.text.language import why_not_english
from advsup.text.sentences import usable_sentences


@pytest.mark.parametrize(
    "text",
    [
        "Le film est terrible car le pain est sale.",
        "Le service est excellent et le personnel est aimable.",
        "La comida fue horrible y el servicio fue lento.",
        "Das Essen war kalt.",
        "A entrega foi muito rápida.",
        "Il film è terribile.",
        "@ann Ik wil mijn geld terug https://example.org/the/and/of",
        "Фильм ужасный.",
        "这部电影非常好看。",
    ],
)
def test_finds_a_short_foreign_text(text):
    assert why_not_english(text) == "the text is not in English"


@pytest.mark.parametrize(
    "text", ["Superb.", "Too bad.", "list california nevada airports", "@ann lmao", "😍", "", "42"]
)
def test_takes_a_doubtful_text_for_english(text):
    assert why_not_english(text) is None


def test_a_foreign_sentence_in_an_english_text_is_left_out():
    text = "The film is awful and it drags. Le film est terrible car le pain est sale."
    assert list(map(str, usable_sentences(text))) == ["The film is awful and it drags."]
    assert len(usable_sentences(text, english=False)) == 2


@pytest.mark.parametrize("name", ["atis.test", "banking77.test", "cr.test", "tweet_emotion.dev"])
def test_skips_no_row_of_english_data(data_dir, name):
    rows = load_split(data_dir / "classification" / f"{name}.tsv").examples
    assert [row.text for row in rows if why_not_english(row.text)] == []
