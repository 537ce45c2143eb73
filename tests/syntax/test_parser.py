from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import advsup
from advsup.syntax.chart import best_splits, build_tree, span_labels
from advsup.syntax.parsers import load_parser
from advsup.syntax.scoring import score_parses
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree, read_tree
from advsup.syntax.treebank import read_treebank
from advsup.text.tokens import split_words

TREE = "(S (NP (DT The) (NN film)) (VP (VBZ tries) (S (VP (TO to) (VB work)))) (. .))"


def best_by_brute_force(gains, start, end):
    halves = (
        best_by_brute_force(gains, start, middle) + best_by_brute_force(gains, middle, end)
        for middle in range(start + 1, end)
    )
    return gains[start, end] + max(halves, default=0)


@pytest.mark.parametrize("seed", range(5))
def test_cky_finds_the_best_tree(seed):
    gains = np.random.default_rng(seed).random((1, 7, 7), dtype=np.float32)
    leaves = [Tree("X", word="x")] * 6
    tree = build_tree(leaves, best_splits(gains)[0], np.ones((7, 7), dtype=int), ["", "P"])
    total = sum(gains[0, start, end] for _, start, end in tree.spans())
    assert total == pytest.approx(best_by_brute_force(gains[0], 0, 6))


def test_a_tree_is_rebuilt_from_its_spans():
    tree = read_tree(TREE)
    spans = span_labels(tree)
    assert spans[3, 5] == "S+VP"
    labels = ["", *spans.values()]
    chosen = np.zeros((7, 7), dtype=int)
    for span in combinations(range(7), 2):
        chosen[span] = labels.index(spans.get(span, ""))
    splits = best_splits((chosen > 0).astype(np.float32)[None])[0]
    assert build_tree(tree.leaves(), splits, chosen, labels) == tree


def test_bracket_f1_ignores_punctuation():
    gold = read_tree("(S (NP (NN a)) (VP (VB b) (NP (NN c))) (. .))")
    parsed = read_tree("(S (NP (NN a)) (VP (VB b) (NN c) (. .)))")
    # Three brackets match, out of four and three.
    assert score_parses([gold], [parsed]) == {"bracket_f1": 85.71, "exact_templates": 0}


@pytest.mark.parametrize(
    ("text", "template"),
    [
        ("Despite its length, the film works.", "PP , NP VP ."),
        ("the acting is fine , but the script is a mess .", "S , CC S ."),
        ("A charming book for a rainy weekend.", "(NP(NP)(PP)(.))"),
    ],
)
def test_the_shipped_parser_finds_templates(text, template):
    [tree] = load_parser().parse([split_words(text)])
    assert Template.of(tree) == Template.read(template)


@settings(max_examples=20)
@given(st.lists(st.text(min_size=1).map(split_words).filter(bool), max_size=4))
def test_any_words_come_back_as_the_leaves(sentences):
    for words, tree in zip(sentences, load_parser().parse(sentences), strict=True):
        assert [(leaf.index, leaf.word) for leaf in tree.leaves()] == list(enumerate(words))
        assert tree.children


def test_a_tree_does_not_depend_on_its_batch(data_dir):
    gold = islice(read_treebank(data_dir / "treebanks" / "masc.dev.mrg"), 60)
    sentences, parser = [tree.words() for tree in gold], load_parser()
    assert parser.parse(sentences) == [parser.parse([words])[0] for words in sentences]


def test_the_shipped_parser_reaches_its_floor_on_masc(data_dir):
    gold = list(read_treebank(data_dir / "treebanks" / "masc.test.mrg"))
    parsed = load_parser().parse([tree.words() for tree in gold])
    assert score_parses(gold, parsed)["bracket_f1"] >= 84


def test_a_trained_parser_learns_its_treebank_and_loads(tmp_path):
    (tmp_path / "treebanks").mkdir()
    (tmp_path / "treebanks" / "tiny.mrg").write_text(f"{TREE}\n" * 10)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('train = ["tiny.mrg"]\nevaluate = ["tiny.mrg"]\nlayers = 1\nepochs = 40\n')
    scores = advsup.train("parser", out=tmp_path / "model", recipe=recipe, data_dir=tmp_path)
    assert scores == {"tiny.mrg": {"bracket_f1": 100, "exact_templates": 100}}
    gold = read_tree(TREE)
    assert load_parser(tmp_path / "model").parse([gold.words()]) == [gold]
