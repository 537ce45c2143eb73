"""Finds the rewordings that break a text classifier.

Each command of `advsup` is one function here, with the same names for its options.
"""

from advsup.api import attack, augment
from advsup.checking.command import check
from advsup.errors import AdvsupError
from advsup.evaluation.command import evaluate
from advsup.paraphrase.command import paraphrase
from advsup.rating.command import rate
from advsup.reporting.comparison import compare
from advsup.reporting.formats import report
from advsup.training.command import train
from advsup.version import __version__

__all__ = [
    "AdvsupError",
    "__version__",
    "attack",
    "augment",
    "check",
    "compare",
    "evaluate",
    "paraphrase",
    "rate",
    "report",
    "train",
]
