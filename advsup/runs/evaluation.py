"""The lines of an evaluate run's `examples.jsonl`, and the metrics computed from them."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from statistics import fmean
from typing import Any, Self

from advsup.runs.metrics import rate
from advsup.text.detokenise import detokenise
from advsup.text.tokens import plain_words, split_words

# The paper states no weight. These are the ones that its Table 1 fits.
I_BLEU_WEIGHTS = {"paranmt": 0.15, "quora": 0.3}
DEFAULT_I_BLEU_WEIGHT = 0.15
# Where the published sets split what our tokens keep whole: "gon na", "mr ." and ". . .".
_PUBLISHED_SPLITS = re.compile(r"(?<=\bgon|\bwan)(?=na\b)|(?<=\bgot)(?=ta\b)|(?<=\S)(?=\.+(?: |$))")


@dataclass(frozen=True)
class ScoredPair:
    """`template` is the reference's. Where the model declined, `output` is the source."""

    id: int
    source: str
    reference: str
    template: str
    output: str
    # None for an output that is too long to parse.
    output_template: str | None
    declined: bool
    s_bert: float

    @property
    def is_match(self) -> bool:
        return self.output_template == self.template

    @property
    def is_copy(self) -> bool:
        return plain_words(self.output) == plain_words(self.source)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"match": self.is_match, "copy": self.is_copy})

    @classmethod
    def from_json(cls, line: str) -> Self:
        record = json.loads(line)
        return cls(**{one.name: record[one.name] for one in fields(cls)})


def scoring_tokens(text: str) -> str:
    """The text as the published sets spell it, whether or not it came tokenised.

    BLEU and S-BERT both read this. Ordinary spelling would raise S-BERT above the paper's scale.
    """
    words = " ".join(split_words(detokenise(text))).lower().replace("’", "'").replace('"', "''")
    return _PUBLISHED_SPLITS.sub(" ", words)


def corpus_bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    """BLEU-4, from 0 to 100."""
    from sacrebleu.metrics.bleu import BLEU

    # sacreBLEU would silently cut the longer list.
    pairs = [tuple(map(scoring_tokens, pair)) for pair in zip(outputs, references, strict=True)]
    hypotheses, targets = zip(*pairs, strict=True)
    return BLEU(tokenize="none", force=True).corpus_score(hypotheses, [targets]).score


def i_bleu_formula(weight: float) -> str:
    return f"i-BLEU = BLEU-ref - {weight:g} x BLEU-ori"


def evaluation_metrics(scored: Sequence[ScoredPair], weight: float) -> dict[str, Any]:
    outputs = [one.output for one in scored]
    bleu_ref = corpus_bleu(outputs, [one.reference for one in scored])
    bleu_ori = corpus_bleu(outputs, [one.source for one in scored])
    i_bleu = round(bleu_ref - weight * bleu_ori, 2)
    return {
        "esm": rate(one.is_match for one in scored),
        "copies": rate(one.is_copy for one in scored),
        "declined": rate(one.declined for one in scored),
        "bleu_ref": {"value": round(bleu_ref, 2)},
        "bleu_ori": {"value": round(bleu_ori, 2)},
        "i_bleu": {"value": i_bleu, "weight": weight, "formula": i_bleu_formula(weight)},
        "s_bert": {"value": round(fmean(one.s_bert for one in scored), 4)},
    }
