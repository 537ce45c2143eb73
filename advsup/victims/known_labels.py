"""The labels that a model is known to have. Any other answer is an error, and never a flip."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from difflib import get_close_matches

from advsup.credentials import masked
from advsup.data.labels import label_name
from advsup.errors import AdvsupError
from advsup.victims.answers import quoted
from advsup.victims.labels import (
    OPPOSITES,
    DataLabels,
    ModelLabels,
    Votes,
    as_option,
    better_pairing,
    listed,
    pair_labels,
)
from advsup.victims.protocol import Prediction
from advsup.victims.worded_answers import is_excuse, is_name, label_in, labels_among

# A source, the model's answer to it, and its label in the data.
Seen = tuple[str, Prediction, str | None]
_ROWS_TO_MISS_A_LABEL = 10


class KnownLabels:
    """`names` gives the data's name for each answer that counts as a label."""

    def __init__(
        self, data: DataLabels, declared: ModelLabels | None, seen: Sequence[Seen]
    ) -> None:
        """Raises ValueError if no answer is a label, and AdvsupError if the labels do not pair."""
        ours = _with_opposites(
            {*data.names, *data.class_names, *data.label_map, *data.label_map.values()}
        )
        self.data, self.model = data, declared or _undeclared_labels(seen, ours, data.normalised)
        votes: Votes = Counter()
        theirs = set(self.model.names)
        for _, answer, label in seen:
            if label and (name := label_in(data.normalised(answer.label), theirs)):
                votes[name, label] += 1
        self.pairing = pairing = pair_labels(data, self.model, votes)
        if not declared:
            # The data's number for a class could be the model's number for another.
            taken = {one for one in pairing.values() if one.lstrip("-").isdigit()}
            theirs = _with_opposites(theirs | set(pairing)) | ours - taken
        self.names = {name: pairing.get(name, name) for name in theirs}
        are_numbers = all(map(str.isdigit, data.names)) and not data.label_map
        self.better = better_pairing(data, pairing, votes) if are_numbers else None
        self.is_declared, self.gives_several = bool(declared), _gives_several(seen)

    @property
    def lacking(self) -> set[str]:
        """Give the labels of the data that the model is known not to have."""
        if not self.model.is_complete:
            return set()
        return set(self.data.names).difference(map(self.renamed, self.model.names))

    def renamed(self, label: str) -> str:
        """Give the data's name for one of the model's labels."""
        name = self.data.normalised(label)
        return self.pairing.get(name, name)

    def label_of(self, prediction: Prediction) -> str | None:
        """Give the data's name for the model's answer, or None if the answer is no label."""
        if prediction.scores and not self._can_decide(prediction.scores):
            return None
        name = self.data.normalised(prediction.label)
        if found := label_in(name, self.names):
            return self.names[found]
        # A model that scores only its best few labels shows the others one by one.
        scored = set(map(self.data.normalised, prediction.scores or ()))
        new = scored.difference(self.names)
        is_scored = name in new and new < scored and not any(map(is_excuse, new))
        # A classifier has two classes at least, though a file of one may have shown only that.
        is_second = len(self.names) == 1 and len(name.split()) <= 2 and is_name(name, self.names)
        is_label = (is_scored or is_second) and not self.is_declared
        return name if is_label and not _holds_secret(prediction) else None

    def _can_decide(self, scores: Mapping[str, float]) -> bool:
        """Scores that are all 0 choose no label, and a row of another width is not the model's."""
        is_row = self.model.is_complete and all(map(str.isdigit, scores))
        return any(scores.values()) and not (is_row and len(scores) != len(self.model.names))

    def warnings(self, answered: Collection[str], rows_by_label: Mapping[str, int]) -> list[str]:
        """The warnings name labels, but no answer that could be a piece of a text."""
        found = []
        if self.gives_several:
            found.append(
                "The model seems to give several labels to one text, and only the one with the "
                "highest score is compared. Sets of labels need --multi-label."
            )
        if self.better:
            found.append(
                "The model seems to number the classes in another order than the data. "
                f"If so, use --label-map {as_option(self.better)}."
            )
        if lacking := [label for label in self.lacking if rows_by_label.get(label)]:
            found.append(
                f"The model lacks these labels of the data: {listed(lacking)}. Their rows "
                f"({sum(rows_by_label[label] for label in lacking):,}) count as misclassified."
            )
        if len(self.data.names) > 1 and (others := set(answered).difference(self.data.names)):
            found.append(self._other_answers(others))
        elif len(answered) > 1 and (missed := self._missed(answered, rows_by_label)):
            found.append(
                f"The model never answers {min(missed)[:60]!r}, so the rows with that label count "
                "as misclassified. Check its spelling."
            )
        return found

    def _other_answers(self, others: set[str]) -> str:
        safe = {"neutral", *(name for pair in OPPOSITES for name in pair)}
        if self.model.is_complete:
            safe.update(self.model.names)
        named = others & safe
        which = f"The model's answer {min(named)[:60]!r}" if named else "One of the model's answers"
        remedy = " If it is another name for one, use --label-map." * (not self.model.is_complete)
        return f"{which} is no label of the data, so it counts as wrong.{remedy}"

    def _missed(self, answered: Collection[str], rows_by_label: Mapping[str, int]) -> list[str]:
        """A label with few rows can go unanswered by chance, unless it looks like a slip."""
        if self.model.is_complete:
            return []
        words = [label for label in sorted(answered)[:200] if not re.search(r"\d", label)]
        return [
            label
            for label, rows in rows_by_label.items()
            if label and rows and label not in answered and label not in self.model.names
            if rows >= _ROWS_TO_MISS_A_LABEL or get_close_matches(label, words, 1, 0.9)
        ]


