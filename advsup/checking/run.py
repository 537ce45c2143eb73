"""Checking the flips of a finished attack again, into a new run folder."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from advsup.access import Access
from advsup.attacks.confirming import ASKED_AGAIN
from advsup.attacks.trial import record_verdict
from advsup.checking.pairs import verdicts_on
from advsup.data.spool import mapped, spooled
from advsup.diagnosis.causes import Causes
from advsup.errors import AdvsupError
from advsup.files import file_hash
from advsup.paraphrase.saved_failures import FAILURES_FILE
from advsup.runs.breakdown import breakdown
from advsup.runs.failures import write_failures
from advsup.runs.folder import DEFAULT_PARENT, EXAMPLES_FILE, SUMMARY_FILE, Run
from advsup.runs.loop import work_through
from advsup.runs.marks import Marks
from advsup.runs.metrics import attack_metrics, template_metrics
from advsup.runs.records import Outcome
from advsup.runs.tally import Tally
from advsup.runs.writer import open_run
from advsup.validity.protocol import Check

_ROWS_AT_ONCE = 64
# The parts of a summary that no verdict bears on.
_UNCHANGED: set[str] = {"counts", "replay", "noise", "model_source", "flags"}
_UNCONFIRMED = (
    "Some flips were first accepted when the run was checked again, so the model was never asked "
    "about them alone. Replay failures.jsonl to confirm them."
)
_SEARCHED = (
    "The search was guided by the check that it ran with. A new search with this check may find "
    "other failures."
)
_GATED = "The gate's verdict is not carried over. Attack with --check and --fail-above for one."


def check_run(old: Run, check: Check, out: str | Path | None, find_unfinished: bool) -> Run:
    if (command := old.summary["command"]) != "attack":
        raise AdvsupError(
            f"{old.folder} was written by `advsup {command}`, and only an attack's flips can be "
            "checked again. Give a folder that `advsup attack` wrote."
        )
    if Path(out or DEFAULT_PARENT).expanduser().resolve().is_relative_to(old.folder.resolve()):
        raise AdvsupError(f"The run in {old.folder} is left as it is. Give an --out outside it.")
    before, examples = old.summary["settings"], old.folder / EXAMPLES_FILE
    origin = f"{before['check'].partition('@')[0]}@{file_hash(examples)}"
    settings = before | {"check": check.name, "rechecked": origin}
    rows = mapped(Outcome.from_json, spooled(one.to_json() for one in old.each_example()))
    started = time.monotonic() - old.summary["seconds"]
    access = Access.of(examples, old.folder / SUMMARY_FILE)
    marks = Marks.of_run(old.folder)
    with open_run("attack", settings, out, started, find_unfinished, access) as run:
        work_through(rows, partial(_checked, check, marks), run.outcomes, "Checking", _ROWS_AT_ONCE)
        tally, causes = Tally.of(run.outcomes), Causes.without_asking(run.outcomes)
        run.outcomes.rewrite(causes.named)
        marks.save_in(run.folder)
        write_failures(run.folder, run.outcomes, _labels(old, tally))
        has_new_flips = any(map(_gained_a_flip, old.each_example(), run.outcomes))
        results = {key: it for key, it in old.summary.items() if key in _UNCHANGED}
        results |= {
            "metrics": old.metrics | attack_metrics(tally),
            "templates": template_metrics(tally, settings["templates"]),
            **breakdown(tally, settings.get("budget")),
            "causes": causes.stored(run.outcomes),
            "warnings": _warnings(old, has_new_flips),
        }
        return run.finish(None, results)


def _checked(check: Check, marks: Marks, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    flips = [(outcome, flip) for outcome in outcomes for flip in outcome.flips]
    for _, flip in flips:
        # These were drawn from the flips that the old check accepted, and would bias Valid.
        if flip.beyond_sample:
            flip.judge = flip.beyond_sample = None
    flips = [(it, flip) for it, flip in flips if not (flip.reason or "").endswith(ASKED_AGAIN)]
    verdicts = verdicts_on([(outcome.text, flip.text) for outcome, flip in flips], check)
    for (outcome, flip), verdict in zip(flips, verdicts, strict=True):
        is_doubtful = outcome.unsteady and verdict.accepted and not flip.verified
        record_verdict(flip, marks.verdict(outcome.text, flip) or verdict)
        flip.smallest = None
        if is_doubtful:
            flip.verified, flip.reason = False, f"the model wavered on this row {ASKED_AGAIN}"
    return outcomes


def _gained_a_flip(old: Outcome, new: Outcome) -> bool:
    flips = zip(old.flips, new.flips, strict=True)
    return any(after.verified and not before.verified for before, after in flips)


def _warnings(old: Run, has_new_flips: bool) -> list[str]:
    """The old run's warnings are of the model and the data, so they still hold."""
    warnings = dict.fromkeys(old.summary.get("warnings", ()), True)
    warnings[_UNCONFIRMED] = has_new_flips or _UNCONFIRMED in warnings
    warnings[_SEARCHED] = "budget" in old.summary["settings"]
    warnings[_GATED] = "gate" in old.summary
    return [warning for warning, holds in warnings.items() if holds]


def _labels(old: Run, tally: Tally) -> list[str]:
    """Only failures.jsonl lists the labels that no attacked row has, and users may edit it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        with (old.folder / FAILURES_FILE).open(encoding="utf-8") as file:
            listed = json.loads(file.readline())["labels"]
        if listed:
            return listed
    return sorted(tally.answers.union(filter(None, tally.labels)))
