"""SUP: a conditional VAE over a sentence and a template, with a pointer."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from torch.nn import functional

from advsup.neural import saving
from advsup.sup.decoder import PointerDecoder
from advsup.sup.encoders import Encoded, SentenceEncoder, TreeEncoder
from advsup.sup.inputs import feature_values
from advsup.sup.vocabulary import Vocabulary

SHIPPED = saving.SHIPPED / "sup"


@dataclass(frozen=True)
class Sizes:
    width: int = 256
    layers: int = 2
    syntax: int = 96
    latent: int = 64
    dropout: float = 0.1


class Sup(nn.Module):
    def __init__(self, vocabulary: Vocabulary, sizes: Sizes) -> None:
        super().__init__()
        self.vocabulary, self.sizes = vocabulary, sizes
        self.sentence_encoder = SentenceEncoder(
            feature_values(vocabulary), sizes.width, sizes.layers, sizes.latent, sizes.dropout
        )
        self.tree_encoder = TreeEncoder(len(vocabulary.labels), sizes.syntax)
        self.decoder = PointerDecoder(
            len(vocabulary.words), sizes.width, sizes.syntax, sizes.latent
        )
        self.bag_of_words = nn.Linear(sizes.latent, len(vocabulary.bag_pieces))
        self.fit_words = nn.Linear(sizes.width, sizes.width)
        self.fit_source = nn.Linear(sizes.width, sizes.width)
        self.fit_template = nn.Linear(sizes.syntax, sizes.width)

    def fit_logits(self, encoded: Encoded, syntax: Tensor) -> Tensor:
        """Whether each source can be said in each template: (sources, templates).

        syntax: (templates, syntax width), from the tree encoder.
        """
        evidence = functional.relu(self.fit_words(encoded.states))
        pooled = evidence.masked_fill(encoded.padding[..., None], 0).max(1).values
        return (self.fit_source(pooled) @ self.fit_template(syntax).T).float()

    def save(self, folder: Path, notes: dict[str, Any]) -> None:
        config = {"sizes": asdict(self.sizes), **notes, "vocabulary": asdict(self.vocabulary)}
        saving.save_model(self, folder, "sup", config)

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Sup:
        config = saving.read_config(folder, "sup")
        model = cls(Vocabulary(**config["vocabulary"]), Sizes(**config["sizes"]))
        saving.load_weights(model, folder)
        return model
