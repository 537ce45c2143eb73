"""Which runs a report shows."""

from collections.abc import Iterable
from pathlib import Path

from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.reporting.details import COMMANDS, is_augment, is_evaluation, reading, run_section
from advsup.reporting.evaluations import evaluation_section
from advsup.runs.folder import DEFAULT_PARENT, Run, finished_runs
from advsup.text.printable import printable

Folders = str | Path | Run | Iterable[str | Path | Run] | None


def select_runs(dirs: Folders) -> list[Run]:
    """Read the given runs in their order or, if none is given, the latest under `runs/`."""
    given = [dirs] if isinstance(dirs, str | Path | Run) else list(dirs or ())
    return [_read(one.folder if isinstance(one, Run) else one) for one in given] or _latest()


def _read(folder: str | Path) -> Run:
    run = Run.read(Path(folder).expanduser())
    if run.summary["command"] not in COMMANDS:
        raise AdvsupError(
            f"{folder} is a run of `advsup {run.summary['command']}`. "
            "Give a folder that `advsup attack`, `augment` or `evaluate` wrote."
        )
    return run


def _latest() -> list[Run]:
    """Read the latest run of each kind, and put the attack first."""
    finished = finished_runs()
    latest: dict[str, Run] = {}
    older = []
    for folder in finished:
        try:
            run = _read(folder)
            with reading(run):
                kind = _kind(run)
                # A run that cannot be shown must not keep the others from it.
                evaluation_section([run]) if is_evaluation(run) else run_section(run)
        except AdvsupError as error:
            notify(printable(f"Left out: {error}"))
            continue
        if kind in latest:
            older.append(latest.pop(kind).folder)
        latest[kind] = run
    unfinished = sorted({path for path in DEFAULT_PARENT.glob("*") if path.is_dir()} - {*finished})
    for why, folders in (("unfinished", unfinished), ("older", older)):
        if folders:
            notify(printable(f"Left out as {why}: {', '.join(map(str, folders))}"))
    if not latest:
        raise AdvsupError(
            f"There is no finished run under {DEFAULT_PARENT}/. "
            "Run `advsup attack --dataset demo` first, or name a run's folder."
        )
    return sorted(latest.values(), key=is_augment)


def _kind(run: Run) -> str:
    """Attacks are of one kind. So is each way to augment, and each row of an evaluation."""
    settings = run.summary["settings"]
    if is_evaluation(run):
        return repr([settings[key] for key in ("dataset", "split", "paraphraser", "may_decline")])
    return f"augment {settings['method']}" if is_augment(run) else "attack"
