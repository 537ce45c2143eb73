import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from advsup.data.references import load_pairs
from advsup.runs.evaluation import ScoredPair, corpus_bleu, evaluation_metrics, scoring_tokens
from advsup.text.detokenise import detokenise

PIECES = ["he", "do n't", "it 's", "gon na", "got ta", "mr . lee", "( so )", "$ 5", "a , b", "3.5"]


@given(st.lists(st.sampled_from(PIECES), min_size=1), st.sampled_from([".", "?", ". . ."]))
def test_ordinary_spelling_is_scored_as_the_tokens_that_it_came_from(pieces, stop):
    tokens = " ".join([*pieces, stop])
    assert scoring_tokens(detokenise(tokens).capitalize()) == scoring_tokens(tokens) == tokens


@pytest.mark.parametrize(("name", "stem"), [("paranmt", "paranmt"), ("quora", "qqp_pos")])
def test_bleu_of_the_named_sets_is_that_of_their_published_tokens(data_dir, name, stem):
    lines = (data_dir / f"paraphrase/{stem}.dev.tsv").read_text(encoding="utf-8").splitlines()
    sources, references = zip(*(line.split("\t") for line in lines[1:]), strict=True)
    published = sacrebleu.corpus_bleu(sources, [references], tokenize="none", force=True).score
    pairs = load_pairs(name, "dev", data_dir).pairs
    ours = corpus_bleu([one.source for one in pairs], [one.reference for one in pairs])
    assert ours == pytest.approx(published, abs=0.05)


def test_metrics_match_values_worked_out_by_hand():
    scored = [
        ScoredPair(0, "a b c d e", "a b c d x", "T", "A b c d e", "T", False, 0.5),
        ScoredPair(1, "p q r s", "p q r s", "T", "p q r s", "U", True, 1.0),
    ]
    found = {key: one["value"] for key, one in evaluation_metrics(scored, 0.3).items()}
    bleu_ref = 100 * (8 / 9 * 6 / 7 * 4 / 5 * 2 / 3) ** 0.25
    expected = {"esm": 50, "copies": 100, "declined": 50, "bleu_ori": 100, "s_bert": 0.75}
    expected |= {"bleu_ref": bleu_ref, "i_bleu": bleu_ref - 30}
    assert found == pytest.approx(expected, abs=0.005)
