import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsup.sup.function_words import FUNCTION_WORDS
from advsup.sup.lessons import Lesson, make_lesson
from advsup.sup.rough_rewrites import ROUGH_WORDS, rough_rewrite
from advsup.sup.settings import Noise
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree, read_tree

WAITED = read_tree(
    "(S (NP (PRP We)) (VP (VBD waited) (PP (IN despite) (NP (PRP$ our) (NN booking)))) (. .))"
)
CLAUSE = "(S (NP (PRP it)) (VP (VBZ drags)))"
ROUGH_REWRITES = {
    f"(S (INTJ (UH well)) (, ,) {CLAUSE[3:-1]} (. .))": "it drags .",
    f"(S (NP (NN tonight)) (, ,) {CLAUSE[3:-1]} (. .))": "it drags tonight .",
    f"(S {CLAUSE} (CC but) (S (NP (PRP we)) (VP (VBD sat))))": "it drags although we sat",
    f"(S (NP (PRP i)) (VP (VBP think) (SBAR {CLAUSE})))": "it drags",
    f"(SQ {CLAUSE} (, ,) (SQ (VBZ does) (NP (PRP it))) (. ?))": "it drags ?",
    "(SQ (VBP are) (NP (PRP you)) (VP (VBG coming)) (. ?))": "you are coming ?",
    "(S (NP (PRP you)) (VP (VBP 're) (RB not) (VP (VBG eating))) (. ?))": "are n't you eating ?",
    "(S (NP (PRP i)) (VP (MD ca) (RB n't) (VP (VB swim))) (. .))": "i can not swim .",
    "(S (VP (VB wait)) (. .))": "you should wait .",
    "(NP (DT a) (NN mess) (. .))": "it is a mess .",
}


@pytest.mark.parametrize(("tree", "expected"), ROUGH_REWRITES.items())
def test_a_loose_step_gives_a_plainer_sentence(tree, expected):
    rng = random.Random(0)
    assert expected in {" ".join(rough_rewrite(read_tree(tree), rng).words()) for _ in range(60)}


def test_lessons_go_both_ways_and_can_always_be_written(tiny_model):
    noise, model = Noise(shuffle=0.2), tiny_model([WAITED])
    lessons = [make_lesson(WAITED, noise, True, {"we"}, random.Random(at)) for at in range(80)]
    fronted = rewrite(WAITED)[Template.read("PP , NP VP .")].tree
    assert any(lesson.complete and fronted in lesson.targets for lesson in lessons)
    assert Lesson(fronted, [WAITED], [Template.of(WAITED)]) in lessons
    assert any(lesson.insist and lesson.source == WAITED for lesson in lessons)
    for lesson in lessons:
        assert model.decoder.actions(lesson.source, lesson.targets[0])
        assert not (lesson.insist and (lesson.fitting or lesson.complete))


def test_the_papers_lesson_is_the_sentence_from_itself():
    lessons = (
        make_lesson(WAITED, Noise(shuffle=0), False, (), random.Random(at)) for at in range(9)
    )
    assert list(lessons) == [Lesson(WAITED, [WAITED])] * 9


_LEAVES = st.sampled_from(
    "PRP/it PRP/you VBZ/is VBZ/'s VBP/do VB/let RB/n't MD/should NN/dog UH/well".split()
    + "CC/but ,/, ./. ./?".split()
).map(lambda one: Tree(one.split("/")[0], word=one.split("/")[1]))


def _phrases(parts):
    labels = st.sampled_from(["S", "SQ", "SINV", "NP", "VP", "SBAR", "ADVP", "INTJ"])
    return st.builds(Tree, labels, st.lists(parts, min_size=1, max_size=4).map(tuple))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(_phrases(st.recursive(_LEAVES, _phrases, max_leaves=5)), st.integers(0, 99))
def test_any_tree_keeps_its_content_words_once_and_gains_only_known_words(tree, seed):
    tree = tree.numbered()
    leaves = (rough_rewrite(tree, random.Random(seed)) or tree).leaves()
    copied = Counter(leaf.index for leaf in leaves if leaf.index is not None)
    assert max(copied.values(), default=1) == 1
    assert {leaf.word for leaf in leaves if leaf.index is None} <= {*FUNCTION_WORDS, *ROUGH_WORDS}
    assert sum(leaf.word == "dog" for leaf in leaves) == tree.words().count("dog")
