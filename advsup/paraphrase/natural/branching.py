"""Finds the single edits that a paraphrasing model finds likely, with their exact probabilities.

The decoder is made to copy the sentence. Wherever another piece is likely enough, a branch leaves
the copy, and writes on until it is likely to take up the sentence again. Unlike sampling, this is
the same on every run, and no edit depends on another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from advsup.neural.seq2seq import Seq2Seq
from advsup.paraphrase.swaps import Swap

_MOST_WORDS_REPLACED, _MOST_PIECES_WRITTEN, _CHOICES = 4, 7, 8


@dataclass(frozen=True)
class _Copy:
    """A sentence's pieces as the decoder would write them, and the first piece of each word."""

    text: str
    ids: list[int]
    offsets: list[tuple[int, int]]
    openings: list[int]

    @classmethod
    def of(cls, text: str, ids: list[int], offsets: list[tuple[int, int]]) -> "_Copy":
        def opens_a_word(at: int) -> bool:
            done = offsets[at - 1][1] if at else 0
            # T5's piece for a bare space has the offsets of the letter after it.
            if at and offsets[at][0] < done and offsets[at][1]:
                return False
            rest = text[done:]
            is_inside = rest[:1].isalnum() or (rest[:1] in "'’-" and rest[1:2].isalnum())
            return not (done and is_inside and text[done - 1] not in '("“[')

        return cls(text, ids, offsets, list(filter(opens_a_word, range(len(ids)))))

    def span(self, first: int, after: int) -> tuple[int, int]:
        start, end = self.offsets[first][0], self.offsets[after - 1][1]
        return start + self.text[start:].startswith(" "), end


@dataclass(frozen=True)
class _Branch:
    sentence: int
    # The piece at which it left the copy, and what it has written since. The copy has neither.
    left_at: int = 0
    written: tuple[int, ...] = ()
    chance: float = 1.0


@torch.inference_mode()
def likely_swaps(
    network: Seq2Seq, prompts: Sequence[str], sentences: Sequence[str], least: float, width: int
) -> list[list[Swap]]:
    """Give each sentence's edits with a probability of at least `least`.

    The prompts are padded to `width` pieces, so that a sentence's batch does not change its edits.
    """
    tokenizer, model, device = network.tokenizer, network.model, network.device
    inputs = tokenizer(list(prompts), padding="max_length", max_length=width, return_tensors="pt")
    mask = inputs.attention_mask.to(device)
    encoded = model.get_encoder()(input_ids=inputs.input_ids.to(device), attention_mask=mask)[0]
    targets = tokenizer(text_target=list(sentences), return_offsets_mapping=True)
    copies = list(map(_Copy.of, sentences, targets.input_ids, targets.offset_mapping))
    found: list[list[Swap]] = [[] for _ in sentences]
    branches, memory = [_Branch(at) for at in range(len(sentences))], None
    pieces, position = [model.config.decoder_start_token_id] * len(branches), 0
    while branches:
        owners = [one.sentence for one in branches]
        output = model(
            encoder_outputs=(encoded[owners],),
            attention_mask=mask[owners],
            decoder_input_ids=torch.tensor(pieces, device=device)[:, None],
            past_key_values=memory,
            use_cache=True,
        )
        chances = output.logits[:, -1].softmax(-1).cpu()
        grown = []
        for row, (branch, next_pieces) in enumerate(zip(branches, chances, strict=True)):
            copy = copies[branch.sentence]
            found[branch.sentence] += _ended(network, copy, branch, next_pieces, least)
            grown += [(row, *one) for one in _grown(copy, branch, position, next_pieces, least)]
        branches, pieces = [one[1] for one in grown], [one[2] for one in grown]
        memory, position = output.past_key_values, position + 1
        memory.reorder_cache(torch.tensor([one[0] for one in grown], device=device).long())
    return found


def _ways_back(copy: _Copy, branch: _Branch) -> dict[int, int]:
    """Give the pieces with which a branch could take up the sentence, and the place of each."""
    places = [at for at in copy.openings if at > branch.left_at][:_MOST_WORDS_REPLACED]
    return {copy.ids[at]: at for at in reversed(places)} if branch.written else {}


def _grown(
    copy: _Copy, branch: _Branch, position: int, chances: Tensor, least: float
) -> Iterator[tuple[_Branch, int]]:
    """Give the branches that go on from this one, each with its next piece."""
    spent = {copy.ids[-1]}
    if not branch.written:
        if position + 1 == len(copy.ids):
            return
        spent.add(copy.ids[position])
        yield branch, copy.ids[position]
        branch = replace(branch, left_at=position)
    elif len(branch.written) == _MOST_PIECES_WRITTEN:
        return
    spent.update(_ways_back(copy, branch))
    best = chances.topk(_CHOICES)
    for chance, piece in zip(best.values.tolist(), best.indices.tolist(), strict=True):
        if piece not in spent and (joint := branch.chance * chance) >= least:
            yield replace(branch, written=(*branch.written, piece), chance=joint), piece


def _ended(
    network: Seq2Seq, copy: _Copy, branch: _Branch, chances: Tensor, least: float
) -> Iterator[Swap]:
    for piece, after in _ways_back(copy, branch).items():
        if (joint := branch.chance * chances[piece].item()) < least:
            continue
        first = max(at for at in copy.openings if at <= branch.left_at)
        pieces = [*copy.ids[first : branch.left_at], *branch.written]
        # A piece that does not open with a space would be glued to the word before.
        before = network.tokenizer.decode(copy.ids[:first], clean_up_tokenization_spaces=False)
        whole = network.tokenizer.decode(
            copy.ids[:first] + pieces, clean_up_tokenization_spaces=False
        )
        start, end = copy.span(first, after)
        new = whole.removeprefix(before)
        is_spaced = not start or new.startswith(" ") == (copy.text[start - 1] == " ")
        is_plain = set(pieces).isdisjoint(network.tokenizer.all_special_ids)
        if is_spaced and is_plain and start < end and new.strip():
            yield Swap(start, end, new.strip(), round(joint, 4))
