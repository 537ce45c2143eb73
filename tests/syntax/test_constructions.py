"""The rules for questions, objects, modifiers and news."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsup.sup.constraints import is_acceptable, required_words
from advsup.sup.function_words import FUNCTION_WORDS
from advsup.syntax.parsers import load_parser
from advsup.syntax.rules import rewrite
from advsup.syntax.tree import Tree
from advsup.text.render import render
from advsup.text.sentences import split_sentences

REWRITES = [
    ("How do I sharpen a knife?", "How can I sharpen a knife?"),
    ("How do I sharpen a knife?", "What is the way to sharpen a knife?"),
    ("How do I sharpen a knife?", "Can you tell me how to sharpen a knife?"),
    ("How can I sleep better?", "What can I do to sleep better?"),
    ("What is the best way to store basil?", "How can I best store basil?"),
    ("Can I freeze cooked rice?", "Is it possible to freeze cooked rice?"),
    ("Is there a way to freeze rice?", "Can one freeze rice?"),
    ("Why is the harbour closed?", "What is the reason that the harbour is closed?"),
    ("Why do owls hunt at night?", "For what reason do owls hunt at night?"),
    ("Where is the ferry port?", "Do you know where the ferry port is?"),
    ("Do you know why the door is locked?", "Why is the door locked?"),
    ("Are lilies poisonous?", "Is it true that lilies are poisonous?"),
    ("Who painted this ceiling?", "Who was it that painted this ceiling?"),
    ("What bird lays blue eggs?", "Which bird lays blue eggs?"),
    ("What's the tallest tree in Europe?", "The tallest tree in Europe is what?"),
    ("What does larboard mean?", "What is the meaning of larboard?"),
    ("What is the name of this flower?", "What is this flower called?"),
    ("What is the difference between frogs and toads?", "How are frogs and toads different?"),
    ("Which town do your parents live in?", "In which town do your parents live?"),
    ("How many bones are there in a hand?", "How many bones are in a hand?"),
    ("What should I do if the boiler stops?", "If the boiler stops, what should I do?"),
    ("Name a river in Peru.", "Give the name of a river in Peru."),
    ("The board approved the plan.", "The plan was approved by the board."),
    ("The plan was rejected by the council.", "The council rejected the plan."),
    ("The shop sent me a new charger.", "The shop sent a new charger to me."),
    ("She turned off the radio.", "She turned the radio off."),
    ("She knows we left early.", "She knows that we left early."),
    ("A dog is sleeping on the porch.", "There is a dog sleeping on the porch."),
    ("The menu is easy to use.", "It is easy to use the menu."),
    ("I bought this kettle in March.", "As for this kettle, I bought it in March."),
    ("Fiat said Monday that it will close.", "On Monday, Fiat said that it will close."),
    (
        "Oslo (AP) - The port stayed shut during the storm.",
        "Oslo (AP) - During the storm, the port stayed shut.",
    ),
]
# Each of these would change what is asked, or would not be English.
TRAPS = [
    ("How do you feel about jazz?", "way to"),
    ("How should I store basil?", "can I"),
    ("What is the cheapest way to travel?", "How can"),
    ("Can you help me?", "possible"),
    ("Why does the ice melt?", "that the ice melt"),
    ("Where did the ship sink?", "the ship sink is"),
    ("Where does silk come from?", "In what place"),
    ("What time is it?", "Which time"),
    ("Is tea or coffee better?", "true that"),
    ("Why don't you sit down?", "what reason"),
    ("Nobody approved the plan.", "approved by"),
    ("She approved the plan.", "by she"),
]


@pytest.fixture(scope="module")
def parsed():
    sentences = {text: split_sentences(text)[0] for text, _ in REWRITES + TRAPS}
    trees = load_parser().parse([sentence.words for sentence in sentences.values()])
    return {text: (one, tree) for (text, one), tree in zip(sentences.items(), trees, strict=True)}


def rewrites_of(sentence, tree):
    return [render(sentence, one.tree.leaves()) for one in rewrite(tree).values()]


@pytest.mark.parametrize(("text", "expected"), REWRITES)
def test_a_rule_gives_its_rewrite(parsed, text, expected):
    assert expected in rewrites_of(*parsed[text])


@pytest.mark.parametrize(("text", "wrong"), TRAPS)
def test_no_rule_falls_into_a_trap(parsed, text, wrong):
    assert [one for one in rewrites_of(*parsed[text]) if wrong in one] == []


def test_sup_is_allowed_to_write_every_rewrite(parsed):
    for _, tree in parsed.values():
        source = tree.leaves()
        required = {at for at, needed in enumerate(required_words(source)) if needed}
        for one in rewrite(tree).values():
            output = one.tree.leaves()
            assert {leaf.plain for leaf in output if leaf.index is None} <= set(FUNCTION_WORDS)
            assert required <= {leaf.index for leaf in output}
            assert is_acceptable(source, output), one.tree.words()


def damaged(node, data):
    """The tree with some phrases left out or doubled, as a failed parse might be."""
    if node.is_leaf:
        return node
    copies = st.sampled_from([1] * 10 + [0, 2])
    parts = [damaged(part, data) for part in node.children for _ in range(data.draw(copies))]
    return Tree(node.label, tuple(parts)) if parts else node


@settings(max_examples=400)
@given(st.sampled_from(REWRITES), st.data())
def test_a_damaged_tree_is_rewritten_without_a_crash_or_a_repeated_word(parsed, case, data):
    for result in rewrite(damaged(parsed[case[0]][1], data).numbered()).values():
        copied = [leaf.index for leaf in result.tree.leaves() if leaf.index is not None]
        assert len(copied) == len(set(copied))
