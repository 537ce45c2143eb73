"""One evaluate run, as `advsup evaluate` shows it."""

from advsup.data.examples import sample
from advsup.reporting.evaluation_rows import evaluation_rows
from advsup.reporting.evaluations import MEASURES, figure
from advsup.reporting.tables import Cell, Section, Table, columns, interval, plural, template_name
from advsup.runs.folder import Run

_OUTPUTS_SHOWN = 3


def evaluation_run_section(run: Run) -> Section:
    [row] = evaluation_rows([run])
    cells = [
        [Cell(name), Cell(figure(key, run.metrics[key]["value"])), Cell(interval(run.metrics[key]))]
        for key, name in (MEASURES | {"declined": "Declined"}).items()
    ]
    notes = [
        f"{plural(run.summary['counts']['total'], 'pair')}. ESM, Copies and Declined are in "
        "percent. A declined source is scored as a copy.",
        f"{run.metrics['i_bleu']['formula']}.",
    ]
    if row.named_set == "quora":
        notes.append("Our Quora test set is not the paper's.")
    return Section(
        f"Evaluation of {row.name} on {row.set_name}",
        [Table("Results", columns("Measure", "Score", "95% interval"), cells, notes)],
        {"Signature": run.summary["signature"]},
        run.summary["warnings"],
    )


def shown_outputs(run: Run) -> list[dict[str, str]]:
    """Give a seeded sample of the outputs that are not copies."""
    rewritten = [one for one in run.examples if not one.is_copy]
    return [
        {
            "source": one.source,
            "reference": one.reference,
            "template": template_name(one.template) + ("" if one.is_match else "  (missed)"),
            "output": one.output,
        }
        for one in sample(rewritten, _OUTPUTS_SHOWN, run.summary["settings"]["seed"])
    ]
