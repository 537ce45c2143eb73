"""Refusing a model that gives a text several labels, which must not be cut down to one."""

from advsup.errors import AdvsupError


def several_labels(model: str, evidence: str) -> AdvsupError:
    return AdvsupError(
        f"The model {model} can give a text several labels ({evidence}). Comparing sets of labels "
        "needs --multi-label, which this version does not have yet. Wrap the model in a function "
        "that answers for one of its labels: file.py:function."
    )
