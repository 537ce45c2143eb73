"""`advsup augment --data-only`, which writes the augmented file and trains nothing."""

import shutil
from collections import Counter
from dataclasses import replace

from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import settle
from advsup.attacks.results import describe
from advsup.data.examples import Split, sample_examples
from advsup.data.loading import is_named
from advsup.data.sources import WHOLE
from advsup.data.sst import training_phrases
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.retraining.added_rows import WORK_FOLDER, paraphrase_rows
from advsup.retraining.augmented_file import (
    AugmentRun,
    file_name,
    require_original,
    write_augmented,
)
from advsup.retraining.measure_on import yardsticks
from advsup.retraining.methods import METHODS, choose_method
from advsup.retraining.picking import most_asked
from advsup.retraining.settings import AugmentSettings
from advsup.runs.folder import DATA_ONLY
from advsup.runs.loop import Executor
from advsup.runs.metrics import rate_of
from advsup.runs.writer import open_run
from advsup.training.partition import word_bag, word_bags
from advsup.victims.chat import ChatClassifier
from advsup.victims.protocol import Classifier


def augment_data(
    settings: AugmentSettings,
    data: AttackData,
    attack: Attack,
    model: Classifier | None,
    executor: Executor | None,
    started: float,
) -> AugmentRun:
    """Write a split with its paraphrases. Given a `model`, they come from a search against it."""
    method = choose_method(settings.method, adds_only_rows=True, is_fixed=not model)
    split = _split_to_augment(data, obeys_split=settings.data_only)
    require_original(split)
    others = sorted({"dev", "test", data.split.name} - {split.name})
    unseen = word_bags(filter(None, map(data.read_if_sound, others)))
    if settings.measure_on:
        notify("No model is trained, so nothing is scored. --measure-on's texts are held out.")
        unseen = unseen.union(*(one.word_bags() for one in yardsticks(settings, split)))
    data, attack = replace(data, split=split), replace(attack, needs_labels=bool(split.labels))
    has_phrases = is_named(data.dataset, "sst") and split.name == "train"
    originals = training_phrases(settings.data_dir) if has_phrases else split.examples
    rows, victim = data.examples, data.victim(model) if model else None
    described = describe(attack, data, None, victim) | {"method": method}
    if victim:
        rows = sample_examples(rows, settings.search_rows, settings.seed)
        if isinstance(model, ChatClassifier):
            notify(f"At most {len(rows) * (1 + most_asked(settings)):,} queries.")
        rows = settle(victim, rows, split, attack.why_skipped)
        described["search_rows"] = settings.search_rows

    has_names = (settings if model else replace(settings, model="", prompt=None)).has_only_names
    with open_run(DATA_ONLY, described, settings.out, started, has_names, data.access) as run:
        file = run.folder / WORK_FOLDER / "added.jsonl"
        added = paraphrase_rows(attack, victim, rows, METHODS[method], unseen, file, executor)
        most = (
            max((len(one.paraphrases) for one in added), default=0)
            if METHODS[method].is_tuned
            else -1
        )
        held_out = {one.id for one in split.examples if unseen and word_bag(one.text) in unseen}
        path = run.folder / file_name(split, settings.data_format)
        warnings = write_augmented(path, split, originals, added, held_out, most + 1)
        warnings, tally = [*added.warnings(), *warnings, *split.omissions], added.tally
        if not added.count:
            warnings.append(
                "No paraphrase was kept. Lower --threshold, or try another --paraphraser."
            )
        counts = {"total": tally.total, "skipped": tally.statuses["skipped"]}
        counts |= {"errors": tally.statuses["error"], "queries": 0}
        counts |= {"training_rows": len(originals), "augmented_rows": added.count}
        metrics = {"coverage": rate_of(sum(1 for _ in added), tally.scored)}
        labels = Counter(one.label for one in added for _ in one.paraphrases if one.label)
        results = {"counts": counts, "metrics": metrics, "added": dict(labels.most_common())}
        finished = run.finish([], results | {"warnings": warnings})
        shutil.rmtree(run.folder / WORK_FOLDER)
    return AugmentRun(finished.folder, finished.summary, path)


def _split_to_augment(data: AttackData, obeys_split: bool) -> Split:
    """Give `train` or the only split. With `obeys_split`, `--split` may name another."""
    if data.split.name in (WHOLE, "train") or (obeys_split and data.settings.split):
        return data.split
    if "train" in data.split_names:
        return data.read("train")
    if len(data.split_names) > 1 and not obeys_split:
        raise AdvsupError(
            f"The data set has no split named train, only {', '.join(data.split_names)}. "
            "Rename one, or choose which to paraphrase with --data-only --split NAME."
        )
    return data.split
