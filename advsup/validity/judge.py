"""The independent model whose labels give Valid."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.validity.protocol import BASE_MODEL
from advsup.victims.huggingface import Checkpoint, TransformersClassifier, ZeroShotClassifier
from advsup.victims.loading import Model, load_classifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Victim

SENTIMENT_JUDGE = "hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ZERO_SHOT_JUDGE = "zero-shot:facebook/bart-large-mnli"
_PREFIXES = ("hf:", "zero-shot:")
_REMEDY = "Give another --judge, or --judge none."


class Judge:
    def __init__(
        self,
        classifier: Classifier,
        labels: Sequence[str],
        label_map: Mapping[str, str] | None = None,
    ) -> None:
        self.name = classifier.name
        try:
            self._model = Victim(classifier, labels, label_map)
            self._model.require_every_label()
        except AdvsupError as error:
            raise AdvsupError(f"The judge {self.name} does not fit. {error} {_REMEDY}") from error

    def label(self, texts: Sequence[str]) -> list[str | None]:
        """Labels of the data; None for a text that is too long, or that the judge fails on."""
        classifier = self._model.classifier
        try:
            if isinstance(classifier, TransformersClassifier):
                readable = list(filter(classifier.can_read, texts))
            else:
                readable = list(texts)
            answers = dict(zip(readable, self._model.ask(readable), strict=True))
            self._model.require_every_label()
        except AdvsupError as error:
            raise AdvsupError(f"The judge stopped. {error} {_REMEDY}") from error
        return [answer if isinstance(answer := answers.get(text), str) else None for text in texts]


def choose_judge(
    judge: Model | None,
    dataset: str | Path,
    labels: Sequence[str],
    victim_name: str,
    label_map: Mapping[str, str] | None = None,
    check: object = "builtin",
) -> Judge | None:
    """The judge that `--judge` names, checked now. A hub model's weights load on first use."""
    if judge is None and dataset in ("sst", "demo"):
        judge = ZERO_SHOT_JUDGE if _same_model(SENTIMENT_JUDGE, victim_name) else SENTIMENT_JUDGE
    if judge is None or (isinstance(judge, str) and judge.lower() == "none"):
        return None
    # A judge that had helped to verify a paraphrase would be marking its own work.
    of_the_check = f"hf:{BASE_MODEL}" if str(check).partition(":")[0] == "builtin" else str(check)
    if isinstance(judge, str) and _same_model(judge, of_the_check):
        raise AdvsupError(
            f"The validity check uses {judge}, so it cannot also be the judge. "
            f"Give an independent one, such as --judge {ZERO_SHOT_JUDGE}."
        )
    names = _other_names(labels, label_map or {})
    try:
        classifier = _load(judge, [names.get(label, label) for label in labels])
    except AdvsupError as error:
        raise AdvsupError(f"Cannot load the judge. {error} {_REMEDY}") from error
    if _same_model(classifier.name, victim_name):
        if _name_is_telling(judge):
            raise AdvsupError(
                f"The judge {classifier.name} is the model under attack, which gets every "
                f"adversarial paraphrase wrong. {_REMEDY}"
            )
        notify(f"The judge and the model are both named {victim_name}. Valid needs two models.")
    return Judge(classifier, labels, names)


def _load(judge: Model, labels: Sequence[str]) -> Classifier:
    if not (isinstance(judge, str) and judge.startswith(_PREFIXES)):
        return load_classifier(judge)
    kind, _, source = judge.partition(":")
    checkpoint = Checkpoint(source)
    if kind == "hf" and checkpoint.entailment is None:
        return load_classifier(TransformersClassifier(checkpoint))
    if len(labels) < 2 or any(map(str.isdigit, labels)):
        raise AdvsupError(
            "A zero-shot judge chooses among the names of two or more labels, and the data has "
            f"{', '.join(labels[:10])}. Use words as labels."
        )
    return ZeroShotClassifier(checkpoint, labels)


def _other_names(labels: Sequence[str], label_map: Mapping[str, str]) -> dict[str, str]:
    """The part of `--label-map` that says what a label means, from the data's name to the other.

    Numbers and swaps only describe the victim's own order of labels.
    """
    backwards = set(label_map).isdisjoint(labels)
    pairs = ((b, a) if backwards else (a, b) for a, b in label_map.items())
    return {ours: other for ours, other in pairs if not other.isdigit() and other not in labels}


def _same_model(first: str, second: str) -> bool:
    if not (first.startswith(_PREFIXES) and second.startswith(_PREFIXES)):
        return first == second
    (one, _, one_hash), (other, _, other_hash) = (
        # The hub also answers to a model's name without its owner.
        name.partition(":")[2].rstrip("/").rpartition("/")[2].lower().partition("@")
        for name in (first, second)
    )
    return one_hash == other_hash if one_hash and other_hash else one == other


def _name_is_telling(judge: Model) -> bool:
    """Two lambdas, or the `predict` methods of two models, share a name by accident."""
    if isinstance(judge, str | Path | Classifier):
        return True
    return getattr(judge, "__qualname__", "").isidentifier()
