from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import advsup
from advsup.data.loading import load_split
from advsup.sup.vocabulary import FUNCTION_WORDS
from advsup.syntax.parsers import load_parser
from advsup.syntax.rules import RULES, every_rewrite, questions, rewrite
from advsup.syntax.tree import Tree
from advsup.text.tokens import plain_words, split_words

REWRITES = [
    (
        "Because the lid broke, I returned the kettle.",
        "I returned the kettle because the lid broke.",
    ),
    ("The hotel was quiet during the festival.", "During the festival, the hotel was quiet."),
    ("Although the film is long, it works.", "The film works, although it is long."),
    ("Although it drags, the film works.", "The film drags, but it works."),
    ("The story is ultimately hollow.", "Ultimately, the story is hollow."),
    ("The shop was shut, so we went home.", "Because the shop was shut, we went home."),
    ("The soup is warm but bland.", "Although the soup is warm, it is bland."),
    ("The songs start well, but they go nowhere.", "The songs start well but go nowhere."),
    ("The plot is so dull that we left.", "Because the plot is so dull, we left."),
    ("Offers plenty of laughs.", "It offers plenty of laughs."),
    ("It's a film that rewards patience.", "This film rewards patience."),
    ("The script is a mess.", "As for the script, it is a mess."),
    ("The film lacks a plot.", "What the film lacks is a plot."),
    ("I think the battery is faulty.", "The battery is faulty, I think."),
    ("We had a warm and friendly welcome.", "We had a friendly and warm welcome."),
    ("I loved the film's final scene.", "I loved the final scene of the film."),
]
# Each of these would change the meaning, or would not be English.
TRAPS = [
    ("I didn't go because it was cheap.", "Because it was cheap"),
    ("I wonder if the sequel is better.", "If the sequel"),
    ("Nobody came and stayed.", "they stayed"),
    ("It is hard to believe that it won.", "Hard to believe"),
    ("The director tries hard and fails.", "it fails"),
    ("We saw an odd and charming play.", "an charming"),
    ("It's really a mess.", "really's"),
    ('We watched "Sweet and Lowdown" twice.', "Lowdown and"),
    ("The film is not smart and funny.", "it is funny"),
    ("She put the book on the table.", "On the table"),
]


def rewrites_of(text):
    [found] = advsup.paraphrase([text], paraphraser="rules", top_k=100)
    return [paraphrase.text for paraphrase in found]


@pytest.mark.parametrize(("text", "expected"), REWRITES)
def test_a_rule_gives_its_rewrite(text, expected):
    assert expected in rewrites_of(text)


@pytest.mark.parametrize(("text", "wrong"), TRAPS)
def test_no_rule_falls_into_a_trap(text, wrong):
    assert [one for one in rewrites_of(text) if wrong in one] == []


RULE_NAMES = [
    *(rule.name for rule in RULES),
    *questions.ON_TREES,
    *questions.ON_QUESTIONS,
    *questions.LAST_ON_TREES,
]


def test_no_two_rules_share_a_name():
    assert [name for name, count in Counter(RULE_NAMES).items() if count > 1] == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The board approved the plan.", ("make passive",)),
        ("We had a warm and friendly welcome.", ("swap the two sides of and/or",)),
        ("The hotel was quiet during the festival.", ("move a clause or phrase to the front",)),
        (
            "The soup is warm but bland.",
            ("split into two clauses", "turn but/so into although/because"),
        ),
        ("Why is the sky blue?", ("turn 'why' into 'for what reason'",)),
        ("How do I learn Greek?", ("switch between 'do I' and 'can I'",)),
        ("What city has the most parks?", ("switch between 'what' and 'which' before a noun",)),
    ],
)
def test_a_rewrite_names_the_rules_that_made_it(text, names):
    [tree] = load_parser().parse([split_words(text)])
    found = [one.rules for one in every_rewrite(tree)]
    assert names in found
    assert {name for rules in found for name in rules} <= set(RULE_NAMES)


def test_rewrites_of_real_sentences_keep_every_content_word_once():
    texts = [example.text for example in load_split("demo").examples]
    trees = load_parser().parse(list(map(split_words, texts)))
    pairs = [(tree, one.tree) for tree in trees for one in rewrite(tree).values()]
    assert len(pairs) > 80
    for source, result in pairs:
        before, after = (Counter(plain_words(" ".join(tree.words()))) for tree in (source, result))
        assert set((before - after) + (after - before)) <= {*FUNCTION_WORDS, "which", "who"}


LEAVES = [
    Tree(tag, word=word)
    for tag, words in {
        "DT": "the a this", "NN": "film", "NNP": "Oz", "PRP": "it", "VBZ": "is 's lacks",
        "JJ": "dull", "CC": "and but", "IN": "although that in of", "RB": "not finally so",
        ",": ",", ":": "; ...", ".": ".", "POS": "'s", "VBN": "made",
    }.items()
    for word in words.split()
]  # fmt: skip


def phrases(parts, labels=("S", "NP", "VP", "PP", "SBAR", "ADJP", "ADVP", "FRAG")):
    return st.builds(
        Tree, st.sampled_from(labels), st.lists(parts, min_size=1, max_size=4).map(tuple)
    )


NODES = st.recursive(st.sampled_from(LEAVES), phrases, max_leaves=8)
CLAUSES = st.builds(
    lambda front, subject, predicate: Tree("S", (*front, subject, predicate)),
    st.lists(NODES, max_size=2),
    phrases(NODES, ["NP"]),
    phrases(NODES, ["VP"]),
)


@given(CLAUSES | phrases(NODES | CLAUSES))
def test_any_tree_is_rewritten_without_a_crash_or_a_repeated_word(tree):
    for result in rewrite(tree.numbered()).values():
        copied = [leaf.index for leaf in result.tree.leaves() if leaf.index is not None]
        assert len(copied) == len(set(copied))
