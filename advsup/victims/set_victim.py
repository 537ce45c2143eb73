"""Asking a model that gives each text a set of labels, in the data's names for them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from advsup.data.labels import label_name, labels_in, set_name
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.victims.known_labels import Seen, not_a_label
from advsup.victims.labels import as_option, listed
from advsup.victims.protocol import Classifier, Prediction
from advsup.victims.querying import Answer, Fault, Victim


@dataclass(frozen=True)
class SetAnswer(Answer):
    """`label` names the whole set, and each of the `scores` is a probability of its own."""

    @property
    def confidence(self) -> float | None:
        """Give the model's confidence in the label of which it is least sure."""
        given = labels_in(self.label)
        scores = (self.scores or {}).items()
        return min((it if label in given else 1 - it for label, it in scores), default=None)


class SetVictim(Victim):
    """`labels` are the single labels, in the order in which a model may have numbered them."""

    def __init__(
        self,
        classifier: Classifier,
        labels: Sequence[str],
        label_map: Mapping[str, str] | None = None,
    ) -> None:
        self.labels, self._label_map = list(labels), dict(label_map or {})
        # The data's name for each of the model's.
        self.pairing: dict[str, str] = {}
        self._has_answered = self._is_settled = False
        self.text_column = None
        self.use(classifier)

    def warnings(self, answered: Collection[str], rows_by_label: Mapping[str, int]) -> list[str]:
        lacking = set(self.labels).difference(self.pairing.values())
        sentence = f"The model lacks these labels of the data: {listed(lacking)}."
        return (
            [f"{sentence} Their rows count as misclassified."]
            if lacking and self._is_settled
            else []
        )

    def own_labels(self) -> dict[str, str]:
        spelled = {label_name(one): one for one in self.classifier.labels or self.pairing}
        own = {ours: spelled[theirs] for theirs, ours in self.pairing.items()}
        if lacking := set(self.labels).difference(own):
            raise AdvsupError(
                f"The model lacks these labels of the data: {listed(lacking)}. "
                "If it has other names for them, give those with --label-map."
            )
        return own

    def _learn(self, seen: Sequence[Seen]) -> None:
        scored = [list(answer.scores) for _, answer, _ in seen if answer.scores]
        theirs = list(map(label_name, self.classifier.labels or max(scored, key=len, default=[])))
        renamed = {b: a for a, b in self._label_map.items()}
        if set(self._label_map).isdisjoint(self.labels):
            renamed = self._label_map  # plainly written the other way round
        if not theirs:
            given = (labels_in(answer.label) for _, answer, _ in seen if not self.labels)
            theirs = [*renamed, *set(self.labels).difference(renamed.values()).union(*given)]
        self.pairing = {name: renamed.get(name, name) for name in theirs}
        ours, named = set(self.labels), set(self.pairing.values())
        # The data may count its labels from 1, and a model counts its outputs from 0.
        is_shifted = ours != named == set(map(str, range(len(ours))))
        if ours and (ours.isdisjoint(named) or is_shifted):
            self.pairing = self._by_position(theirs, seen)
            notify(f"Labels are paired by position, as with --label-map {as_option(self.pairing)}")
        self._is_settled = True

    def _by_position(self, theirs: Sequence[str], seen: Sequence[Seen]) -> dict[str, str]:
        """A model's numbers follow the data's columns, or the alphabet as scikit-learn's do."""
        if len(theirs) != len(self.labels) or (
            len(theirs) > 1 and not all(map(str.isdigit, theirs))
        ):
            raise AdvsupError(
                f"The data's labels ({listed(self.labels)}) are not the model's "
                f"({listed(theirs)}). Pair them with --label-map, as in billing=0,delivery=1."
            )

        def agreement(pairing: dict[str, str]) -> int:
            return sum(
                set_name(pairing.get(it, it) for it in labels_in(answer.label)) == label
                for _, answer, label in seen
            )

        orders = (
            self.labels,
            sorted(self.labels),
            sorted(self.labels, key=lambda it: (len(it), it)),
        )
        return max((dict(zip(theirs, order, strict=True)) for order in orders), key=agreement)

    def _read(self, found: Prediction | Fault) -> Answer | Fault:
        if isinstance(found, Fault):
            return found
        scores = {label_name(name): score for name, score in (found.scores or {}).items()}
        given, pairing = labels_in(found.label), self.pairing
        if not given.union(scores) <= set(pairing):
            return Fault(not_a_label(found, pairing))
        named = {pairing[name]: score for name, score in scores.items()}
        return SetAnswer(set_name(pairing[name] for name in given), named or None)
