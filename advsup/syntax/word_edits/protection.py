"""The words that no edit may touch: quotations, slots, names, titles and fixed expressions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from advsup.english.inflection import lemma
from advsup.english.thesaurus import fixed_expressions
from advsup.syntax.tree import Tree
from advsup.text.sentences import Sentence
from advsup.text.spans import span_characters
from advsup.text.tokens import is_word

# A double quotation that is never closed runs to the end; a lone single mark is an apostrophe.
_QUOTATION = re.compile(
    r"""(?:"|“|``).*?(?:"|”|''|$) | «.*?(?:»|$)
    | (?<!\w)[`‘'](?=\ ?\w)(?!s\b|em\b|\d\d).{1,200}?['’`](?!\w)
    | \*[^*]{1,80}\* | <(i|em|cite|code)>.{1,200}?</\1>""",
    re.VERBOSE,
)


def protected_words(sentence: Sentence, leaves: Sequence[Tree]) -> set[int]:
    return {*_quoted(sentence), *_named(sentence, leaves), *_fixed(leaves), *_joined(sentence)}


def _quoted(sentence: Sentence) -> Iterator[int]:
    inside = quoted_characters(sentence.text)
    return (at for at, token in enumerate(sentence.tokens) if token.start in inside)


@lru_cache(maxsize=1)  # the sentences of a text come one after another
def quoted_characters(text: str) -> frozenset[int]:
    quoted = (at for match in _QUOTATION.finditer(text) for at in range(*match.span()))
    return frozenset(quoted) | span_characters(text)


def _named(sentence: Sentence, leaves: Sequence[Tree]) -> Iterator[int]:
    shouted = str(sentence).isupper()
    capitals = [
        leaf.word[0].isupper() and leaf.word != "I" and not shouted and not leaf.word.isupper()
        for leaf in leaves
    ]
    for at, leaf in enumerate(leaves):
        opens_title = not at and capitals[1:2] == [True] and leaf.label.startswith(("JJ", "NN"))
        if leaf.label.startswith("NNP") or (capitals[at] and (at or opens_title)):
            yield at


def _fixed(leaves: Sequence[Tree]) -> Iterator[int]:
    spellings = [{leaf.plain, lemma(leaf.plain, leaf.label)} for leaf in leaves]
    for at, firsts in enumerate(spellings):
        for words in (one for first in firsts for one in fixed_expressions().get(first, ())):
            here = spellings[at : at + len(words)]
            if len(here) == len(words) and all(map(set.__contains__, here, words)):
                yield from range(at, at + len(words))


def _joined(sentence: Sentence) -> Iterator[int]:
    """Find the parts of a compound that was written with spaces: "well - made"."""
    words = sentence.words
    for at, word in enumerate(words[1:-1], 1):
        if word in {"-", "_", "\\"} and is_word(words[at - 1]) and is_word(words[at + 1]):
            yield from (at - 1, at + 1)
