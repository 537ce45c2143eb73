import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.errors import AdvsupError
from advsup.syntax.punctuation import tidy_punctuation
from advsup.syntax.template import Template, top_templates
from advsup.syntax.tree import Tree, read_tree
from advsup.syntax.treebank import join_hyphens, normalise, read_treebank

leaves = st.builds(
    lambda tag, word: Tree(tag, word=word),
    st.sampled_from(["NN", "VBZ", ",", "-LRB-"]),
    st.sampled_from(["film", "(", ")", "é", "a(b)", "n't", "😍", "$"]),
)
phrases = st.recursive(
    leaves,
    lambda parts: st.builds(
        Tree, st.sampled_from(["S", "NP", "VP"]), st.lists(parts, min_size=1, max_size=4).map(tuple)
    ),
).filter(lambda tree: tree.children)


@given(phrases)
def test_a_tree_reads_back_from_its_spelling(tree):
    assert read_tree(str(tree)) == tree.numbered()


@given(phrases)
def test_a_template_reads_back_from_each_spelling(tree):
    template = Template.of(tree)
    assert Template.read(str(template)) == Template.read(template.short()) == template


@pytest.mark.parametrize(
    "spelling", ["(ROOT (S (PP) (,) (NP) (VP) (.)))", "(S(PP)(,)(NP)(VP)(.))", "PP , NP VP ."]
)
def test_the_three_spellings_name_one_template(spelling):
    assert Template.read(spelling) == Template("S", ("PP", ",", "NP", "VP", "."))


@pytest.mark.parametrize("spelling", ["(S (NP", "", "(S)", "np vp", "(S (NP (DT)))", "(S (NP)) x"])
def test_a_malformed_template_shows_the_accepted_forms(spelling):
    with pytest.raises(AdvsupError, match=r"PP , NP VP \."):
        Template.read(spelling)


def test_top_templates_are_counted_and_ties_ignore_order():
    trees = [read_tree(f"(S ({label} (X x)))") for label in ["VP", "NP", "PP", "PP"]]
    expected = [(Template("S", ("PP",)), 2), (Template("S", ("NP",)), 1)]
    assert top_templates(trees, 2) == top_templates(reversed(trees), 2) == expected


@pytest.mark.parametrize(
    ("published", "expected"),
    [
        (
            "( (S (NP-SBJ-1 (-NONE- *)) (VP (VB Go) (CODE <x>) (. .))))",
            "(S (VP (VB Go)) (. .))",
        ),
        ("(TOP (NP (NN Fun)) (. !))", "(NP (NN Fun) (. !))"),
        ("( (HEADING (NP (NNP Al) (POS RSQUOs))))", "(NP (NNP Al) (POS 's))"),
    ],
)
def test_treebanks_are_brought_to_one_convention(published, expected):
    assert str(normalise(read_tree(published))) == expected


def test_hyphenated_words_are_joined():
    tree = read_tree("(NP (DT a) (ADJP (RB well) (HYPH -) (VBN made)) (NN film))")
    assert str(join_hyphens(tree)) == "(NP (DT a) (JJ well-made) (NN film))"


def test_punctuation_gets_the_penn_tags():
    tree = read_tree('(S (X ") (S (VB a)) (X ") (, ;) (S (VB b)) (, ...))')
    assert Template.of(tidy_punctuation(tree)).short() == "S : S ."


def test_a_bracket_closes_in_the_phrase_where_it_opens():
    tree = read_tree("(S (VP (VB see) (NP (NN it) (X -LRB-) (NN again))) (X -RRB-) (. .))")
    assert str(tidy_punctuation(tree)) == (
        "(S (VP (VB see) (NP (NN it) (-LRB- -LRB-) (NN again) (-RRB- -RRB-))) (. .))"
    )


def test_a_broken_treebank_line_is_named(tmp_path):
    path = tmp_path / "trees.mrg"
    path.write_text("(S (NN a))\n(S (NN b)\n")
    with pytest.raises(AdvsupError, match="tree 2"):
        list(read_treebank(path))
