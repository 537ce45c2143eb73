"""The spelling of labels."""

import re
import unicodedata

# How pandas, R, Excel and databases write a missing value, and how data sets hide a label.
_NO_LABEL = {"", "-1", "nan", "na", "n/a", "#n/a", "<na>", "null", "\\n"}
_NO_LABEL |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_WHOLE_NUMBER = re.compile(r"^'?\+?(-?\d+)(?:[.,]0{0,2}|\.0*)?(?:e\+0+)?$")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f")) | {ord("−"): "-"}


def label_name(label: object) -> str:
    """Labels are matched by name, whatever their case, spacing and full stop; 1.0 is 1."""
    name = " ".join(unicodedata.normalize("NFKC", str(label)).translate(_INVISIBLE).lower().split())
    return _WHOLE_NUMBER.sub(r"\1", re.sub(r"^([^.]+)\.$", r"\1", name))


def clean_label(label: object) -> str | None:
    """A row's label, or None if it is marked as having none."""
    name = label_name(label)
    return None if label is None or name in _NO_LABEL else name
