"""Training the built-in parser on treebanks."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import cross_entropy

from advsup.data.location import data_file
from advsup.neural import devices, pieces, saving
from advsup.neural.batching import training_batches
from advsup.neural.recipes import apply_recipe
from advsup.neural.training import Schedule, fit, mixed_precision
from advsup.syntax.builtin_parser import BuiltinParser
from advsup.syntax.chart import CHAIN, span_labels
from advsup.syntax.scoring import score_parses
from advsup.syntax.span_model import SpanModel, WordBatch
from advsup.syntax.tree import Tree
from advsup.syntax.treebank import join_hyphens, read_treebank

_IGNORED = -100


@dataclass(frozen=True)
class ParserSettings:
    """File names are relative to the folder of treebanks."""

    train: tuple[str, ...] = ("masc.train.mrg.gz", "gum_open.train.mrg", "craft.sample.mrg.gz")
    evaluate: tuple[str, ...] = ("masc.dev.mrg", "masc.test.mrg", "mctb_review.test.mrg")
    layers: int = 6
    epochs: int = 6
    batch_words: int = 700
    longest: int = 70
    learning_rate: float = 3e-4
    head_learning_rate: float = 1.5e-3
    lower_case: float = 0.3
    piece_dropout: float = 0.03
    seed: int = 0


def train_parser(
    out: Path, recipe: str | Path | None, seed: int | None, data_dir: str | Path | None
) -> dict[str, dict[str, float]]:
    """Train, save to `out`, and return the scores on each evaluation file."""
    settings = apply_recipe(ParserSettings(), recipe)
    if seed is not None:
        settings = replace(settings, seed=seed)
    names = (*settings.train, *settings.evaluate)
    files = {name: data_file(data_dir, f"treebanks/{name}") for name in names}
    held_out = {name: list(read_treebank(files[name])) for name in settings.evaluate}
    trees = [
        tree
        for name in settings.train
        for tree in read_treebank(files[name])
        if len(tree.leaves()) <= settings.longest
    ]
    tags = sorted({"JJ", "NNP"} | {leaf.label for tree in trees for leaf in tree.leaves()})
    labels = _frequent_labels(trees)
    torch.manual_seed(settings.seed)
    model = SpanModel(len(tags), len(labels), settings.layers)
    model.start_from_minilm()
    parser = BuiltinParser(model.to(devices.current()), tags, labels)

    lengths = [len(tree.leaves()) + 2 for tree in trees]
    batches = training_batches(lengths, settings.batch_words, settings.epochs, settings.seed)

    def loss_at(step: int) -> Tensor:
        rng = random.Random(f"{settings.seed}/{step}")
        return _loss(parser, [trees[index] for index in batches[step]], settings, rng)

    heads = ("tagger", "boundary", "span_norm", "labeller")
    named = list(model.named_parameters())
    groups: list[dict[str, Any]] = [
        {"params": [value for name, value in named if not name.startswith(heads)]},
        {
            "params": [value for name, value in named if name.startswith(heads)],
            "lr": settings.head_learning_rate,
        },
    ]
    schedule = Schedule(len(batches), settings.learning_rate, settings.seed)
    checkpoint = out / "checkpoint.safetensors"
    fit(
        model,
        loss_at,
        schedule,
        title="Training the parser",
        checkpoint=checkpoint,
        settings=asdict(settings),
        groups=groups,
    )
    scores = {
        name: score_parses(gold, parser.parse([tree.words() for tree in gold]))
        for name, gold in held_out.items()
    }
    config = {"layers": settings.layers, "tags": tags, "labels": labels}
    saving.save_model(
        model, out, "parser", config | {"settings": asdict(settings), "scores": scores}
    )
    checkpoint.unlink(missing_ok=True)
    return scores


def _frequent_labels(trees: Sequence[Tree]) -> list[str]:
    """Keep the empty label, every plain one, and the chains that are seen ten times."""
    counts = Counter(label for tree in trees for label in span_labels(tree).values())
    plain = {label.split(CHAIN)[0] for label in counts}
    return ["", *sorted(plain | {label for label, count in counts.items() if count >= 10})]


def _loss(
    parser: BuiltinParser, trees: list[Tree], settings: ParserSettings, rng: random.Random
) -> Tensor:
    # Users' text comes in lower case too, and with its hyphenated words whole.
    trees = [join_hyphens(tree) if rng.random() < 0.6 else tree for tree in trees]
    sentences = [
        [word.lower() for word in tree.words()]
        if rng.random() < settings.lower_case
        else tree.words()
        for tree in trees
    ]
    batch = WordBatch.of(sentences, parser.device)
    dropped = (torch.rand(batch.ids.shape, device=parser.device) < settings.piece_dropout) & (
        batch.shapes > 0
    )
    batch = replace(batch, ids=batch.ids.masked_fill(dropped, pieces.MASK))

    tag_ids = {tag: number for number, tag in enumerate(parser.tags)}
    label_ids = {label: number for number, label in enumerate(parser.labels)}
    tag_rows = [[tag_ids[leaf.label] for leaf in tree.leaves()] for tree in trees]
    tags = pieces.pad(tag_rows, _IGNORED, parser.device)
    chart = np.zeros((len(trees), tags.size(1) + 1, tags.size(1) + 1), dtype=np.int64)
    for row, tree in enumerate(trees):
        for (start, end), label in span_labels(tree).items():
            chart[row, start, end] = label_ids.get(label) or label_ids[label.split(CHAIN)[0]]

    # The fused attention kernel's backward pass is several times slower on a CPU.
    with mixed_precision(), sdpa_kernel(SDPBackend.MATH):
        tag_logits, span_logits = parser.model(batch)
    wanted_spans = torch.from_numpy(chart).to(parser.device)[batch.spans()]
    span_loss = cross_entropy(span_logits.float(), wanted_spans, reduction="sum")
    tag_loss = cross_entropy(tag_logits.float().flatten(0, 1), tags.flatten(), reduction="sum")
    return (span_loss + 0.5 * tag_loss) / settings.batch_words
