"""What a run's `summary.json` says of an attack: its settings, and its results."""

from collections.abc import Iterable, Sequence
from typing import Any

from advsup.attacks.data import AttackData
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import Questions, with_rows
from advsup.attacks.replay import Replay
from advsup.attacks.trial import classify
from advsup.data.examples import Example, Split, sample_positions
from advsup.isolation import isolating
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.saved_failures import BaselineFailures
from advsup.runs.breakdown import breakdown
from advsup.runs.loop import chunks_of
from advsup.runs.metrics import (
    attack_counts,
    attack_metrics,
    attack_warnings,
    noise_row,
    rate_of,
    template_metrics,
)
from advsup.runs.records import Outcome
from advsup.runs.tally import Share, Tally
from advsup.syntax.parsers import load_parser
from advsup.validity.judge import Judge
from advsup.validity.protocol import Check, Verdict
from advsup.version import __version__
from advsup.victims.querying import Victim

_EXAMPLES_CHECKED, _PARAPHRASES_CHECKED = 50, 10


def describe(
    attack: Attack, data: AttackData, judge: Judge | None, victim: Victim | None = None
) -> dict[str, Any]:
    """Give all that decides a run's outcomes. A run resumes only with the same."""
    settings, split = attack.settings, data.split
    parses = any(hasattr(one, "parser") for one in attack.paraphrasers)
    baselines = [one for one in attack.paraphrasers if isinstance(one, BaselineFailures)]
    model = {"model": victim.classifier.name, "label_map": settings.label_pairs} if victim else {}
    return {
        "dataset": split.dataset,
        "split": split.name,
        "source": split.source,
        "data": Split(split.dataset, split.name, split.source, data.examples).fingerprint(),
        "limit": settings.limit,
        "paraphraser": ",".join(one.name for one in attack.paraphrasers if one not in baselines),
        "parser": load_parser(settings.parser).name if parses else "none",
        "top_k": settings.templates_tried,
        "templates": attack.template_names,
        "threshold": settings.least_bleu,
        **({"budget": settings.budget} if settings.budget else {}),
        **({"keep": settings.kept_terms.name} if settings.kept_terms.terms else {}),
        **({"noise": ",".join(settings.noises)} if settings.noises else {}),
        **({"multi_label": True} if settings.multi_label else {}),
        "check": attack.check.name,
        **({"verdicts": settings.marks.name} if settings.marks.name else {}),
        **({"baseline": baselines[0].name} if baselines else {}),
        "judge": judge.name if judge else "none",
        "seed": settings.seed,
        "version": __version__,
        **model,
    }


def summarise(
    outcomes: Iterable[Outcome], tally: Tally, attack: Attack, data: AttackData, victim: Victim
) -> dict[str, Any]:
    replay = data.replay.counts(outcomes) if data.replay.files else None
    metrics, counts = attack_metrics(tally), attack_counts(tally)
    rows_by_label = {label: rows for label, rows in tally.labels.items() if label}
    warnings = attack_warnings(tally, replay) + victim.warnings(tally.answers, rows_by_label)
    warnings += data.split.omissions
    if data.settings.limit is None and data.split.labels and (split := data.read_if_sound("test")):
        test = tally if split is data.split else tally_answers(victim, split.examples, split)
        if split.labels:
            metrics["test_accuracy"] = attack_metrics(test)["accuracy"]
            counts |= counts_on_test(test)
            warnings += warnings_on_test(test) if test is not tally else []
    counts["unmatched"] = sum(
        file.unmatched_rows(example.text for example in data.split.examples)
        for file in attack.paraphrasers
        if isinstance(file, FileParaphraser)
    )
    if counts["unmatched"]:
        warnings.append(
            f"Rows of the paraphrase file that match no example: {counts['unmatched']}."
        )
    results: dict[str, Any] = {
        "counts": counts,
        "metrics": metrics,
        "templates": template_metrics(tally, attack.template_names),
        **breakdown(tally, data.settings.budget),
        "warnings": warnings,
    }
    if kinds := data.settings.noises:
        counts["noise_queries"] = tally.noise_asked.total()
        metrics["noise_failure"] = rate_of(tally.noise_flipped[None], tally.scored)
        results["noise"] = [noise_row(tally, kind) for kind in kinds]
    return results | ({"replay": replay} if replay else {})


def tally_answers(victim: Victim, examples: Sequence[Example], split: Split) -> Tally:
    """Ask about the labelled examples of a split, and about no paraphrase."""

    def skip(example: Example) -> str | None:
        return None if example.label and example.text.strip() else "it has no label or no text"

    chunks = chunks_of(with_rows(victim, examples, split), Attack.rows_at_once)
    return Tally.of(
        it for some in chunks for it in classify(some, Questions(victim, some), skip)[0]
    )


def counts_on_test(test: Tally) -> dict[str, int]:
    errors, skipped = test.statuses["error"], test.statuses["skipped"]
    return {"test_scored": test.scored, "test_errors": errors, "test_skipped": skipped}


def warnings_on_test(test: Tally) -> list[str]:
    if not (first := test.first.get("error")):
        return []
    return [
        f"Errors on the test split: {test.statuses['error']}, so Acc stands on {test.scored:,} of "
        f"its {test.total:,} rows. The first is id {first.id}: {str(first.reason).rstrip('.')}."
    ]


def checked_share(outcomes: Iterable[Outcome], tally: Tally, check: Check, replay: Replay) -> Share:
    """Count, in a sample of the paraphrased examples, those with a paraphrase that passes.

    Only such an example could have had a verified failure. An attack checks nothing but flips.
    """
    if replay.is_alone:  # its verdicts are the saved ones
        return Share()
    drawn = set(sample_positions(tally.shares["coverage"].count, _EXAMPLES_CHECKED, seed=0))
    paraphrased = (outcome for outcome in outcomes if outcome.paraphrases)
    waiting = [it for at, it in enumerate(paraphrased) if at in drawn and not it.verified_flips]
    for turn in range(_PARAPHRASES_CHECKED):
        pairs = {it.id: (it.text, one.text) for it in waiting for one in it.paraphrases[turn:][:1]}
        verdicts = isolating(check.check, list(pairs.values()), lambda _, why: Verdict(False, why))
        passed = {at for at, verdict in zip(pairs, verdicts, strict=True) if verdict.accepted}
        waiting = [outcome for outcome in waiting if outcome.id not in passed]
    return Share(len(drawn) - len(waiting), len(drawn))
