"""Measure a paraphraser on SST: python recipes/measure_sup.py [SPLIT] [PARAPHRASER]

Prints coverage and ESM with the top 10 templates and a BLEU threshold of 0.5. With a third
argument, writes a seeded sample of 100 paraphrases to that file, for reading.
"""

import sys
from pathlib import Path

import advsup
from advsup.data.examples import sample
from advsup.data.sst import load_sst
from advsup.runs.metrics import rate
from advsup.syntax.parsers import load_parser
from advsup.syntax.template import Template
from advsup.text.sentences import split_sentences
from advsup.text.tokens import plain_words
from advsup.victims.bilstm import BiLstmClassifier

DISCOURSE_WORDS = {"and", "but", "yet", "so", "however", "still", "also", "then", "well", "now"}


def restructures(source: str, paraphrase: str) -> bool:
    """Whether more changed than punctuation and discourse words, added or dropped."""
    before, after = (
        [word for word in plain_words(text) if word not in DISCOURSE_WORDS]
        for text in (source, paraphrase)
    )
    return before != after


def follows(source: str, paraphrase: str, template: Template | None) -> bool:
    """Whether every rewritten sentence has the template."""
    untouched = set(map(str, split_sentences(source)))
    rewritten = [one.words for one in split_sentences(paraphrase) if str(one) not in untouched]
    return {Template.of(tree) for tree in load_parser().parse(rewritten)} == {template}


def main(split: str = "dev", paraphraser: str = "sup", sample_file: str | None = None) -> None:
    examples = load_sst(split).examples
    texts = [example.text for example in examples]
    made = advsup.paraphrase(texts, paraphraser=paraphraser, top_k=10, threshold=0.5)
    by_rules = advsup.paraphrase(texts, paraphraser="rules", top_k=10)
    predictions = BiLstmClassifier.load().predict(texts)
    correct = [at for at, one in enumerate(examples) if predictions[at].label == one.label]
    pairs = [(at, one) for at, group in enumerate(made) for one in group]
    rates = {
        "coverage": rate(made[at] for at in correct),
        "coverage, restructured only": rate(
            any(restructures(texts[at], one.text) for one in made[at]) for at in correct
        ),
        "ESM": rate(
            follows(texts[at], one.text, Template.read(str(one.template))) for at, one in pairs
        ),
        "same text as a rule's": rate(
            one.text in {other.text for other in by_rules[at]} for at, one in pairs
        ),
    }
    for name, found in rates.items():
        print(f"{name}: {found['value']} ({found['count']} of {found['total']})")
    if sample_file:
        lines = (f"{texts[at]}\n  {one.text}\n" for at, one in sample(pairs, 100, seed=0))
        Path(sample_file).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
