"""What got worse since the run of `--baseline`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import isclose
from pathlib import Path
from typing import Self, TypedDict

from advsup.attacks.data import AttackData
from advsup.attacks.questions import Questions, settle, with_rows
from advsup.data.examples import Example
from advsup.diagnosis.comparison import Standing, fates, paired, row_key
from advsup.diagnosis.probing import Prober
from advsup.errors import AdvsupError
from advsup.paraphrase.candidate import Candidate
from advsup.runs.folder import Run
from advsup.runs.records import Outcome
from advsup.victims.chat import ChatClassifier
from advsup.victims.loading import Model, load_classifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import Fault, Victim
from advsup.victims.whereabouts import find_again, whereabouts

_TEXTS_ASKED_AGAIN = 64
# A batch moves a score's later digits, and now and then a close call.
_SAME_CONFIDENCE, _MOST_DIFFERING = 0.02, 0.05


class Worse(TypedDict):
    """The lists hold ids. `shared` are new failures that the baseline's model has too."""

    model: str
    why_not_asked: str | None
    compared: int
    now_misclassified: list[int]
    new: list[int]
    shared: list[int]


@dataclass(frozen=True)
class Baseline:
    """`named` is the model of `--baseline-model`."""

    run: Run
    data: AttackData
    named: Classifier | None

    @classmethod
    def load(cls, data: AttackData, model: Model | None, prompt: str | Path | None) -> Self | None:
        """Refuse a baseline that cannot serve, before the attack is paid for."""
        if not data.settings.baseline:
            if model is not None or prompt:
                raise AdvsupError(
                    "--baseline-model and --baseline-prompt need --baseline, its run."
                )
            return None
        run = Run.read_attack(data.settings.baseline)
        rows = {row_key(one) for one in run.each_example() if one.is_scored}
        if not any(row_key(one) in rows for one in data.examples):
            raise AdvsupError(
                f"The baseline {run.folder} has none of these examples. "
                "Give the --dataset, --split, --limit and --seed that it had."
            )
        settings, name = data.settings, run.summary["settings"]["model"]
        if model is None and not prompt:
            return cls(run, data, None)
        model = settings.model if model is None else model
        named = load_classifier(model, prompt or settings.prompt, settings.multi_label)
        # Two prompts may agree on nearly every source, so only the name tells them apart.
        if isinstance(named, ChatClassifier) and named.name != name:
            raise AdvsupError(
                f"The baseline's model is {name}, and not {named.name}. "
                "Give its address with --baseline-model, and its file with --baseline-prompt."
            )
        return cls(run, data, named)

    def worse(self, outcomes: Iterable[Outcome], prober: Prober) -> Worse:
        """An example that the baseline's run lacks is worse if its model does better on it."""
        found = Worse(
            model=self.run.summary["settings"]["model"],
            why_not_asked=None,
            compared=0,
            now_misclassified=[],
            new=[],
            shared=[],
        )
        suspects = []
        for was, outcome in paired(map(self._marked, self.run.each_example()), outcomes):
            found["compared"] += bool(was)
            own = fates(was, outcome) if was else []
            if {"now_misclassified", "changed_answer"}.intersection(own):
                found["now_misclassified"].append(outcome.id)
            elif own == ["new"] or (not was and (outcome.verified_flips or not outcome.is_correct)):
                suspects.append(replace(outcome, paraphrases=outcome.verified_flips))
        try:
            if suspects:
                old = replace(prober, victim=self._victim(outcomes, prober))
                for chunk in old.chunks(suspects):
                    _sort_out(chunk, old, found)
        except AdvsupError as error:
            if self.named:
                raise
            found["why_not_asked"] = str(error).rstrip(".")
            found["new"], found["shared"] = [one.id for one in suspects if one.paraphrases], []
        found["now_misclassified"].sort()
        return found

    def _marked(self, old: Outcome) -> Outcome:
        """A failure that is not real must not hide a new one on its text."""
        for flip in old.flips:
            if mark := self.data.settings.marks.verdict(old.text, flip):
                flip.verified = mark.accepted
        return old

    def _victim(self, outcomes: Iterable[Outcome], prober: Prober) -> Victim:
        """Give the baseline's model, once it has shown that it answers as it did."""
        pairs = paired(self.run.each_example(), outcomes)
        drawn = list(islice(((was, it) for was, it in pairs if was), _TEXTS_ASKED_AGAIN))
        settings = replace(
            self.data.settings, label_map=self.run.summary["settings"].get("label_map")
        )
        victim = replace(self.data, settings=settings).victim(
            self.named or self._stored_model(prober)
        )
        settle(victim, self.data.examples, self.data.split, prober.attack.why_skipped)
        examples = [it.example for _, it in drawn]
        if _differing(victim, examples, [was for was, _ in drawn], self.data) > _MOST_DIFFERING:
            raise AdvsupError(
                f"{victim.classifier.name} does not give the answers that {self.run.folder} holds"
                + ". Name that run's model." * bool(self.named)
            )
        return victim

    def _stored_model(self, prober: Prober) -> Classifier:
        stored, name = self.run.summary.get("model_source"), self.run.summary["settings"]["model"]
        source = find_again(stored)
        settings = self.data.settings
        is_same = stored == whereabouts(settings.model)
        is_object = not isinstance(settings.model, str | Path)
        if source.rpartition(":")[0].endswith(".py") and (is_same or is_object):
            # It would excuse all of its own failures, whatever weights it now loads.
            raise AdvsupError("its Python file may now load the model under test")
        classifier = prober.victim.classifier if is_same else settings.load_model(source)
        if classifier.name != name:
            raise AdvsupError("it has been changed since that run")
        return classifier


def _sort_out(suspects: Sequence[Outcome], old: Prober, found: Worse) -> None:
    """A text on which the baseline's model gives an error counts against the new one."""
    probes = [(it, one) for it in suspects for one in (Candidate(it.text), *it.paraphrases)]
    is_wrong = iter(old.flips(probes))
    for outcome in suspects:
        on_source, *on_flips = islice(is_wrong, 1 + len(outcome.paraphrases))
        if on_flips:
            found["shared" if on_source or all(on_flips) else "new"].append(outcome.id)
        elif not on_source:
            found["now_misclassified"].append(outcome.id)


def _differing(
    victim: Victim, examples: Sequence[Example], saved: Sequence[Standing], data: AttackData
) -> float:
    """Give the share of the examples to which the model does not give the saved answer."""
    if not examples:
        return 1
    questions = Questions(victim, with_rows(victim, examples, data.split))
    answers = questions.ask([(one.id, one.text) for one in examples])
    same = sum(
        not isinstance(now, Fault)
        and now.label == was.prediction
        and (
            was.confidence is None
            or isclose(now.confidence or 0, was.confidence, abs_tol=_SAME_CONFIDENCE)
        )
        for now, was in zip(answers, saved, strict=True)
    )
    return 1 - same / len(examples)
