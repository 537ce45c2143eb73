"""Decoding, batched across sentences and structures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural import devices
from advsup.neural.batching import map_by_length
from advsup.neural.pieces import pad
from advsup.sup.constraints import (
    Constraints,
    careful_constraints,
    insistent_constraints,
    no_constraints,
)
from advsup.sup.decoder import Draft
from advsup.sup.encoders import Encoded
from advsup.sup.inputs import Structure
from advsup.sup.model import Sup
from advsup.sup.search import search
from advsup.syntax.tree import Tree
from advsup.text.tokens import is_word

_WORDS_PER_BATCH = 3000
_MOST_EXTRA_WORDS = 8


@dataclass(frozen=True)
class Decoding:
    """SUP declines a template whose fit is under `fit`, or whose best output is under `floor`.

    With `insist` it tries those templates again, down to `insistent_floor`. A model that never
    learnt to decline always insists.
    """

    fit: float = 0.3
    floor: float = 0.4
    insist: bool = False
    insistent_floor: float = 0.03
    beam: int = 4


@dataclass(frozen=True)
class Output:
    """Copied leaves keep their index in the source; added ones have None."""

    leaves: Sequence[Tree]
    probability: float


Request = tuple[Tree, Sequence[Structure]]


@torch.inference_mode()
def decode(
    model: Sup, requests: Sequence[Request], settings: Decoding
) -> list[dict[Structure, Output]]:
    """Find each sentence's likeliest acceptable output under each of its structures."""
    lengths = [len(tree.leaves()) for tree, _ in requests]
    budget = _WORDS_PER_BATCH
    if settings.insist or not model.architecture.rules:  # every request then fills a beam
        budget //= max((len(structures) for _, structures in requests), default=1) or 1
    with devices.creating_on(devices.of(model)):
        return map_by_length(partial(_decode_batch, model, settings), requests, lengths, budget)


def _decode_batch(
    model: Sup, settings: Decoding, requests: list[Request]
) -> list[dict[Structure, Output]]:
    batch = _Batch(model, [tree.leaves() for tree, _ in requests], settings.beam)
    wanted = [(row, one) for row, (_, structures) in enumerate(requests) for one in structures]
    encoded, found = model.encode([tree for tree, _ in requests]), {}
    if wanted and model.architecture.rules:
        syntax, columns = batch.syntax(wanted, insist=False)
        fit = model.fit_logits(encoded, syntax).sigmoid()[[row for row, _ in wanted], columns]
        fitting = [
            one for one, score in zip(wanted, fit.tolist(), strict=True) if score >= settings.fit
        ]
        found = batch.write(encoded, fitting, careful_constraints(), settings.floor, insist=False)
    if not model.architecture.pointer:
        found = batch.write(encoded, wanted, no_constraints(), 0, insist=True)
    elif settings.insist or not model.architecture.rules:
        rest = [one for one in wanted if one not in found]
        constraints = insistent_constraints(model.vocabulary, english=model.architecture.rules)
        found |= batch.write(encoded, rest, constraints, settings.insistent_floor, insist=True)
    return [
        {one: found[row, one] for one in structures if (row, one) in found}
        for row, (_, structures) in enumerate(requests)
    ]


@dataclass(frozen=True)
class _Batch:
    model: Sup
    leaves: list[list[Tree]]
    beam: int

    def syntax(
        self, wanted: Sequence[tuple[int, Structure]], insist: bool
    ) -> tuple[Tensor, list[int]]:
        """Encode each distinct structure, and say which row each request's is."""
        columns: dict[Structure, int] = {}
        places = [columns.setdefault(structure, len(columns)) for _, structure in wanted]
        return self.model.syntax_vectors(list(columns), insist), places

    def write(
        self,
        encoded: Encoded,
        wanted: Sequence[tuple[int, Structure]],
        constraints: Constraints,
        floor: float,
        insist: bool,
    ) -> dict[tuple[int, Structure], Output]:
        if not wanted:
            return {}
        decoder, words = self.model.decoder, self.model.vocabulary.words
        syntax, columns = self.syntax(wanted, insist)
        rows = torch.tensor([row for row, _ in wanted])
        draft = decoder.start(encoded, rows, syntax[columns], encoded.mean[rows])
        addable = torch.tensor([constraints.may_add(word) for word in words])
        required, bound = (
            pad([marks(leaves) for leaves in self.leaves]).bool()[rows, : draft.used.size(1)]
            for marks in (constraints.required, constraints.bound)
        )
        allowed = partial(_allowed, addable, required, bound)
        longest = (~encoded.padding[rows]).sum(1) + _MOST_EXTRA_WORDS
        found: dict[tuple[int, Structure], Output] = {}
        # The pointer's constraints may refuse the likeliest output, and then need the next.
        only_best = not self.model.architecture.pointer
        for done in search(decoder, draft, allowed, floor, self.beam, longest, only_best):
            if (request := wanted[done.request]) not in found:
                source = self.leaves[request[0]]
                output = self._leaves(source, done.actions)
                if any(is_word(leaf.word) for leaf in output) and constraints.accepts(
                    source, output
                ):
                    found[request] = Output(output, math.exp(done.log_probability))
        return found

    def _leaves(self, source: list[Tree], actions: list[int]) -> list[Tree]:
        words = self.model.vocabulary.words
        # Without a pointer, a word that the source has too takes its spelling from there.
        spelt = {} if self.model.architecture.pointer else {leaf.plain: leaf for leaf in source}
        output = []
        for action in actions:
            if action >= len(words):
                output.append(source[action - len(words)])
            else:
                word = words[action]
                added = Tree("." if word in {".", "?"} else "", word=word)
                output.append(spelt.get(word, added))
        return output


def _allowed(
    addable: Tensor, required: Tensor, bound: Tensor, draft: Draft, requests: Tensor, last: Tensor
) -> Tensor:
    """Return the legal next actions, (hypotheses, words + source).

    addable: (words,). required, bound: (requests, source). requests, last: (hypotheses,).
    """
    used, copied = draft.used, (last - len(addable))[:, None]
    required, bound = required[requests], bound[requests]
    forced = (torch.arange(used.size(1)) == copied + 1) & (copied >= 0) & bound
    free = torch.cat([addable.expand(len(used), -1), ~used & ~bound], 1)
    free[:, 0] = ~(required & ~used).any(1)
    if not forced.any():
        return free
    return torch.where(forced.any(1, keepdim=True), functional.pad(forced, (len(addable), 0)), free)
