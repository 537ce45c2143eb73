import pytest
import torch

from advsup.sup.corpus import Census
from advsup.sup.model import Sup
from advsup.sup.settings import Architecture, Sizes
from advsup.sup.vocabulary import Vocabulary
from advsup.syntax.tree import read_tree

WITHOUT_POINTER = {"pointer": False, "rules": False, "known_words": 20}
ARCHITECTURES = {
    "default": Architecture(),
    "paper": Architecture(**WITHOUT_POINTER),
    "tied": Architecture(**WITHOUT_POINTER, tied_words=True),
    "sup-f": Architecture(**WITHOUT_POINTER, control="tree"),
    "vae": Architecture(**WITHOUT_POINTER, control="none", latent_starts_decoder=True),
    "sivae": Architecture(**WITHOUT_POINTER, syntax_encoder="sequence", latent_starts_decoder=True),
    "pointer-f": Architecture(control="tree", known_words=20),
}


@pytest.fixture
def tiny_model():
    def make(trees, variant="default"):
        torch.manual_seed(0)
        census = Census().add([*trees, read_tree("(S (SBAR (X x)) (PP (, ,)))")])
        architecture = ARCHITECTURES[variant]
        sizes = Sizes(width=16, layers=1, syntax=8, latent=4, dropout=0.0, word_vector=6)
        return Sup(Vocabulary.of(census, architecture), sizes, architecture)

    return make
