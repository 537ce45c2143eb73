"""`advsup evaluate`."""

from typing import Any

from advsup.cli.options import ATTACK_OPTIONS, for_call, option
from advsup.evaluation.command import evaluate as run_evaluate
from advsup.progress import notify
from advsup.reporting.terminal import print_run

_OPTIONS = ATTACK_OPTIONS | {
    "dataset": option(str, "paranmt, quora, or a table with the columns source and reference."),
    "split": option(str | None, "For paranmt and quora: test (the default) or dev."),
    "paraphraser": option(
        str,
        "sup, natural-t, rules, copy (the input), a trained model's folder, file.py:name or "
        "file:PATH.",
    ),
    "limit": option(int | None, "Score a seeded sample of this many pairs."),
    "may_decline": option(
        bool,
        "Let the model decline a template, as in an attack. The source is then scored.",
        "--may-decline",
    ),
}


@for_call(run_evaluate, _OPTIONS)
def evaluate(**options: Any) -> None:
    """Score a paraphraser against references: ESM, BLEU and S-BERT."""
    run = run_evaluate(**options)
    print_run(run)
    notify(f"Saved in {run.folder}")