def not_a_label(prediction: Prediction, labels: Collection[str] = ()) -> str:
    """Say why an answer is no label, and quote it."""
    if not label_name(prediction.label):
        return "it returned an empty label"
    which = f"none of its known labels ({listed(labels)})" if labels else "not a label"
    return f"it returned {quoted(prediction.scores or prediction.label)}, which is {which}"


def _undeclared_labels(
    seen: Sequence[Seen], ours: set[str], naming: Callable[[str], str]
) -> ModelLabels:
    """Find the labels of a model that declares none, in its scores' keys or else its answers."""
    usable = [(text, answer) for text, answer, _ in seen if not _holds_secret(answer)]
    # Scores that name a single label are those of the best one only.
    scores = [one.scores for _, one in usable if one.scores and len(one.scores) > 1]
    orders = {tuple(map(naming, one)) for one in scores}
    keys = {name for order in orders for name in order}
    if ours.isdisjoint(keys) and not all(map(str.isdigit, keys)) and _are_records(scores):
        raise AdvsupError(
            f"The model returns records with the keys {listed(keys)}, which are not scores. "
            'Give its label under the key "label".'
        )
    if len(scores) == len(usable) and len(set(map(frozenset, orders))) == 1:
        is_ranked = all(list(one.values()) == sorted(one.values(), reverse=True) for one in scores)
        is_ordered = len(orders) == 1 and not is_ranked
        return ModelLabels(orders.pop() if is_ordered else sorted(keys), True, is_ordered)
    keys = {key for order in orders if not any(map(is_excuse, set(order) - ours)) for key in order}
    answers = [
        (label_name(text), naming(answer.label))
        for text, answer in usable
        if len(answer.scores or ()) < 2 or naming(answer.label) in ours
    ]
    if not (names := keys | labels_among(answers, ours | keys)):
        raise ValueError(not_a_label(seen[0][1]))
    return ModelLabels(sorted(names))


def _are_records(scores: Sequence[Mapping[str, float]]) -> bool:
    """Spot a class number and a confidence under unknown keys: only one is always whole."""
    if all(abs(sum(one.values()) - 1) < 0.02 for one in scores) or len(set(map(tuple, scores))) > 1:
        return False
    columns = list(zip(*(one.values() for one in scores), strict=True))
    # A margin may be scored against a fixed 0.
    is_whole = [all(n % 1 == 0 for n in column) for column in columns if any(column)]
    return any(is_whole) and not all(is_whole) and min(map(min, columns)) >= 0


def _gives_several(seen: Sequence[Seen]) -> bool:
    rows = [list(answer.scores.values()) for _, answer, _ in seen if answer.scores]
    are_probabilities = all(0 <= score <= 1 for row in rows for score in row)
    return are_probabilities and any(sum(score > 0.51 for score in row) > 1 for row in rows)


def _with_opposites(labels: set[str]) -> set[str]:
    """A file may hold one class of two. Among other numbers, 0 is not the opposite of 1."""
    pairs = [set(pair) for pair in OPPOSITES if not labels.isdisjoint(pair)]
    return labels.union(*(pair for pair in pairs if "0" not in pair or labels <= pair))


def _holds_secret(prediction: Prediction) -> bool:
    names = " ".join(map(str, [prediction.label, *(prediction.scores or ())]))
    return masked(names) != names
