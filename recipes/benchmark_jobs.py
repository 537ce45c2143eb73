"""The two sides of each comparison in benchmark.py, which runs each in a process of its own.

python recipes/benchmark_jobs.py JOB [JOB ...] [--limit N]

A job loads its models and tries a made-up sentence before its clock starts. It prints JSON.
"""

import argparse
import importlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from more_itertools import chunked

from advsup.data.examples import Example, sample
from advsup.data.loading import load_split
from advsup.errors import AdvsupError
from advsup.hub import load_pretrained
from advsup.paraphrase.bleu import bleu_filter
from advsup.paraphrase.candidate import Candidate
from advsup.progress import notify

T5 = "google/flan-t5-base"
BEAMS = 10
T5_BATCH = 8
QUERY_BUDGET = 200
# The defaults of `advsup attack`.
TOP_K, THRESHOLD, CHUNK = 10, 0.5, 256
WARM_UP = Example(0, "We stayed because the view is lovely.", "positive")
# From examples to totals of what came out.
Work = Callable[[Sequence[Example]], dict[str, int]]


def sup() -> Work:
    """With no BLEU threshold, as T5 has none. The filter still drops copies and repeats."""
    from advsup.paraphrase.loading import load_paraphrasers
    from advsup.paraphrase.pipeline import Pipeline
    from advsup.syntax.frequent import shipped_templates

    pipeline = Pipeline(load_paraphrasers("sup"), shipped_templates(TOP_K), threshold=0)

    def work(examples: Sequence[Example]) -> dict[str, int]:
        made = [group for chunk in chunked(examples, CHUNK) for group in pipeline(_texts(chunk))]
        return _paraphrase_counts(made)

    return work


def t5() -> Work:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = load_pretrained(AutoTokenizer, T5)
    model = load_pretrained(AutoModelForSeq2SeqLM, T5).eval()

    @torch.inference_mode()
    def generate(texts: list[str]) -> list[str]:
        prompts = [f"Paraphrase: {text}" for text in texts]
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        pieces = model.generate(
            **inputs,
            num_beams=BEAMS,
            num_return_sequences=BEAMS,
            early_stopping=True,
            max_new_tokens=inputs.input_ids.size(1) + 8,
        )
        return tokenizer.batch_decode(pieces, skip_special_tokens=True)

    def work(examples: Sequence[Example]) -> dict[str, int]:
        by_length = sorted(examples, key=lambda one: len(tokenizer.tokenize(one.text)))
        outputs = (one for chunk in chunked(by_length, T5_BATCH) for one in generate(_texts(chunk)))
        made = [
            bleu_filter(text, [Candidate(next(outputs)) for _ in range(BEAMS)], 0)
            for text in _texts(by_length)
        ]
        return _paraphrase_counts(made)

    return work


def attack() -> Work:
    from advsup.attacks.data import AttackData
    from advsup.attacks.running import choose_attack
    from advsup.attacks.settings import AttackSettings
    from advsup.paraphrase.loading import load_paraphrasers
    from advsup.validity.loading import load_check
    from advsup.victims.loading import load_classifier

    data = AttackData.load(AttackSettings("bilstm", "sst", judge="none"))
    victim = data.victim(load_classifier("bilstm"))
    method = choose_attack(data, load_paraphrasers("sup"), load_check("builtin"))
    method.check.check([("It is big.", "It is large.")])  # the check loads its models only now

    def work(examples: Sequence[Example]) -> dict[str, int]:
        outcomes = [one for chunk in chunked(examples, CHUNK) for one in method.run(chunk, victim)]
        return {
            "queries": sum(1 + len(one.paraphrases) for one in outcomes),
            "failures": sum(bool(one.flips) for one in outcomes),
        }

    return work


def masked_lm() -> Work:
    _import_textattack()
    from rival_attacks import build_rival
    from textattack.attack_results import SuccessfulAttackResult

    from advsup.integrations.textattack import ClassifierWrapper

    model = ClassifierWrapper("bilstm")
    rival = build_rival("masked-lm", model, QUERY_BUDGET)

    def work(examples: Sequence[Example]) -> dict[str, int]:
        results = [rival.attack(one.text, model.labels.index(str(one.label))) for one in examples]
        return {
            "queries": sum(one.num_queries for one in results),
            "failures": sum(isinstance(one, SuccessfulAttackResult) for one in results),
        }

    return work


def _import_textattack() -> None:
    """Without its first-run downloads, of which this attack uses none."""
    from huggingface_hub.constants import HF_HUB_CACHE

    # It reads its cache folder once, and TextAttack's import would point it at an empty one.
    importlib.import_module("transformers.utils.hub")
    with tempfile.TemporaryDirectory() as folder:
        stop_words = Path(folder, "corpora", "stopwords", "english")
        stop_words.parent.mkdir(parents=True)
        stop_words.write_text("the\n")
        Path(folder, "post_install_check_3").touch()
        os.environ.update(TA_CACHE_DIR=folder, NLTK_DATA=folder, HF_HUB_CACHE=HF_HUB_CACHE)
        importlib.import_module("advsup.integrations.textattack")


def _texts(examples: Sequence[Example]) -> list[str]:
    return [example.text for example in examples]


def _paraphrase_counts(made: Sequence[Sequence[Candidate]]) -> dict[str, int]:
    return {
        "outputs": sum(map(len, made)),
        "close": sum(one.bleu >= THRESHOLD for group in made for one in group),
    }


JOBS = {"sup": sup, "t5": t5, "attack": attack, "masked-lm": masked_lm}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time one side of a comparison on SST dev.")
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    parser.add_argument("--limit", type=int)
    given = parser.parse_args()
    examples = sample(load_split("sst").examples, given.limit, seed=0)
    for name in given.jobs:
        work = JOBS[name]()
        work([WARM_UP])
        start = time.perf_counter()
        totals = work(examples)
        seconds = time.perf_counter() - start
        print(json.dumps({"examples": len(examples), "seconds": seconds, "totals": totals}))


if __name__ == "__main__":
    try:
        main()
    except AdvsupError as error:
        notify(f"Error: {error}")
        sys.exit(2)
