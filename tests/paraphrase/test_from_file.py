from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.data.sst import load_sst
from advsup.paraphrase.loading import load_file

TOKENS = ("`` up '' is n't long -lrb- 90 min -rrb- .", "it 's not long , is it ?")


def paraphraser(*rows):
    lines = ["source\tparaphrase", *map("\t".join, rows)]
    Path("made.tsv").write_text("\n".join(lines), encoding="utf-8")
    return load_file(Path("made.tsv"))


def found(paraphraser, *texts):
    return [[one.text for one in group] for group in paraphraser.paraphrase(texts, [])]


def test_sources_match_whatever_their_case_spacing_and_escapes():
    assert found(paraphraser(TOKENS), "“Up” isn’t  long (90 min).", "Up is long.") == [
        ["it's not long, is it?"],
        [],
    ]


def test_a_tokenised_example_gets_tokenised_paraphrases():
    assert found(paraphraser(TOKENS), TOKENS[0]) == [[TOKENS[1]]]


def test_ordinary_text_is_left_as_written_and_empty_cells_are_dropped():
    rows = [("Run it.", "Run `it` ... now."), ("Run it.", " "), ("run it .", "Do run it.")]
    assert found(paraphraser(*rows), "Run it.") == [["Run `it` ... now.", "Do run it."]]


def test_unmatched_rows_are_counted():
    made = paraphraser(("Good.", "Fine."), ("Bad.", "Poor."), ("Bad.", "Weak."))
    assert made.unmatched_rows(["good ."]) == 2


def test_the_name_tells_files_with_other_rows_apart():
    assert paraphraser(("a", "b")).name != paraphraser(("a", "c")).name


def test_a_missing_file_or_column_is_named(cases):
    with pytest.raises(AdvsupError, match="Cannot read nowhere.tsv"):
        load_file(Path("nowhere.tsv"))
    with pytest.raises(AdvsupError, match="no column named 'source'"):
        load_file(cases / "reviews.csv")


@pytest.mark.parametrize(("name", "split"), [("scpn", "test"), ("strap_bible", "dev")])
def test_published_paraphrases_match_sst(data_dir, name, split):
    made = load_file(data_dir / "peers" / f"{name}.sst2_{split}.tsv")
    assert made.unmatched_rows(one.text for one in load_sst(split, data_dir).examples) == 0
