"""Say how SUP-T as published uses its latent vector: python recipes/measure_latent.py

Two models overfit 1,000 training questions and are scored on them. The rest are scored on 1,000
sources of Quora dev.
"""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import paper_models as models
import sacrebleu
import torch

from advsup.data.references import load_pairs, quora_training_pairs
from advsup.files import read_lines
from advsup.neural.saving import read_config
from advsup.sup.decoding import Decoding, decode
from advsup.sup.losses import kl_loss
from advsup.sup.model import Sup
from advsup.syntax.parsers import load_parser
from advsup.syntax.tree import Tree
from advsup.text.detokenise import detokenise
from advsup.text.tokens import split_words

SENTENCES = 1000
# A unit is active if its mean varies by more than this between sentences (Burda et al. 2016).
LEAST_VARIANCE = 0.01
HEADS = ("Steps", "KL, nats", "Active units", "Rebuilt exactly, %", "BLEU of the rebuilt")


def parsed(texts: Iterable[str]) -> list[Tree]:
    return load_parser("builtin").parse(list(map(split_words, texts)))


@torch.inference_mode()
def latent_use(folder: Path, trees: list[Tree]) -> str:
    """Each sentence is rebuilt from its latent vector's mean, in its own structure."""
    model = Sup.load(folder)
    encoded = model.encode(trees)
    found = decode(model, [(tree, [model.structure_of(tree)]) for tree in trees], Decoding())
    rebuilt = [" ".join(leaf.plain for it in one.values() for leaf in it.leaves) for one in found]
    texts = [tree.text for tree in trees]
    figures = (
        f"{read_config(folder, 'sup')['history']['steps']:,}",
        f"{kl_loss(encoded.mean, encoded.log_variance):.0f}",
        f"{(encoded.mean.var(0) > LEAST_VARIANCE).sum()} of {model.sizes.latent}",
        f"{100 * fmean(map(str.__eq__, rebuilt, texts)):.1f}",
        f"{sacrebleu.corpus_bleu(rebuilt, [texts], tokenize='none', force=True).score:.1f}",
    )
    return " | ".join(figures)


def overfitted(is_tied: bool) -> tuple[Path, list[Tree]]:
    questions = models.MODELS / "questions.txt"
    sources = dict.fromkeys(source for source, _ in quora_training_pairs(None))
    models.MODELS.mkdir(parents=True, exist_ok=True)
    questions.write_text("\n".join(list(sources)[:SENTENCES]), encoding="utf-8")
    changes = models.NO_STAGE_TWO | {"batch": 64, "architecture.tied_words": is_tied}
    name = "overfitted-tied" if is_tied else "overfitted"
    folder = models.trained(name, "paper", changes, corpus=questions, epochs=30)
    return folder, parsed(map(detokenise, read_lines(questions)))


if __name__ == "__main__":
    dev = parsed(pair.source for pair in load_pairs("quora", "dev").pairs[:SENTENCES])
    rows = {
        "Overfitted, with a row of weights for each word": overfitted(False),
        "Overfitted, with tied words": overfitted(True),
        "Two epochs": (models.two_epochs(), dev),
        "Six epochs": (models.stage_one(), dev),
    }
    print(f"| SUP-T | {' | '.join(HEADS)} |\n|---{'|--:' * len(HEADS)}|")
    for name, row in rows.items():
        print(f"| {name} | {latent_use(*row)} |")
