"""Pairing a model's labels with the data's."""

from collections.abc import Collection, Mapping, Sequence

from advsup.errors import AdvsupError
from advsup.progress import notify

_SENTIMENTS = ("negative", "positive")


def pair_labels(
    data: Collection[str], model: Sequence[str], complete: bool, label_map: Mapping[str, str]
) -> dict[str, str]:
    """The data's name for each label of the model that goes by another.

    `model` is every label of the model, in its order, if `complete`; else those seen so far.
    """
    if not data:
        return {}
    names = _from_model_to_data(label_map, data)
    renamed = {names.get(label, label) for label in model}
    if _agree(set(data), renamed, complete):
        return names
    if not names and (by_position := _pair_by_position(data, model, complete)):
        pairs = ",".join(f"{ours}={theirs}" for theirs, ours in by_position.items())
        notify(f"Labels are paired by position, as with --label-map {pairs}")
        return by_position
    raise AdvsupError(
        f"The data's labels ({_listed(data)}) are not the model's ({_listed(model)}). "
        f"Pair them with --label-map, as in {min(set(data) - renamed)[:30]}={model[0][:30]}."
    )


def class_numbers(class_names: Sequence[str]) -> dict[str, str]:
    """As a label map: a model that was trained on a data set's class numbers answers with those."""
    if any(map(str.isdigit, class_names)):
        return {}
    return {name: str(number) for number, name in enumerate(class_names)}


def _from_model_to_data(label_map: Mapping[str, str], data: Collection[str]) -> dict[str, str]:
    """A map that was plainly written the other way round is understood too."""
    on_left = sum(label in data for label in label_map)
    on_right = sum(label in data for label in label_map.values())
    if on_right > on_left:
        return dict(label_map)
    return {right: left for left, right in label_map.items()}


def _agree(data: set[str], model: set[str], complete: bool) -> bool:
    if complete:
        return data <= model
    # A file of one class, on which the model is always wrong, shares no label with its answers.
    both = data | model
    return bool(data & model) or both in ({*_SENTIMENTS}, {"0", "1"})


def _pair_by_position(
    data: Collection[str], model: Sequence[str], complete: bool
) -> dict[str, str] | None:
    """Bare numbers on one side count through the other side's names."""
    data_order, model_order = _order(sorted(data)), _order(model)
    if _are_positions(model, len(data_order)) and not any(map(str.isdigit, data)):
        fits = not complete or len(model) == len(data_order)
        return {str(at): name for at, name in enumerate(data_order)} if fits else None
    if _are_positions(data, len(model_order)) and not any(map(str.isdigit, model)):
        # With a class to spare, 1 could as well be the last label as the second.
        fits = model_order == _SENTIMENTS or (complete and len(model) == len(data))
        return {name: str(at) for at, name in enumerate(model_order)} if fits else None
    return None


def _order(names: Sequence[str]) -> Sequence[str]:
    """Negative is 0 and positive is 1, in whichever order they come, and even if one is absent."""
    return _SENTIMENTS if set(names) <= set(_SENTIMENTS) else names


def _are_positions(labels: Collection[str], size: int) -> bool:
    return set(labels) <= set(map(str, range(size)))


def _listed(labels: Collection[str]) -> str:
    return ", ".join(label[:30] for label in sorted(labels)[:10]) + ", ..." * (len(labels) > 10)
