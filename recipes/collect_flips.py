"""Collects flips on training texts, for readers to label and the check to learn from.

python recipes/collect_flips.py search reviews --texts 2000 --out flips.tsv
python recipes/collect_flips.py nearest tweets --texts 500 --out flips.tsv
python recipes/collect_flips.py wordnet banking77 tweets --texts 100 --out flips.tsv

The output has the form of recipes/check/labels.tsv.gz, with no grades. The rival attacks need the
textattack extra.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from more_itertools import chunked, map_reduce
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import advsup
from advsup.attacks.goal import AnotherLabel
from advsup.attacks.settings import EFFORTS
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.pipeline import Pipeline
from advsup.syntax.frequent import STORED, shipped_templates
from advsup.training.check.labels import Label, part_of, read_table, texts_of, write_labels
from advsup.training.check.sets import may_learn_from
from advsup.validity.check import ValidityCheck
from advsup.victims.loading import load_classifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Answer

# The BiLSTM is attacked on the first four. For the others, a model is fitted to their test part.
DOMAINS = {
    "sst": "sst",
    "reviews": "corpus/rotten_tomatoes.txt",
    "imdb": "corpus/imdb.txt",
    "yelp": "corpus/yelp.txt",
    "products": "classification/cr.train.tsv",
    "banking77": "classification/banking77.train.tsv",
    "atis": "classification/atis.train.tsv",
    "trec": "classification/trec.train.tsv",
    "tweets": "classification/tweet_emotion.train.tsv",
    "news": "classification/agnews.train.tsv",
}
MOST_WORDS = 36
FLIPS_A_TEXT = 2
LEAST_SCORE = 0.5


def victim_for(file: str) -> Classifier:
    if not file.endswith(".tsv"):
        return load_classifier("bilstm")
    rows = [row for row in read_table(file) if part_of(row["text"]) == "test"]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10, max_iter=300))
    return load_classifier(model.fit(*([row[it] for row in rows] for it in ("text", "label"))))


def draw(file: str, count: int, seed: int) -> dict[int, str]:
    texts = list(texts_of(file).items())
    random.Random(seed).shuffle(texts)
    usable = (
        (row, text)
        for row, (text, _) in texts
        if part_of(text) != "test" and len(text.split()) <= MOST_WORDS and may_learn_from(text)
    )
    return dict(pair for pair, _ in zip(usable, range(count), strict=False))


def search(
    model: Classifier, texts: Sequence[str], paraphraser: str, check: str
) -> Iterator[list[str]]:
    """Give each text's verified flips, the smallest first, and then its other flips."""
    with tempfile.TemporaryDirectory() as out:
        options: dict[str, Any] = {"paraphraser": paraphraser, "budget": 100, "judge": "none"}
        run = advsup.attack(model, list(texts), check=check, out=out, **options)
        for outcome in run.each_example():
            flips = [one for one in outcome.paraphrases if one.flipped]
            yield [one.text for one in sorted(flips, key=lambda one: not one.verified)][
                :FLIPS_A_TEXT
            ]


def nearest(model: Classifier, texts: Sequence[str], paraphraser: str) -> Iterator[list[Candidate]]:
    """Give the candidates that move the model most, of those that the check passes or nearly does.

    These are the steps that a search builds on, and there are many more of them than flips.
    """
    pipeline = Pipeline(load_paraphrasers(paraphraser), shipped_templates(STORED), 0)
    for chunk in chunked(texts, 100):
        picked = []
        for text, offered in zip(chunk, pipeline.every(chunk), strict=True):
            source, *answers = model.predict([text, *(one.text for one in offered)])
            margin = AnotherLabel(source.label).margin
            margins = [margin(Answer(one.label, one.scores)) for one in answers]
            ranked = [offered[at] for at in sorted(range(len(offered)), key=margins.__getitem__)]
            groups = map_reduce(ranked, lambda one: (one.paraphraser, one.steps[0].scope))
            picked.append([one for group in groups.values() for one in group[:FLIPS_A_TEXT]])
        pairs = [(text, it.text) for text, own in zip(chunk, picked, strict=True) for it in own]
        scores = (one.score or 0 for one in ValidityCheck().check(pairs))
        yield from ([one for one in own if next(scores) >= LEAST_SCORE] for own in picked)


def rival(name: str, model: Classifier, texts: Sequence[str]) -> Iterator[list[str]]:
    from rival_attacks import build_rival
    from textattack.attack_results import SuccessfulAttackResult

    from advsup.integrations.textattack import ClassifierWrapper

    wrapper = ClassifierWrapper(model, model.labels)
    attack = build_rival(name, wrapper, 100)
    for text, scores in zip(texts, wrapper(list(texts)), strict=True):
        result = attack.attack(text, int(scores.argmax()))
        yield [result.perturbed_text()] if isinstance(result, SuccessfulAttackResult) else []


def main() -> None:
    parser = argparse.ArgumentParser(description="Collect flips on training texts.")
    parser.add_argument("attack", help="search, nearest, or a rival of rival_attacks.py")
    parser.add_argument("domains", nargs="+", choices=DOMAINS)
    parser.add_argument("--texts", type=int, default=500, help="from each domain")
    parser.add_argument("--paraphraser", default=EFFORTS["quick"]["paraphraser"])
    parser.add_argument("--check", default="builtin", help="the check that the search must pass")
    parser.add_argument("--round", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    labels = []
    for file in map(DOMAINS.__getitem__, options.domains):
        drawn, model = draw(file, options.texts, options.seed), victim_for(file)
        texts = list(drawn.values())
        if options.attack == "search":
            found = search(model, texts, options.paraphraser, options.check)
        elif options.attack == "nearest":
            found = ([it.text for it in own] for own in nearest(model, texts, options.paraphraser))
        else:
            found = rival(options.attack, model, texts)
        for (row, text), flips in zip(drawn.items(), found, strict=True):
            labels += [Label(options.round, options.attack, file, row, text, it) for it in flips]
        write_labels(options.out, labels)


if __name__ == "__main__":
    main()
