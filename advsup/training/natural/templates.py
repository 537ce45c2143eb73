"""Parallel pairs, as lessons in saying one side in the template of the other."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from more_itertools import chunked

from advsup.data.corpus import HeldOut
from advsup.data.references import held_out_sentences, quora_training_pairs, why_unparsable
from advsup.paraphrase.natural.phrase_writer import Lesson, Request
from advsup.paraphrase.natural.templated import plain_text
from advsup.progress import notify
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.detokenise import detokenise
from advsup.text.tokens import split_words
from advsup.training.check.labels import DataDir, read_table
from advsup.training.check.sets import NATURAL, may_learn_from
from advsup.validity.check import ValidityCheck

Pair = tuple[Tree, Tree]
_STATEMENT_SHARE = 0.27
_MOST_WORDS = 20
# Over half of the pairs that the check scores this high are good, and it was not made for these.
_LEAST_SCORE = 0.25
# A much shorter answer has nearly always lost something, so it is not worth checking.
_LEAST_LENGTH_KEPT = 0.7
_CHECKED_AT_ONCE = 500


def template_lessons(count: int, data_dir: DataDir, rng: random.Random) -> list[Lesson]:
    """Draw about `count` lessons, or all if it is 0. Most are questions."""
    held_out = HeldOut(map(detokenise, held_out_sentences(data_dir)))
    statements = [
        [row["source"], row["paraphrase"]]
        for row in read_table(NATURAL, data_dir)
        if row["kind"] != "words" and may_learn_from(row["source"], data_dir)
    ]
    notify("Parsing and checking the pairs. The first time, this takes many minutes.")
    drawn = _in_order(statements, held_out, rng)[: round(count * _STATEMENT_SHARE) or None]
    questions = _faithful(_in_order(quora_training_pairs(data_dir), held_out, rng))
    drawn += islice(questions, count - len(drawn) if count else None)
    return [
        (Request(plain_text(source), Template.of(target)), list(map(plain_text, target.children)))
        for source, target in drawn
    ]


def _in_order(rows: Sequence[Sequence[str]], held_out: HeldOut, rng: random.Random) -> list[Pair]:
    """Shuffle the pairs, read both ways. Rare templates, and changes of template, come early."""
    usable = {
        text: split_words(spelt)
        for text in chain(*rows)
        if len((spelt := detokenise(text)).split()) <= _MOST_WORDS
        and not (why_unparsable(spelt) or spelt in held_out)
    }
    parsed = CachedParser(load_parser("builtin")).parse(list(usable.values()))
    trees = {text: tree for text, tree in zip(usable, parsed, strict=True) if tree.children}
    both_ways = dict.fromkeys(pair for one, other in rows for pair in [(one, other), (other, one)])
    pairs = [(trees[one], trees[other]) for one, other in both_ways if {one, other} <= trees.keys()]
    counts, uses = Counter(Template.of(to) for _, to in pairs), Counter(id(to) for _, to in pairs)

    def wait(pair: Pair) -> float:
        """Sorting by this is a weighted draw. A much-asked question counts once."""
        source, target = map(Template.of, pair)
        weight = counts[target] ** -0.25 * (0.25 if source == target else 1) / uses[id(pair[1])]
        return rng.expovariate(weight)

    return sorted(pairs, key=wait)


def _faithful(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """Quora's duplicates ask for the same answer, but most of them add or drop a detail."""
    check = ValidityCheck()
    likely = (it for it in pairs if len(it[1].leaves()) >= _LEAST_LENGTH_KEPT * len(it[0].leaves()))
    for chunk in chunked(likely, _CHECKED_AT_ONCE):
        verdicts = check.check([(plain_text(source), plain_text(to)) for source, to in chunk])
        for pair, verdict in zip(chunk, verdicts, strict=True):
            if (verdict.score or 0) >= _LEAST_SCORE:
                yield pair
