"""Decoding, batched across sentences and templates.

The search keeps every output whose probability is above a floor. Probabilities sum to one, so
that bounds the number of hypotheses as a beam would, and most requests need only one or two.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.batching import map_by_length
from advsup.neural.pieces import pad
from advsup.sup.constraints import is_acceptable, required_words
from advsup.sup.encoders import Encoded
from advsup.sup.inputs import Sources, template_paths
from advsup.sup.model import Sup
from advsup.syntax.cohesion import bound_words
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

_WORDS_PER_BATCH = 3000
_MOST_EXTRA_WORDS = 6


@dataclass(frozen=True)
class Decoding:
    """SUP declines a template whose fit is under `fit`, or whose best output is under `floor`."""

    fit: float = 0.3
    floor: float = 0.4


@dataclass(frozen=True)
class Output:
    """Copied leaves keep their index in the source; added ones have None."""

    leaves: Sequence[Tree]
    probability: float
    fit: float


@torch.inference_mode()
def decode(
    model: Sup, trees: Sequence[Tree], templates: Sequence[Template], settings: Decoding
) -> list[dict[Template, Output]]:
    """For each sentence, its likeliest acceptable output under each template that fits."""
    syntax = model.tree_encoder(template_paths(templates, model.vocabulary))
    decode_batch = partial(_decode_batch, model, templates, syntax, settings)
    lengths = [len(tree.leaves()) for tree in trees]
    return map_by_length(decode_batch, trees, lengths, _WORDS_PER_BATCH)


def _decode_batch(
    model: Sup, templates: Sequence[Template], syntax: Tensor, settings: Decoding, trees: list[Tree]
) -> list[dict[Template, Output]]:
    encoded = model.sentence_encoder(Sources.of(trees, model.vocabulary))
    fit = model.fit_logits(encoded, syntax).sigmoid()
    words = model.vocabulary.words
    added = [Tree("." if word == "." else "", word=word) for word in words]
    leaves = [tree.leaves() for tree in trees]
    results: list[dict[Template, Output]] = [{} for _ in trees]
    finished = _search(
        model, encoded, syntax, trees, (fit >= settings.fit).nonzero(), settings.floor
    )
    for score, row, column, steps in sorted(finished, reverse=True):
        choices = added + leaves[row]
        output = [choices[step] for step in steps]
        if templates[column] not in results[row] and output and is_acceptable(leaves[row], output):
            results[row][templates[column]] = Output(
                output, math.exp(score), float(fit[row, column])
            )
    return [{one: found[one] for one in templates if one in found} for found in results]


def _search(
    model: Sup, encoded: Encoded, syntax: Tensor, trees: list[Tree], requests: Tensor, floor: float
) -> Iterator[tuple[float, int, int, list[int]]]:
    """Yield (log-probability, source, template, actions) for `requests`, (requests, 2)."""
    words = model.decoder.words
    required = pad([required_words(tree.leaves()) for tree in trees]).bool()
    bound = pad([bound_words(tree.leaves()) for tree in trees]).bool()
    rows, columns = requests.unbind(1)
    used = encoded.padding[rows]
    history = torch.zeros(len(rows), 1, dtype=torch.long)
    cursor, scores, hidden = history[:, 0], torch.zeros(len(rows)), None

    while len(rows) and history.size(1) <= used.size(1) + _MOST_EXTRA_WORDS:
        step_scores, hidden = model.decoder(
            history[:, -1:],
            used[:, None],
            cursor[:, None],
            encoded.states[rows],
            syntax[columns],
            encoded.mean[rows],
            hidden,
        )
        allowed = _allowed(history[:, -1] - words, used, required[rows], bound[rows], words)
        totals = scores[:, None] + step_scores[:, 0]
        parents, action = (allowed & (totals >= math.log(floor))).nonzero(as_tuple=True)
        for parent in parents[action == 0].tolist():
            steps = history[parent, 1:].tolist()
            yield float(totals[parent, 0]), int(rows[parent]), int(columns[parent]), steps

        parents, action = parents[action > 0], action[action > 0]
        rows, columns, hidden = rows[parents], columns[parents], hidden[:, parents]
        scores, position = totals[parents, action], action - words
        history = torch.cat([history[parents], action[:, None]], 1)
        used = used[parents] | (position[:, None] == torch.arange(used.size(1)))
        cursor = torch.where(position >= 0, position + 1, cursor[parents])


def _allowed(copied: Tensor, used: Tensor, required: Tensor, bound: Tensor, words: int) -> Tensor:
    """The legal next actions, (hypotheses, words + source).

    copied: (hypotheses,), the position that the last action copied, negative if it added a word.
    The others are (hypotheses, source).
    """
    follows = (torch.arange(used.size(1)) == copied[:, None] + 1) & (copied[:, None] >= 0)
    forced = follows & bound
    free = functional.pad(~used & ~bound, (words, 0), value=True)
    free[:, 0] = ~(required & ~used).any(1)
    return torch.where(forced.any(1, keepdim=True), functional.pad(forced, (words, 0)), free)
