"""Stanza's English models are not needed: these tests use its own trees and documents."""

import json
import socket
import sys

import pytest

from advsup.errors import AdvsupError
from advsup.syntax.stanza_parser import StanzaParser, convert
from advsup.syntax.template import Template

stanza = pytest.importorskip("stanza")
StanzaTree = stanza.models.constituency.parse_tree.Tree


def read(spelling):
    (tree,) = stanza.models.constituency.tree_reader.read_trees(spelling)
    return tree


def converted(spelling):
    tree = read(spelling)
    return convert(tree, tree.leaf_labels())


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        (
            "(ROOT (S (NP-SBJ (PRP It)) (VP (VBZ works)) (. .)))",
            "(S (NP (PRP It)) (VP (VBZ works)) (. .))",
        ),
        (
            "(ROOT (S (NP (PRP It)) (VP (VBZ works) (NFP !!))))",
            "(S (NP (PRP It)) (VP (VBZ works)) (. !!))",
        ),
        ("(ROOT (NP (JJ Great) (NN fun)) (. !))", "(NP (JJ Great) (NN fun) (. !))"),
        ("(ROOT (UH Wow))", "(FRAG (UH Wow))"),
        (
            "(ROOT (FRAG (NP (NN Fun)) (, ;) (ADJP (JJ cheap))))",
            "(FRAG (NP (NN Fun)) (: ;) (ADJP (JJ cheap)))",
        ),
    ],
)
def test_trees_follow_the_builtin_parsers_conventions(spelling, expected):
    assert str(converted(spelling)) == expected


def test_the_template_is_the_top_of_stanzas_tree():
    tree = converted(
        "(ROOT (S (PP (IN In) (NP (NN time))) (, ,) (NP (PRP it)) (VP (VBZ works)) (. .)))"
    )
    assert Template.of(tree) == Template.read("PP , NP VP .")


@pytest.mark.parametrize(
    "word", ["(", ")", ":-)", "-LRB-", "&amp;", "&#1;", "RSQUO", '<a href="x">', "a\\/b", "😀"]
)
def test_leaves_are_exactly_the_given_words(word):
    words = ["Good", word, "film"]
    leaves = [StanzaTree("NN", StanzaTree(one)) for one in words]
    tree = convert(StanzaTree("ROOT", StanzaTree("NP", leaves)), words)
    assert [(leaf.index, leaf.word) for leaf in tree.leaves()] == list(enumerate(words))


def test_brackets_get_their_treebank_tags():
    tree = converted("(ROOT (NP (NN Fun) (PRN (NFP -LRB-) (RB mostly) (NFP -RRB-))))")
    assert tree.words() == ["Fun", "(", "mostly", ")"]
    assert [leaf.label for leaf in tree.leaves()] == ["NN", "-LRB-", "RB", "-RRB-"]


@pytest.mark.parametrize("spelling", ["(ROOT (NP (NN Fun)))", "(ROOT (NP (NN Fun) (-NONE- *)))"])
def test_a_tree_that_loses_a_word_is_refused(spelling):
    with pytest.raises(AdvsupError, match="--parser builtin"):
        convert(read(spelling), ["Fun", "*"])


def test_sentences_go_to_stanza_together_and_come_back_in_order():
    trees = [read("(ROOT (S (NP (PRP It)) (VP (VBZ works))))"), read("(ROOT (NP (NN Fun)))")]
    calls = []

    def pipeline(sentences):
        calls.append(sentences)
        document = stanza.Document([[{"text": word} for word in words] for words in sentences])
        document.set("constituency", trees, to_sentence=True)
        return document

    parser = StanzaParser(pipeline, "stanza")
    assert parser.parse([]) == []
    assert [tree.label for tree in parser.parse([("It", "works"), ("Fun",)])] == ["S", "NP"]
    assert calls == [[["It", "works"], ["Fun"]]]


_MODELS = {"tokenize": "combined", "pos": "combined", "constituency": "ptb"}
_ENGLISH = {name: {package: {}} for name, package in _MODELS.items()}


@pytest.mark.parametrize(
    "resources",
    [None, "{", "{}", json.dumps({"en": _ENGLISH | {"packages": {"default": _MODELS}}})],
    ids=["nothing", "damaged", "no English", "no model files"],
)
def test_missing_models_give_one_line_and_no_download(resources, tmp_path, monkeypatch):
    lookups = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: lookups.append(address) or [])
    if resources:
        (tmp_path / "resources.json").write_text(resources)
    with pytest.raises(AdvsupError, match=r"^[^\n]*stanza\.download\('en'[^\n]*$"):
        StanzaParser.load(tmp_path)
    assert not lookups


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(AdvsupError, match=r"pip install '\.\[stanza\]'"):
        StanzaParser.load()
