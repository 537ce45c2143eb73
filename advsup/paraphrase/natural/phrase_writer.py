"""Writing a sentence phrase by phrase, after the labels of a template.

The model reads each label as one vector, and only says when a phrase is over. The next label is
then put before it, so it can neither skip a phrase nor stop early.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from advsup.neural.batching import width_batches
from advsup.neural.pieces import pad
from advsup.neural.seq2seq import Seq2Seq
from advsup.syntax.template import Template

_PADDED_TO, _MOST_PIECES, _PIECES_AT_ONCE = 8, 160, 4096
_UNSCORED = -100


class Request(NamedTuple):
    """The phrase at `detour` opens with the piece of this `rank`, where 0 is the likeliest."""

    text: str
    template: Template
    detour: int = 0
    rank: int = 0


class Written(NamedTuple):
    text: str
    log_probability: float


# A request, with the text of each of its template's phrases.
Lesson = tuple[Request, Sequence[str]]


class PhraseWriter:
    """Ids below zero stand for labels."""

    def __init__(self, network: Seq2Seq) -> None:
        self._network, self._end = network, network.tokenizer.eos_token_id
        self._start = network.model.config.decoder_start_token_id
        self._table = network.model.get_input_embeddings()
        self._label_ids: dict[str, int] = {}
        self._label_vectors: list[Tensor] = []

    def length(self, lesson: Lesson) -> int:
        return len(self._prompt(lesson[0])) + len(self._answer(lesson))

    def loss(self, lessons: Sequence[Lesson]) -> Tensor:
        """Give the mean surprisal of the phrases' pieces and ends."""
        answers, device = list(map(self._answer, lessons)), self._network.device
        ends = [[self._end if it < 0 else it for it in one[2:]] + [self._end] for one in answers]
        states, mask = self._read([self._prompt(request) for request, _ in lessons])
        return self._network.model(
            encoder_outputs=(states,),
            attention_mask=mask,
            decoder_inputs_embeds=self._vectors(pad(answers, self._start, device)),
            labels=pad([[_UNSCORED, *one] for one in ends], _UNSCORED, device),
            use_cache=False,
        ).loss

    @torch.inference_mode()
    def write(self, requests: Sequence[Request]) -> list[Written | None]:
        """Give None where a sentence is too long, or where its answer does not end."""
        found: dict[Request, Written] = {}
        measured = ((len(self._prompt(one)), one) for one in dict.fromkeys(requests))
        for batch, width in width_batches(measured, _PADDED_TO, _MOST_PIECES, _PIECES_AT_ONCE):
            found |= self._write_batch(batch, width)
        return [found.get(one) for one in requests]

    def _write_batch(self, requests: list[Request], width: int) -> dict[Request, Written]:
        device, found = self._network.device, {}
        states, mask = self._read(list(map(self._prompt, requests)), width)
        drafts = [
            _Draft(one, [self._label(it) for it in one.template.children]) for one in requests
        ]
        last, memory = [[self._start, one.last] for one in drafts], None
        for _ in range(2 * width):
            output = self._network.model(
                encoder_outputs=(states,),
                attention_mask=mask,
                decoder_inputs_embeds=self._vectors(torch.tensor(last, device=device)),
                past_key_values=memory,
                use_cache=True,
            )
            scores = output.logits[:, -1].log_softmax(-1)
            scores[[one.last < 0 for one in drafts], self._end] = -torch.inf
            best = scores.topk(1 + max(one.request.rank for one in drafts))
            for draft, *options in zip(drafts, *(it.tolist() for it in best), strict=True):
                if draft.take(*options, self._end):
                    texts = self._network.tokenizer.batch_decode(draft.phrases, True)
                    found[draft.request] = Written(" ".join(texts), draft.log_probability)
            rows = [at for at, one in enumerate(drafts) if one.request not in found]
            if not rows:
                break
            memory = output.past_key_values
            if len(rows) < len(drafts):
                drafts, states, mask = [drafts[at] for at in rows], states[rows], mask[rows]
                memory.reorder_cache(torch.tensor(rows, device=device))
            last = [[one.last] for one in drafts]
        return found

    def _read(self, prompts: Sequence[list[int]], width: int = 0) -> tuple[Tensor, Tensor]:
        """Return (prompts, width, states), and (prompts, width) that is false past the end."""
        ids = pad([*prompts, [0] * width], 0, self._network.device)[:-1]
        lengths = ids.new_tensor(list(map(len, prompts)))
        mask = torch.arange(ids.size(1), device=ids.device) < lengths[:, None]
        encoder = self._network.model.get_encoder()
        return encoder(inputs_embeds=self._vectors(ids), attention_mask=mask)[0], mask

    def _prompt(self, request: Request) -> list[int]:
        labels = request.template.top, *request.template.children
        return [*map(self._label, labels), *self._pieces(request.text), self._end]

    def _answer(self, lesson: Lesson) -> list[int]:
        ids = [self._start]
        for label, phrase in zip(lesson[0].template.children, lesson[1], strict=True):
            ids += [self._label(label), *self._pieces(phrase)]
        return ids

    def _pieces(self, text: str) -> list[int]:
        return self._network.tokenizer(text, add_special_tokens=False).input_ids

    def _label(self, label: str) -> int:
        """A label's vector is made from its spelling, so any parser's labels have one."""
        if label not in self._label_ids:
            vectors = self._table(
                torch.tensor(self._pieces(f"{label}:"), device=self._network.device)
            )
            self._label_vectors.append(vectors.sum(0) / len(vectors) ** 0.5)
            self._label_ids[label] = -len(self._label_vectors)
        return self._label_ids[label]

    def _vectors(self, ids: Tensor) -> Tensor:
        labels = functional.embedding((-1 - ids).clamp(min=0), torch.stack(self._label_vectors))
        return torch.where(ids[..., None] < 0, labels, self._table(ids.clamp(min=0)))


class _Draft:
    def __init__(self, request: Request, labels: Sequence[int]) -> None:
        self.request, self._labels, self.last = request, labels, labels[0]
        self.phrases: list[list[int]] = [[]]
        self.log_probability = 0.0

    def take(self, scores: Sequence[float], pieces: Sequence[int], end: int) -> bool:
        """Go on with one of the likeliest `pieces`, and say whether the sentence is whole."""
        is_detour = self.last < 0 and len(self.phrases) == self.request.detour + 1
        rank = self.request.rank if is_detour else 0
        self.log_probability += scores[rank]
        if pieces[rank] != end:
            self.last = pieces[rank]
            self.phrases[-1].append(self.last)
        elif len(self.phrases) == len(self._labels):
            return True
        else:
            self.last = self._labels[len(self.phrases)]
            self.phrases.append([])
        return False
