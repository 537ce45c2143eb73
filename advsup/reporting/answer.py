"""What a report opens with: how many texts broke, the gate's verdict, and the main causes."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from advsup.diagnosis.causes import Causes, StoredCause
from advsup.reporting.details import is_augment, is_checked, reading
from advsup.reporting.failures import Failure, reading_order
from advsup.reporting.tables import number, plural, value_of
from advsup.retraining.methods import MOST_ACCURACY_LOST
from advsup.runs.folder import EXAMPLES_FILE, Run, outcome_file
from advsup.runs.records import Outcome

MAIN_CAUSES = 3


@dataclass(frozen=True)
class ShownCause:
    name: str
    measure: str
    example: Failure


class Explained:
    """The outcomes in one file of a run, with their causes even if the run stored none."""

    def __init__(self, run: Run, file: str = EXAMPLES_FILE) -> None:
        self._outcomes = outcome_file(run.folder / file)
        stored = run.summary.get("causes") if file == EXAMPLES_FILE else None
        self._found = Causes.without_asking(self._outcomes) if stored is None else None
        self._stored: Sequence[StoredCause] = (
            self._found.stored(self) if self._found else stored or ()
        )

    def __iter__(self) -> Iterator[Outcome]:
        return map(self._found.named, self._outcomes) if self._found else iter(self._outcomes)

    def causes(self) -> list[ShownCause]:
        """Give the leading causes, each with its most telling failure."""
        best: dict[str | None, list[Failure]] = {one["cause"]: [] for one in self._stored}
        for failure in (Failure(it, flip) for it in self for flip in it.verified_flips):
            if (own := best.get(failure.flip.cause)) is not None:
                own[:] = [min([*own, failure], key=reading_order)]
        return [
            ShownCause(one["cause"], _measure(one), example)
            for one in self._stored
            for example in best[one["cause"]]
        ]


def _measure(cause: StoredCause) -> str:
    explained = f"explains {len(cause['examples']):,} of the broken texts"
    if not cause["tried"]:
        return explained
    fitted = plural(cause["tried"], "text")
    return f"flips {cause['flipped']:,} of {fitted} that it fits, and {explained}"


def headline(run: Run) -> str:
    """It quotes no text, so a shared report may hold it."""
    with reading(run):
        sentences = _of_retraining(run) if is_augment(run) else _of_attack(run)
        return " ".join([*sentences, *_of_gate(run)])


def _of_attack(run: Run) -> Iterator[str]:
    broken, covered = run.metrics["verified_failure"], run.metrics["coverage"]
    if not broken["total"]:
        yield "No text could be attacked."
        return
    texts = plural(broken["total"], "text")
    has_labels = bool(run.metrics["accuracy"]["total"])
    kept = " that kept the meaning" if is_checked(run) else ", whose meaning was not checked"
    how = "was right on the original, and wrong" if has_labels else "changed its answer"
    if broken["count"]:
        share = f"{broken['count']:,} of {texts} ({number(broken['value'])}%)"
        yield f"Rewording broke {share}: the model {how} on a paraphrase{kept}."
    else:
        yield f"Rewording broke none of {texts}."
    if wrong := broken["total"] - covered["total"]:
        yield f"The model was wrong on {plural(wrong, 'text')} to begin with."
    if bare := covered["total"] - covered["count"]:
        yield f"No paraphrase was found for {plural(bare, 'text')}."


def _of_retraining(run: Run) -> Iterator[str]:
    def both(key: str) -> str:
        old, new = (number(value_of(run.metrics[it].get(key))) for it in ("before", "after"))
        return f"from {old}% to {new}%"

    tuning = run.summary.get("tuning") or {}
    if why := tuning.get("why_nothing"):
        yield f"No paraphrases were added: {why}."
        if not any(one["chosen"] for one in tuning["choices"][1:]):
            yield "The model is a plain refit on the training rows."
            return
    else:
        yield f"{plural(run.summary['counts']['augmented_rows'], 'paraphrase')} went into training."
    accuracy = "test_accuracy" if run.metrics["before"].get("test_accuracy") else "accuracy"
    yield (
        f"That took the share of texts that a fresh attack breaks {both('verified_failure')}, "
        f"and accuracy {both(accuracy)}."
    )
    was, now = (value_of(run.metrics[it].get(accuracy)) or 0 for it in ("before", "after"))
    if was - now > MOST_ACCURACY_LOST:
        yield "That is a loss of accuracy, so test this model on more texts before you ship it."
    for one in run.summary.get("measured_on") or []:
        old, new = one["errors_before"], one["errors_after"]
        yield f"Errors on {one['name']} went from {old:g} to {new:g}."


def _of_gate(run: Run) -> Iterable[str]:
    if not (gate := run.summary.get("gate")):
        return []
    return ["The gate passed."] if gate["passed"] else [f"The gate failed: {gate['reasons'][0]}"]


def next_step(run: Run, is_on_page: bool = False) -> tuple[str, str] | None:
    """Give what to do next, and the command for it."""
    settings, folder = run.summary["settings"], _quoted(run.folder)
    flags = run.summary.get("flags") or ["--dataset", "DATASET", "--model", "MODEL"]
    given = shlex.join(flags)
    stage = run.metrics.get("after", run.metrics)
    if not stage["verified_failure"]["count"]:
        is_spent = "natural" in settings["paraphraser"] or settings.get("source") == "replay"
        return (
            None
            if is_spent or is_augment(run)
            else ("search harder", f"advsup attack {given} --effort full")
        )
    if not is_on_page:
        return (
            "read and mark every failure",
            f"advsup report {folder} --format html --out report.html",
        )
    if is_augment(run) or settings.get("source") == "replay":
        return None
    if "--context-column" in flags:
        given += " --data-only"
    elif any(one.endswith((".joblib", ".pkl", ".pickle")) for one in flags):
        given += " --save-model retrained.joblib"
    return "retrain the model on rewordings", f"advsup augment {given}"


def _quoted(path: Path) -> str:
    return shlex.quote(
        str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    )
