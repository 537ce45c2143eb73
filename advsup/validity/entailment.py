"""`--check hf:NAME`: any entailment model, asked in both directions."""

from collections.abc import Sequence
from dataclasses import astuple

from advsup.cache import cached, code_hash
from advsup.errors import AdvsupError
from advsup.hub import model_version
from advsup.text.penn import unescape
from advsup.text.sentences import split_sentences
from advsup.validity.protocol import EMPTY, SCORE_DIGITS, Verdict
from advsup.victims.checkpoint import ADAPTER_CONFIG, Checkpoint

# With nli-deberta-v3-xsmall, this accepts most free rewordings and few changes of meaning.
_LEAST_ENTAILMENT = 0.9
_FORWARD, _BACKWARD = "it does not follow from the source", "the source does not follow from it"


class EntailmentCheck:
    """Only the model's config is read until there is a pair to check."""

    def __init__(self, source: str) -> None:
        self._model = Checkpoint(source)
        if self._model.entailment is None:
            raise AdvsupError(
                f"{source} cannot be the check: none of its labels "
                f"({', '.join(self._model.labels[:10])}) is named entailment. Give an NLI model, "
                "such as hf:cross-encoder/nli-deberta-v3-xsmall, or name the label in config.json."
            )
        version = model_version(self._model.source, ("config.json", ADAPTER_CONFIG))
        self.name = f"hf:{self._model.name.partition('@')[0]}@{version}"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        settings = "entailment", code_hash(), self.name
        return cached(settings, pairs, self._verdicts, astuple, lambda row: Verdict(*row))

    def _verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        verdicts, longest = dict.fromkeys(pairs, EMPTY), self._model.longest
        changed = {pair: _changed(*pair) for pair in verdicts if all(map(str.strip, pair))}
        old, new = ([sides[at] for sides in changed.values()] for at in (0, 1))
        rows = {}
        both_ways = zip(self._model.encode(old, new), self._model.encode(new, old), strict=True)
        for pair, ways in zip(changed, both_ways, strict=True):
            if (length := max(len(row["input_ids"]) for row in ways)) <= longest:
                rows[pair] = ways
            else:
                size = f"{length:,} tokens; the model reads {longest:,}"
                verdicts[pair] = Verdict(False, f"what changed is too long to check ({size})", 0.0)
        if rows:
            logits = self._model.logits([row for ways in rows.values() for row in ways])
            scores = logits.softmax(-1)[:, self._model.entailment].nan_to_num().tolist()
            verdicts.update(zip(rows, map(_verdict, scores[::2], scores[1::2]), strict=True))
        return [verdicts[pair] for pair in pairs]


def _verdict(forward: float, backward: float) -> Verdict:
    if (score := round(min(forward, backward), SCORE_DIGITS)) >= _LEAST_ENTAILMENT:
        return Verdict(True, None, score)
    fault = _FORWARD if forward <= backward else _BACKWARD
    return Verdict(False, f"{fault} (entailment {score:.2f})", score)


def _changed(source: str, candidate: str) -> tuple[str, str]:
    """Leave out the sentences that both texts have, which would drown a small change."""
    # A tokenizer refuses the stand-in for a byte that could not be decoded.
    source, candidate = (
        unescape(it).encode(errors="replace").decode() for it in (source, candidate)
    )
    before, after = (list(map(str, split_sentences(it))) for it in (source, candidate))
    shared = set(before) & set(after)
    old, new = (" ".join(one for one in side if one not in shared) for side in (before, after))
    return (old, new) if shared and old and new else (source, candidate)
