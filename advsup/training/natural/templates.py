"""Parallel pairs whose prompts name the template of their answer."""

import random
from collections import Counter
from collections.abc import Sequence

from advsup.data.corpus import HeldOut
from advsup.data.references import held_out_sentences, quora_training_pairs, why_unparsable
from advsup.paraphrase.natural.prompts import in_template
from advsup.paraphrase.natural.templated import plain_text
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template
from advsup.text.detokenise import detokenise
from advsup.text.tokens import split_words
from advsup.training.check.labels import DataDir, read_table
from advsup.training.check.sets import NATURAL, may_learn_from

_STATEMENT_SHARE = 0.15
_MOST_WORDS = 20
# So many times as many pairs are parsed as are kept.
_PARSED_FOR_EACH = 2


def template_pairs(count: int, data_dir: DataDir, rng: random.Random) -> list[tuple[str, str]]:
    """Draw about `count` prompts with their answers, or all if it is 0. Most are questions."""
    held_out = HeldOut(map(detokenise, held_out_sentences(data_dir)))
    statements = [
        [row["source"], row["paraphrase"]]
        for row in read_table(NATURAL, data_dir)
        if row["kind"] != "words" and may_learn_from(row["source"], data_dir)
    ]
    wanted = round(count * _STATEMENT_SHARE)
    return [
        *_drawn(quora_training_pairs(data_dir), count - wanted, held_out, rng),
        *_drawn(statements, wanted, held_out, rng),
    ]


def _drawn(
    rows: Sequence[Sequence[str]], count: int, held_out: HeldOut, rng: random.Random
) -> list[tuple[str, str]]:
    """Favour the rarer templates, and pairs whose two sides differ in theirs."""
    pairs: list[list[str]] = []
    for row in rng.sample(rows, len(rows)):
        pair = [detokenise(text) for text in rng.sample(row, 2)]
        if not any(
            len(text.split()) > _MOST_WORDS or why_unparsable(text) or text in held_out
            for text in pair
        ):
            pairs.append(pair)
        if len(pairs) == (count * _PARSED_FOR_EACH or None):
            break
    trees = CachedParser(load_parser("builtin")).parse(
        [split_words(text) for pair in pairs for text in pair]
    )
    parsed = list(zip(trees[::2], trees[1::2], strict=True))
    counts = Counter(Template.of(target) for _, target in parsed)

    def wait(at: int) -> float:
        """Sorting by this is a weighted draw without replacement."""
        source, target = map(Template.of, parsed[at])
        return rng.expovariate(counts[target] ** -0.3 * (0.4 if source == target else 1))

    kept = (parsed[at] for at in sorted(range(len(parsed)), key=wait)[: count or None])
    return [
        (in_template(Template.of(target)) + plain_text(source), plain_text(target))
        for source, target in kept
    ]
