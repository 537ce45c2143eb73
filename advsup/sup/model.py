"""SUP and its baselines: one conditional VAE, whose parts an Architecture chooses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from advsup.errors import stored
from advsup.neural import devices, saving
from advsup.sup.decoder import Decoder
from advsup.sup.encoders import Encoded, FeatureEncoder, PlainEncoder
from advsup.sup.inputs import Structure, feature_tensor, feature_values, plain_leaves, rooted
from advsup.sup.pointer_decoder import PointerDecoder
from advsup.sup.settings import Architecture, Sizes
from advsup.sup.syntax_encoders import NoSyntax, SequenceAutoencoder, Syntax, TreeEncoder
from advsup.sup.vocabulary import INSISTENT_ROOT, ROOT, Vocabulary
from advsup.sup.word_decoder import TiedDecoder, WordDecoder
from advsup.sup.word_vectors import PieceVectors, WordTable, WordVectors
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree

SHIPPED = saving.SHIPPED / "sup"
_TEMPLATES_REMEMBERED = 2000


class Sup(nn.Module):
    word_vectors: WordVectors
    sentence_encoder: nn.Module
    tree_encoder: nn.Module
    decoder: Decoder

    def __init__(self, vocabulary: Vocabulary, sizes: Sizes, architecture: Architecture) -> None:
        super().__init__()
        self.vocabulary, self.sizes, self.architecture = vocabulary, sizes, architecture
        table = WordTable(vocabulary, sizes.word_vector) if vocabulary.known else None
        self.word_vectors = table or PieceVectors()
        inputs = self.word_vectors.width
        if architecture.pointer or not table:
            self.sentence_encoder = FeatureEncoder(inputs, feature_values(vocabulary), sizes)
            self.decoder = PointerDecoder(vocabulary, sizes)
        else:
            self.sentence_encoder = PlainEncoder(inputs, sizes.width, sizes.latent)
            writer = TiedDecoder if architecture.tied_words else WordDecoder
            self.decoder = writer(vocabulary, sizes, architecture, lambda: table.table.weight)
            table.requires_grad_(not architecture.tied_words)
        if architecture.control == "none":
            self.tree_encoder = NoSyntax()
        elif architecture.syntax_encoder == "sequence":
            self.tree_encoder = SequenceAutoencoder(vocabulary, sizes.syntax)
        else:
            whole_trees = architecture.control == "tree"
            self.tree_encoder = TreeEncoder(vocabulary, sizes.syntax, whole_trees)
        self._known_syntax: dict[tuple[Structure, bool], Tensor] = {}
        bag_size = sizes.word_vector if architecture.tied_words else vocabulary.bag_size
        self.bag_of_words = nn.Linear(sizes.latent, bag_size)
        if architecture.rules:
            self.fit_words = nn.Linear(sizes.width, sizes.width)
            self.fit_source = nn.Linear(sizes.width, sizes.width)
            self.fit_template = nn.Linear(sizes.syntax, sizes.width)

    def encode(self, trees: Sequence[Tree], drop_features: float = 0.0) -> Encoded:
        """Each source loses all its tags and phrase boundaries with probability `drop_features`."""
        vectors, padding = self.word_vectors.padded(plain_leaves(trees))
        features = None
        if self.architecture.pointer:
            features = feature_tensor(trees, self.vocabulary, padding)
            if drop_features:
                features = features * (torch.rand(len(trees), 1, 1) >= drop_features)
        return self.sentence_encoder(vectors, padding, features)

    def bag_logits(self, latent: Tensor) -> Tensor:
        """Score the bag's words from (sources, latent), as in equation 6: (sources, words)."""
        found = self.bag_of_words(latent)
        return self.decoder.logits(found) if isinstance(self.decoder, TiedDecoder) else found

    def structure_of(self, tree: Tree) -> Structure:
        """Return as much of a tree as this model takes as its control."""
        return tree if self.architecture.control == "tree" else Template.of(tree)

    def control(self, structure: Structure, insist: bool = False) -> Tree:
        """Only a model that can decline has to be told not to."""
        return rooted(structure, INSISTENT_ROOT if insist and self.architecture.rules else ROOT)

    def syntax(self, controls: Sequence[Tree]) -> Syntax:
        return self.tree_encoder(controls)

    def syntax_vectors(self, structures: Sequence[Structure], insist: bool) -> Tensor:
        """Encode structures as (structures, syntax width). Templates recur, so theirs are kept."""
        known = self._known_syntax
        found = {one: known[one, insist] for one in structures if (one, insist) in known}
        if new := [one for one in structures if one not in found]:
            vectors = self.syntax([self.control(one, insist) for one in new]).vectors
            found.update(zip(new, vectors, strict=True))
            if len(known) < _TEMPLATES_REMEMBERED:
                known |= {(one, insist): found[one] for one in new if isinstance(one, Template)}
        return torch.stack([found[one] for one in structures])

    def train(self, mode: bool = True) -> Sup:
        """Training and loading both end by setting the mode, and outdate what was kept."""
        self._known_syntax.clear()
        return super().train(mode)

    def fit_logits(self, encoded: Encoded, syntax: Tensor) -> Tensor:
        """Score whether each source can be said in each template: (sources, templates).

        syntax: (templates, syntax width), from the tree encoder.
        """
        evidence = functional.relu(self.fit_words(encoded.states))
        pooled = evidence.masked_fill(encoded.padding[..., None], 0).max(1).values
        return (self.fit_source(pooled) @ self.fit_template(syntax).T).float()

    def save(self, folder: Path, notes: dict[str, Any]) -> None:
        shape = {"sizes": asdict(self.sizes), "architecture": asdict(self.architecture)}
        config = {**shape, **notes, "vocabulary": asdict(self.vocabulary)}
        saving.save_model(self, folder, "sup", config)

    @classmethod
    def load(cls, folder: Path = SHIPPED) -> Sup:
        config = saving.read_config(folder, "sup")
        with stored(folder / saving.CONFIG_FILE, saving.RESTORE):
            architecture = Architecture(**config.get("architecture", {}))
            model = cls(Vocabulary(**config["vocabulary"]), Sizes(**config["sizes"]), architecture)
        saving.load_weights(model, folder)
        return model.to(devices.current())
