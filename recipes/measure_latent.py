"""Say whether a model without a pointer uses its latent vector.

python recipes/measure_latent.py MODEL [TREES]

The sentences are the first 1,000 of a file of bracketed trees, or the sources of Quora dev.
"""

import sys
from pathlib import Path
from statistics import fmean

import sacrebleu
import torch

from advsup.data.references import load_pairs
from advsup.sup.decoding import Decoding, decode
from advsup.sup.losses import kl_loss
from advsup.sup.model import Sup
from advsup.syntax.parsers import load_parser
from advsup.syntax.tree import Tree
from advsup.syntax.tree_shards import read_shard
from advsup.text.tokens import split_words

SENTENCES = 1000
# A unit is active if its mean varies by more than this between sentences (Burda et al. 2016).
LEAST_VARIANCE = 0.01
HEADS = ("KL, nats", "Active units", "Rebuilt exactly, %", "BLEU of the rebuilt")


def dev_trees() -> list[Tree]:
    pairs = load_pairs("quora", "dev").pairs[:SENTENCES]
    return load_parser("builtin").parse([split_words(pair.source) for pair in pairs])


@torch.inference_mode()
def latent_use(folder: Path, trees: list[Tree]) -> str:
    """Each sentence is rebuilt from its latent vector's mean, in its own structure."""
    model = Sup.load(folder)
    encoded = model.encode(trees)
    found = decode(model, [(tree, [model.structure_of(tree)]) for tree in trees], Decoding())
    rebuilt = [" ".join(leaf.plain for it in one.values() for leaf in it.leaves) for one in found]
    texts = [tree.text for tree in trees]
    figures = (
        f"{kl_loss(encoded.mean, encoded.log_variance):.0f}",
        f"{(encoded.mean.var(0) > LEAST_VARIANCE).sum()} of {model.sizes.latent}",
        f"{100 * fmean(map(str.__eq__, rebuilt, texts)):.1f}",
        f"{sacrebleu.corpus_bleu(rebuilt, [texts], tokenize='none', force=True).score:.1f}",
    )
    return " | ".join(figures)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    sentences = read_shard(Path(sys.argv[2]))[:SENTENCES] if sys.argv[2:] else dev_trees()
    print(" | ".join(HEADS), latent_use(Path(sys.argv[1]), sentences), sep="\n")
