"""Pairing a model's labels with the data's."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from advsup.data.labels import label_name
from advsup.errors import AdvsupError

_BITS, _TRUTHS = ("0", "1"), ("false", "true")
OPPOSITES = (("negative", "positive"), ("neg", "pos"), ("no", "yes"), _TRUTHS, _BITS)
_PREFIX = re.compile(r"^__label__|^label_(?=\d+$)")
_label_name = lru_cache(10_000)(label_name)

# From the model's name for a label to the data's, where the two differ.
Pairing = dict[str, str]
# How often the model gave the first label to a row that has the second.
Votes = Counter[tuple[str, str]]


class DataLabels:
    """`class_names` are in the order of the data set's class numbers, if it has any.

    `spelled` gives each label as the data writes it, which is how `LabelEncoder` sorts them.
    """

    def __init__(
        self,
        names: Sequence[str],
        label_map: Mapping[str, str],
        class_names: Sequence[str],
        spelled: Mapping[str, str],
    ) -> None:
        self.names, self.class_names, self.spelled = names, class_names, spelled
        self._keeps_prefix = any(map(_PREFIX.match, names))
        self.label_map = {self.normalised(a): self.normalised(b) for a, b in label_map.items()}

    def normalised(self, label: object) -> str:
        """transformers' LABEL_0 is 0, and fastText's __label__a is a, unless the data has those."""
        name = _label_name(str(label))
        return name if self._keeps_prefix else _PREFIX.sub("", name)


@dataclass(frozen=True)
class ModelLabels:
    """`names` are all the model's labels if `is_complete`, or else those it was seen to give."""

    names: Sequence[str]
    is_complete: bool = False
    is_ordered: bool = False


def pair_labels(data: DataLabels, model: ModelLabels, votes: Votes) -> Pairing:
    """Give the only plausible pairing. The answers to labelled rows can rule out others."""
    likeliest = _likeliest(votes)
    if len(likeliest) < len(data.names) or _hits(likeliest, votes) < 0.75 * votes.total():
        likeliest = {}
    found = readings(data, model)
    are_numbered = _are_positions(data.names, len(model.names)) and not _any_number(model.names)
    # Scores that come best first have no order to count through.
    if not found and likeliest and are_numbered and model.is_complete and not model.is_ordered:
        found = [likeliest] * (len(model.names) == len(data.names) and not data.label_map)
    if len(found) > 1:
        standing = [a for a in found if all(a is b or _beats(a, b, votes) for b in found)]
        if not standing or 2 * _hits(standing[0], votes) <= votes.total():
            raise refusal(data, model, found)
        found = standing
    if not found:
        raise refusal(data, model, [likeliest] if likeliest else [])
    if found[0] and not data.label_map and (rival := better_pairing(data, found[0], votes)):
        raise AdvsupError(
            f"The data's labels ({listed(data.names)}) are not the model's "
            f"({listed(model.names)}), and its answers show that they do not pair by position. "
            f"Give --label-map a pair for each label. The answers suggest {as_option(rival)}."
        )
    return found[0]


def readings(data: DataLabels, model: ModelLabels) -> list[Pairing]:
    """Give every pairing that the two sets of names allow."""
    ours, theirs = set(data.names), set(model.names)
    if not ours:
        return [{}]
    if data.label_map:
        given = _from_model_to_data(data.label_map, ours)
        renamed = {given.get(label, label) for label in theirs}
        return [given] * _agree(ours, renamed, model.is_complete)
    by_name: list[Pairing] = [{}] if _agree(ours, theirs, model.is_complete) else []
    classes = data.class_names
    if classes and _are_positions(theirs, len(classes)):
        numbered = _pair(_count(len(classes)), classes)
        fits = not model.is_complete or ours <= {numbered.get(label, label) for label in theirs}
        found = [numbered] * fits + by_name * (theirs <= set(classes))
    elif _all_numbers(ours | theirs):
        found = _renumbered(ours, theirs) + by_name
    else:
        found = by_name or _by_position(data, model)
    return [one for at, one in enumerate(found) if one not in found[:at]]


def better_pairing(data: DataLabels, pairing: Pairing, votes: Votes) -> Pairing | None:
    """Two labels that are the wrong way round show in the accuracy. Among more, they may not."""
    rival = _likeliest(votes)
    if len(rival) < 2 or len(data.names) < 3 or not _beats(rival, pairing, votes):
        return None
    right = _hits(rival, votes)
    return rival if 2 * right > votes.total() and _hits(pairing, votes) < 0.75 * right else None


def refusal(data: DataLabels, model: ModelLabels, offers: Sequence[Pairing] = ()) -> AdvsupError:
    spare = [label for label in model.names if label not in data.names] or model.names
    lacking = min(set(data.names).difference(model.names) or data.names)
    same = f"{data.names[0][:30]}={data.names[0][:30]}"
    maps = [as_option(one) or same for one in offers] or [f"{lacking[:30]}={spare[0][:30]}"]
    return AdvsupError(
        f"The data's labels ({listed(data.names)}) are not the model's ({listed(model.names)})"
        f"{', and can be paired in more than one way' * (len(offers) > 1)}. "
        f"Pair them with --label-map, as in {' or '.join(maps)}."
    )


