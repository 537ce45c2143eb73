"""A search over either decoder's actions, for many requests at once.

It keeps the hypotheses above a probability. Probabilities sum to one, so a high floor bounds
their number and the search is exact. Under a low floor, the beam bounds it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from advsup.sup.decoder import Decoder, Draft

# From a draft, each row's request and each row's last action to the legal next actions.
Allowed = Callable[[Draft, Tensor, Tensor], Tensor]


@dataclass(frozen=True, order=True)
class Finished:
    log_probability: float
    request: int
    actions: list[int]


def search(
    decoder: Decoder,
    draft: Draft,
    allowed: Allowed,
    floor: float,
    beam: int,
    longest: Tensor,
    only_best: bool = False,
) -> list[Finished]:
    """List finished hypotheses, likeliest first. Request r writes up to `longest[r]` words.

    With `only_best`, a hypothesis is dropped once it cannot beat its request's best finished one.
    """
    requests = torch.arange(len(draft.cursor))
    to_beat = torch.full((len(requests),), -math.inf)
    history, scores = torch.zeros(len(requests), 1, dtype=torch.long), torch.zeros(len(requests))
    least = math.log(floor) if floor else -math.inf
    finished: list[Finished] = []
    while len(requests):
        step_scores, draft = decoder.step(draft)
        legal = allowed(draft, requests, history[:, -1])
        legal[:, 1:] &= (history.size(1) <= longest[requests])[:, None]
        totals = (scores[:, None] + step_scores).masked_fill(~legal, -math.inf)
        best, actions = totals.topk(min(beam, totals.size(1)))
        parents, ranks = (best > least).nonzero(as_tuple=True)
        scores, actions = best[parents, ranks], actions[parents, ranks]
        kept = _best_of_each(requests[parents], scores, beam)
        ends, goes_on = kept[actions[kept] == 0], kept[actions[kept] > 0]
        done = scores[ends], requests[parents[ends]], history[parents[ends], 1:]
        finished += map(Finished, *(part.tolist() for part in done))
        if only_best:
            to_beat.scatter_reduce_(0, done[1], done[0], "amax")
            goes_on = goes_on[scores[goes_on] > to_beat[requests[parents[goes_on]]]]

        parents, actions, scores = parents[goes_on], actions[goes_on], scores[goes_on]
        requests, history = requests[parents], torch.cat([history[parents], actions[:, None]], 1)
        draft = decoder.write(draft.select(parents), actions)
    return sorted(finished, reverse=True)


def _best_of_each(requests: Tensor, scores: Tensor, beam: int) -> Tensor:
    """Return the positions of each request's `beam` best scores."""
    order = scores.argsort(descending=True, stable=True)
    order = order[requests[order].argsort(stable=True)]
    grouped = requests[order]
    return order[torch.arange(len(order)) - torch.searchsorted(grouped, grouped) < beam]
