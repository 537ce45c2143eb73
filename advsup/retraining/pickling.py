"""Saving a refitted scikit-learn pipeline where `--save-model` says."""

import pickle
from pathlib import Path
from typing import Any

from advsup.access import Access
from advsup.errors import AdvsupError
from advsup.files import Output
from advsup.user_code.files import PICKLE_SUFFIXES
from advsup.victims.protocol import Classifier
from advsup.victims.scikit import ScikitClassifier


def pickle_output(original: Classifier | None, path: str | Path) -> Output:
    """Give the file to write, and refuse now what would otherwise fail after the training."""
    if not isinstance(original, ScikitClassifier) or not original.can_refit:
        raise AdvsupError(
            "--save-model is for a scikit-learn pipeline that is retrained. Leave it out: "
            "any other retrained model is saved in the run folder."
        )
    if Path(path).suffix not in PICKLE_SUFFIXES:
        raise AdvsupError(f"Give --save-model a file name ending in {', '.join(PICKLE_SUFFIXES)}.")
    try:
        pickle.dumps(original.estimator)
    except Exception as error:  # pickle raises whatever the object does
        raise AdvsupError(
            f"The model cannot be pickled ({error}). Leave out --save-model, and take run.model "
            "from advsup.augment in Python, or fit your pipeline on the augmented file."
        ) from error
    return Output(Path(path), "--save-model")


def save_pickle(estimator: Any, output: Output, access: Access) -> Path:
    """Save a plain pickle, which joblib reads too. Its vocabulary is as private as the data."""
    return output.write(lambda path: path.write_bytes(pickle.dumps(estimator)), access)