def as_option(pairing: Pairing) -> str:
    """Write a pairing as `--label-map` takes it."""
    return ",".join(f"{ours}={theirs}" for theirs, ours in pairing.items())


def listed(labels: Collection[str]) -> str:
    return ", ".join(label[:60] for label in sorted(labels)[:10]) + ", ..." * (len(labels) > 10)


def _from_model_to_data(label_map: Mapping[str, str], data: Collection[str]) -> Pairing:
    """A map that was plainly written the other way round is understood too."""
    on_left = sum(label in data for label in label_map)
    on_right = sum(label in data for label in label_map.values())
    if on_right > on_left:
        return dict(label_map)
    return {right: left for left, right in label_map.items()}


def _agree(data: set[str], model: set[str], is_complete: bool) -> bool:
    """Say whether a name means the same on both sides. A model may lack a few of the labels."""
    shared = len(data & model)
    if not is_complete:
        # A file of one class, on which the model is always wrong, shares no label with its answers.
        return shared > 0 or data | model in map(set, OPPOSITES)
    if _all_numbers(data):
        return shared >= 0.75 * len(data)
    return 2 * shared > min(len(data), len(model))


def _renumbered(data: set[str], model: set[str]) -> list[Pairing]:
    """One side counts from 0 and the other from 1, or they number the same classes otherwise."""
    if data <= model or model <= data or len(data) < 2:
        return []
    ours, theirs = sorted(data, key=int), sorted(model, key=int)
    if len(ours) == len(theirs):
        return [_pair(theirs, ours), {}]
    step = int(ours[0]) - int(theirs[0])
    shifted = _pair([str(int(label) - step) for label in ours], ours)
    return [shifted, {}] if abs(step) == 1 and data.isdisjoint(theirs[:1]) == (step > 0) else []


def _by_position(data: DataLabels, model: ModelLabels) -> list[Pairing]:
    """Bare numbers on one side count through the other side's names."""
    ours, theirs = _opposites(data.names), _opposites(model.names)
    if theirs == _TRUTHS and (ours or len(data.names) == 2):
        orders = [ours] if ours else [data.names, data.names[::-1]]
        return [_pair(_TRUTHS, order) for order in orders]
    if ours == _BITS and theirs:
        return [_pair(theirs, _BITS)]
    if _any_number(data.names):
        # With a class to spare, 1 could as well be the last label as the second.
        size = len(model.names)
        fits = model.is_ordered and size == len(data.names) and not _any_number(model.names)
        return [_pair(model.names, _count(size))] * (fits and _are_positions(data.names, size))
    order = ours or sorted(data.names)
    if model.is_complete and len(model.names) != len(order):
        return []
    orders = [order]
    if set(order) <= set(data.spelled):
        orders.append(sorted(order, key=data.spelled.__getitem__))
    return [_pair(_count(len(one)), one) for one in orders if _are_positions(model.names, len(one))]


def _likeliest(votes: Votes) -> Pairing:
    """Give the pairs that the model's answers suggest, each on two rows or more."""
    pairs: Pairing = {}
    for (theirs, ours), rows in sorted(votes.items(), key=lambda item: (-item[1], item[0])):
        if rows > 1 and theirs not in pairs and ours not in pairs.values():
            pairs[theirs] = ours
    return dict(sorted(pairs.items(), key=lambda pair: pair[1]))


def _beats(first: Pairing, second: Pairing, votes: Votes) -> bool:
    """Run a sign test, at two standard deviations, on the rows that only one gets right."""
    wins, losses = (
        sum(n for (a, b), n in votes.items() if one.get(a, a) == b != other.get(a, a))
        for one, other in ((first, second), (second, first))
    )
    return wins > losses and wins - losses >= 2 * math.sqrt(wins + losses)


def _hits(pairing: Pairing, votes: Votes) -> int:
    return sum(n for (theirs, ours), n in votes.items() if pairing.get(theirs, theirs) == ours)


def _pair(theirs: Sequence[str], ours: Sequence[str]) -> Pairing:
    return {} if list(theirs) == list(ours) else dict(zip(theirs, ours, strict=True))


def _opposites(names: Collection[str]) -> Sequence[str] | None:
    """Negative is 0 and positive is 1, in whichever order they come, and even if one is absent."""
    return next((pair for pair in OPPOSITES if set(names) <= set(pair)), None)


def _count(size: int) -> list[str]:
    return list(map(str, range(size)))


def _are_positions(labels: Collection[str], size: int) -> bool:
    return set(labels) <= set(_count(size))


def _any_number(labels: Collection[str]) -> bool:
    return any(map(str.isdigit, labels))


def _all_numbers(labels: Collection[str]) -> bool:
    return all(re.fullmatch(r"-?[0-9]{1,18}", label) for label in labels)
