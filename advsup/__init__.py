"""Finds the sentence structures that break a text classifier.

Each command of `advsup` is one function here, with the same names for its options.
"""

from advsup.api import attack, augment
from advsup.errors import AdvsupError
from advsup.experiments.evaluate import evaluate
from advsup.experiments.paraphrasing import paraphrase
from advsup.experiments.rate import rate
from advsup.experiments.train import train
from advsup.report.formats import report
from advsup.version import __version__

__all__ = [
    "AdvsupError",
    "__version__",
    "attack",
    "augment",
    "evaluate",
    "paraphrase",
    "rate",
    "report",
    "train",
]
