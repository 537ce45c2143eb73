"""The spelling of labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

# How pandas, R, Excel and databases write a missing value, and how data sets hide a label.
_NO_LABEL = {"", "-1", "nan", "na", "n/a", "#n/a", "<na>", "null", "\\n"}
_NO_LABEL |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_WHOLE_NUMBER = re.compile(r"^'?\+?(-?\d+)(?:[.,]0{0,2}|\.0*)?(?:e\+0+)?$")
_LIST = re.compile(r"[\[({]\s*(?:(['\"]).+\1|\d+)\s*[, ]\s*(?:['\"].+|\d[\d, ]*)[\])}]")
# What may join labels, and how many joined ones it takes to be sure: "home & garden" can be a
# class beside "home" and "garden". By ATIS's custom, "#" makes one class of several.
_JOINERS = {"|": 1, ";": 1, ",": 1, "/": 2, "&": 2, "+": 2, " ": 2}
NO_LABELS = "(none)"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f")) | {ord("−"): "-"}


def label_name(label: object) -> str:
    """Labels are matched by name, whatever their case, spacing and full stop; 1.0 is 1."""
    name = " ".join(unicodedata.normalize("NFKC", str(label)).translate(_INVISIBLE).lower().split())
    return _WHOLE_NUMBER.sub(r"\1", re.sub(r"^([^.]+)\.$", r"\1", name))


def clean_label(label: object) -> str | None:
    """A row's label, or None if it is marked as having none."""
    name = label_name(label)
    return None if label is None or name in _NO_LABEL else name


def set_name(labels: Iterable[object]) -> str:
    """Spell a set of labels as one, such as `billing|delivery`, so that equal sets are equal."""
    return (
        "|".join(sorted({label_name(one).replace("|", "/") for one in labels} - {""})) or NO_LABELS
    )


def labels_in(name: str) -> set[str]:
    return set(map(label_name, name.split("|"))) - {"", NO_LABELS}


def classes_among(names: Iterable[str]) -> set[str]:
    """The classes in a column of label names. -1 is one beside 1 alone, or on a scale past it."""
    found = set(names)
    classes = found - _NO_LABEL
    return classes | (found & {"-1"}) if classes == {"1"} or {"-2", "1"} <= classes else classes


def joined_labels(classes: Collection[str]) -> set[str]:
    """Those that are not one class, but a list of several."""
    found = set(filter(_LIST.fullmatch, classes))
    for joiner, fewest in _JOINERS.items():
        split = {
            name: list(map(str.strip, name.split(joiner))) for name in classes if joiner in name
        }
        places = defaultdict(set)
        for parts in split.values():
            for at, part in enumerate(parts):
                places[part].add(at)
        # In a hierarchy, such as "sport|tennis", a part keeps its place and is no class itself.
        joined = {
            name
            for name, parts in split.items()
            if len(set(parts)) > 1 and all(one in classes or len(places[one]) > 1 for one in parts)
        }
        are_half_stars = all(re.fullmatch(r"\d+,5", name) for name in joined)
        if len(joined) >= fewest and not are_half_stars:
            found |= joined
    return found
