"""The scores of evaluate runs: the paper's Table 1, or its Table 4 for a sweep of KL weights."""

from collections.abc import Iterator, Mapping, Sequence

from more_itertools import map_reduce

from advsup.reporting import published
from advsup.reporting.details import reading
from advsup.reporting.evaluation_ratings import rated_tables
from advsup.reporting.evaluation_rows import COPY_NAME, EvaluationRow, evaluation_rows, is_kl_sweep
from advsup.reporting.tables import Cell, Section, Table, interval, number, plural, value_of
from advsup.runs.folder import Run

_MEASURES = {
    "esm": "ESM",
    "i_bleu": "i-BLEU",
    "bleu_ref": "BLEU-ref",
    "bleu_ori": "BLEU-ori",
    "s_bert": "S-BERT",
    "copies": "Copies",
}
_SWEEP_MEASURES = ("bleu_ref", "bleu_ori", "esm", "s_bert", "copies")
_BUDGET = {"sentences": "Sentences", "sentences_seen": "Seen", "minutes": "Minutes"}
_LEGEND = (
    "ESM and Copies are in percent. Every source counts: one that the model declines is scored "
    "as a copy."
)


def evaluation_section(runs: Sequence[Run]) -> Section | None:
    """Put the evaluate runs side by side, or give None if there is none among `runs`."""
    if not (rows := evaluation_rows(runs)):
        return None
    by_set = map_reduce(rows, lambda row: row.set_name)
    tables = _table_4(by_set) if is_kl_sweep(rows) else list(map(_table_1, by_set.values()))
    return Section(
        "Paraphrase quality",
        [*tables, *_budgets(rows), *rated_tables(rows)],
        {
            f"Signature of {row.name} on {row.set_name}": row.run.summary["signature"]
            for row in rows
        },
        list(_flags(rows)),
    )


def evaluation_run_section(run: Run) -> Section:
    """Give one run's scores with their intervals, as `advsup evaluate` shows them."""
    [row] = evaluation_rows([run])
    cells = []
    for key, name in (_MEASURES | {"declined": "Declined"}).items():
        score = run.metrics[key]
        cells.append([Cell(name), Cell(_figure(key, score["value"])), Cell(interval(score))])
    notes = [
        f"{plural(run.summary['counts']['total'], 'pair')}. ESM, Copies and Declined are in "
        "percent. A declined source is scored as a copy.",
        f"{run.metrics['i_bleu']['formula']}.",
    ]
    if row.named_set == "quora":
        notes.append("Our Quora test set is not the paper's.")
    return Section(
        f"Evaluation of {row.name} on {row.set_name}",
        [Table("Results", ["Measure", "Score", "95% interval"], cells, notes)],
        {"Signature": run.summary["signature"]},
        run.summary["warnings"],
    )


def _figure(key: str, value: float | None) -> str:
    return number(value, ".3f" if key == "s_bert" else ".1f")


def _table_1(rows: Sequence[EvaluationRow]) -> Table:
    keys, first = list(_MEASURES), rows[0]
    cells = [_measured(row.name, row, keys) for row in rows]
    with reading(first.run):
        notes = [*_notes(rows), f"{first.run.metrics['i_bleu']['formula']}."]
    if first.named_set:
        cells += _published(published.TABLE_1[first.named_set], keys)
        notes += [
            "-T follows the reference's template, and -F its full tree. After +, the losses of "
            "stage 2.",
            published.NOTES[first.named_set],
        ]
    return Table(f"Table 1: {first.set_name}", ["Model", *_MEASURES.values()], cells, notes)


def _table_4(by_set: Mapping[str, Sequence[EvaluationRow]]) -> list[Table]:
    heads = ["KL weight", *(_MEASURES[key] for key in _SWEEP_MEASURES)]
    papers = _published(published.TABLE_4["quora"], _SWEEP_MEASURES)
    papers_notes = ["The paper's sweep is of SUP-T at stage 1.", published.NOTES["quora"]]
    tables = []
    for set_name, rows in by_set.items():
        cells, notes = [], _notes(rows)
        for row in sorted(rows, key=lambda row: row.card.get("kl_weight", -1)):
            name = COPY_NAME if row.is_copy else f"{row.card['kl_weight']:g}"
            cells.append(_measured(name, row, _SWEEP_MEASURES))
        if model := next((row for row in rows if not row.is_copy), None):
            mode = ", which may decline" if model.settings["may_decline"] else ""
            notes.insert(0, f"The model is {model.family}{mode}.")
        if rows[0].named_set == "quora":
            cells, notes = cells + papers, notes + papers_notes
        tables.append(Table(f"Table 4: KL weights, {set_name}", heads, cells, notes))
    if {rows[0].named_set for rows in by_set.values()} - {None} == {"paranmt"}:
        tables.append(Table("Table 4 as published: Quora", heads, papers, papers_notes))
    return tables


def _measured(name: str, row: EvaluationRow, keys: Sequence[str]) -> list[Cell]:
    with reading(row.run):
        figures = [_figure(key, value_of(row.run.metrics[key])) for key in keys]
    return [Cell(row.marked(name)), *map(Cell, figures)]


def _published(rows: published.Figures, keys: Sequence[str]) -> list[list[Cell]]:
    return [
        [
            Cell(f"{name} (published)"),
            *(Cell(_figure(key, row[key]) if key in row else "-") for key in keys),
        ]
        for name, row in rows.items()
    ]


def _notes(rows: Sequence[EvaluationRow]) -> list[str]:
    first = next((row for row in rows if not row.differs), rows[0])
    with reading(first.run):
        size = plural(first.run.summary["counts"]["total"], "pair")
        sampled = "A sample of " if first.settings["limit"] else ""
    notes = [f"{sampled}{size}, parsed by {first.settings['parser']}. {_LEGEND}"]
    if any(row.card.get("under_trained") for row in rows):
        notes.append("Rows with * are under-trained: they show this budget, not the method.")
    if any("(paper)" in row.model for row in rows):
        notes.append("A model named (paper) is the paper's design, trained on the budget below.")
    return notes


def _budgets(rows: Sequence[EvaluationRow]) -> list[Table]:
    trained: dict[str, list[Cell]] = {}
    for row in rows:
        if any(key in row.card for key in _BUDGET):
            with reading(row.run):
                styles = dict.fromkeys(_BUDGET, ",.0f") | {"kl_weight": "g"}
                cells = [Cell(number(row.card.get(key), style)) for key, style in styles.items()]
            name = row.model + (" *" if row.card.get("under_trained") else "")
            trained.setdefault(row.settings["paraphraser"], [Cell(name), *cells])
    heads = ["Model", *_BUDGET.values(), "KL weight"]
    note = "Sentences counts the distinct ones; Seen counts each as often as it was trained on."
    return [Table("Training budgets", heads, list(trained.values()), [note])] if trained else []


def _flags(rows: Sequence[EvaluationRow]) -> Iterator[str]:
    for row in rows:
        if row.differs:
            causes = (f"{key} is {one}, not {other}" for key, (one, other) in row.differs.items())
            yield (
                f"(!) {row.name} does not compare with the unmarked rows on {row.set_name}: "
                f"{'; '.join(causes)}."
            )
        for warning in row.run.summary.get("warnings") or []:
            yield f"{row.name} on {row.set_name}: {warning}"
