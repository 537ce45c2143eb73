"""The paraphrases that a model is trained on besides its examples, and the weight of each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from advsup.data.examples import Example


@dataclass(frozen=True)
class Augmentation:
    """It holds paraphrases to train on, each with the example that it came from."""

    pairs: Sequence[tuple[Example, str]] = ()
    # An original counts this many times as much as a paraphrase.
    original_weight: float = 1.0
    # The weight of the loss that pulls a paraphrase's scores to its source's.
    consistency: float = 0.0
    # If set, every text has this many shares. Each paraphrase takes one, and the original the rest,
    # so that no text and no label counts for more because it has more paraphrases.
    shares: int = 0

    def counts(self, examples: Sequence[Example]) -> list[int]:
        """Give the shares of each example, and then of each paraphrase."""
        waiting, counts = Counter((it.text, it.label) for it, _ in self.pairs), []
        for example in examples:
            given = min(waiting[example.text, example.label], max(self.shares - 1, 0))
            waiting[example.text, example.label] -= given
            counts.append(max(self.shares, 1) - given)
        return counts + [1] * len(self.pairs)

    def weights(self, examples: Sequence[Example]) -> list[float]:
        """Give the weights in a loss, where an example with no paraphrase has 1."""
        if self.shares:
            return [count / self.shares for count in self.counts(examples)]
        return [1.0] * len(examples) + [1 / self.original_weight] * len(self.pairs)
