"""A torch module with the function that makes its input. advsup switches its dropout off.

advsup attack --dataset demo --model classifiers/torch_module.py:model
"""

import re

import torch
from torch import Tensor, nn

VOCABULARY = "<other> bad boring broken cold dull slow excellent fun good great love warm".split()


class BagOfWords(nn.Module):
    labels = ["negative", "positive"]  # names the columns of the output

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(len(VOCABULARY), len(self.labels), padding_idx=0)
        self.dropout = nn.Dropout(0.5)

    def forward(self, ids: Tensor) -> Tensor:
        """(texts, words) to logits, (texts, classes)."""
        return self.dropout(self.words(ids)).sum(1)


def encode(texts: list[str]) -> Tensor:
    """May also return a tuple or a dict of the arguments of `forward`."""
    known = (filter(VOCABULARY.__contains__, re.findall(r"\w+", text.lower())) for text in texts)
    rows = [torch.tensor([0, *map(VOCABULARY.index, words)]) for words in known]
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)


module = BagOfWords()
# Load your own here: module.load_state_dict(torch.load("weights.pt", weights_only=True))
module.load_state_dict({"words.weight": torch.tensor([[0.0, 0]] + [[1, 0]] * 6 + [[0, 1]] * 6)})
model = (module, encode)
