"""Runs every paraphraser over a seeded sample of real texts, and reports exceptions and damage.

    python recipes/stress_paraphrasers.py FOLDER_OF_DATA_FILES --texts 20000

It covers what the plain attack uses and what a search uses. The status is 1 if it found a fault.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from advsup.attacks.search.plans import Base, Plan
from advsup.data.loading import load_split
from advsup.isolation import isolating
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.kinds import kind_of
from advsup.paraphrase.loading import load_paraphrasers
from advsup.syntax.frequent import shipped_templates
from advsup.text.protected import damage
from advsup.validity.check import ValidityCheck

BATCH = 500


class Stress:
    def __init__(self, paraphrasers: str, top_k: int, seed: int) -> None:
        self.paraphrasers = load_paraphrasers(paraphrasers)
        self.templates = shipped_templates(top_k)
        self.random = random.Random(seed)
        self.counts: Counter[str] = Counter()

    def run(self, texts: Sequence[str], checks: int) -> None:
        made = isolating(self.candidates, texts, self.exception)
        pairs = [(text, one) for text, group in zip(texts, made, strict=True) for one in group]
        for text, candidate in pairs:
            if reason := damage(text, candidate):
                print(f"{reason}: {text!r} -> {candidate!r}")
                self.counts["damaged"] += 1
        checked = self.random.sample(pairs, min(checks, len(pairs)))
        isolating(ValidityCheck().check, checked, self.exception)
        isolating(lambda some: [kind_of(*pair) for pair in some], checked, self.exception)
        self.counts.update(texts=len(texts), candidates=len(pairs), checked=len(checked))

    def candidates(self, texts: Sequence[str]) -> list[list[str]]:
        """Straight from each paraphraser, before the pipeline would drop the damaged ones."""
        plain = [one.paraphrase(texts, self.templates) for one in self.paraphrasers]
        every = [one.every_paraphrase(texts, self.templates) for one in self.paraphrasers]
        found = []
        for text, *groups in zip(texts, *plain, *every, strict=True):
            offered, source = list(chain(*groups)), Base(Candidate(text))
            bases = [Base(one, source) for one in offered if one.steps[0].scope == "sentence"]
            steps = [one.steps[0] for one in offered if one.steps[0].scope != "sentence"]
            plans = [Plan(self.random.choice(bases)).adding(step) for step in steps if bases]
            combined = filter(None, map(Plan.candidate, plans))
            found.append(sorted({one.text for one in chain(offered, combined)}))
        return found

    def exception(self, item: object, cause: str) -> list[str]:
        print(f"{cause}: {item!r}")
        self.counts["exceptions"] += 1
        return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--texts", type=int, default=20_000)
    parser.add_argument("--paraphraser", default="sup,rules,lexical,phrases")
    parser.add_argument("--top-k", type=int, default=10)
    parser.add_argument("--checks", type=int, default=20, help=f"for each {BATCH} texts")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    files = sorted(options.folder.iterdir())
    texts = sorted({one.text for file in files for one in load_split(file).examples})
    drawn = random.Random(options.seed).sample(texts, min(options.texts, len(texts)))
    stress = Stress(options.paraphraser, options.top_k, options.seed)
    stress.counts.update(exceptions=0, damaged=0)
    for start in range(0, len(drawn), BATCH):
        stress.run(drawn[start : start + BATCH], options.checks)
        print(dict(stress.counts), flush=True)
    raise SystemExit(bool(stress.counts["exceptions"] or stress.counts["damaged"]))


if __name__ == "__main__":
    main()
