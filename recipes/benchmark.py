"""The time and memory of the paper's attack on SST dev, beside T5 and TextAttack.

python recipes/benchmark.py > reports/benchmark.md

It needs the textattack extra and an idle machine; see reports/README.md.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from measuring import MEGABYTE, Cost, hardware, measure, usable_cores

HERE = Path(__file__).resolve().parent
SECOND_MODEL = "classifiers/word_list.py:predict"
ATTACK = ["attack", "--dataset", "sst", "--judge", "none"]


@dataclass(frozen=True)
class Job:
    """What a process of benchmark_jobs.py did. `seconds` leaves out its start-up."""

    examples: int
    seconds: float
    totals: dict[str, int]
    cost: Cost

    @property
    def start_up(self) -> float:
        return self.cost.wall_seconds - self.seconds

    def mean(self, name: str) -> float:
        return self.totals[name] / self.examples


@dataclass(frozen=True)
class Bench:
    """Runs each measurement in a new process, on the CPU, with the same threads."""

    folder: Path
    threads: int
    limit: int | None

    def job(self, name: str, limit: int | None) -> Job:
        cost = self.run(
            f"{name} on {limit or 'all'}", [HERE / "benchmark_jobs.py", name, *_limit(limit)]
        )
        return Job(**json.loads(cost.output.splitlines()[-1]), cost=cost)

    def attack(self, title: str, program: list[Any], *options: str, cache: str = "") -> Cost:
        out = self._new_folder()
        command = [*program, *ATTACK, *_limit(self.limit), *options, "--out", out]
        return self.run(title, command, cache)

    def run(self, title: str, command: list[Any], cache: str = "") -> Cost:
        """The cache is empty, unless an earlier run named the same one."""
        print(f"Running: {title}", file=sys.stderr, flush=True)
        pools = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
        environment = dict.fromkeys(pools, str(self.threads)) | {
            "CUDA_VISIBLE_DEVICES": "",
            "ADVSUP_CACHE": str(self.folder / cache) if cache else self._new_folder(),
        }
        return measure([sys.executable, *command], environment)

    def _new_folder(self) -> str:
        return tempfile.mkdtemp(dir=self.folder)


def _limit(limit: int | None) -> list[str]:
    return ["--limit", str(limit)] if limit else []


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    rule = [":--"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, rule, *rows))


def _megabytes(size: int) -> str:
    return f"{size / MEGABYTE:,.0f}"


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.{1 if number >= 10 else 2}f}"


def _cost_cells(wall: float, processor: float, peak: int) -> list[str]:
    return [f"{wall:.1f}", f"{processor:.1f}", _megabytes(peak)]


def commands_section(costs: dict[str, Cost], limit: int | None) -> list[str]:
    rows = [
        [title, *_cost_cells(cost.wall_seconds, cost.processor_seconds, cost.peak_bytes)]
        for title, cost in costs.items()
    ]
    return [
        "## The whole command",
        f"`advsup {' '.join(ATTACK + _limit(limit))}`, from the start of the process to its exit.",
        table(["Run", "Wall, s", "Processor, s", "Peak, MB"], rows),
        f"The second model, `{SECOND_MODEL}`, pays for the sentences that the BiLSTM got wrong, "
        "and for the check of its own flips.",
    ]


def stages_section(stages: dict[str, dict[str, Any]]) -> list[str]:
    rows = [
        [
            name.capitalize(),
            *_cost_cells(one["wall_seconds"], one["processor_seconds"], one["peak_bytes"]),
            _megabytes(one["added_bytes"]),
        ]
        for name, one in stages.items()
    ]
    return [
        "## Stages",
        "Another run of that command, with a cold cache.",
        table(["Stage", "Wall, s", "Processor, s", "Peak, MB", "Adds to the peak, MB"], rows),
        "Start-up: imports, the data, the parser, SUP and the victim. Query includes the test "
        "split's accuracy. Check includes loading its model. Other: the run "
        "folder, the metrics and the printed report. A stage's peak is that of the whole process, "
        "with the models that earlier stages loaded.",
    ]


def ratio_table(baseline: Job, on_sample: Job, on_split: Job, split_seconds: float) -> str:
    """`split_seconds` is advsup's time on the whole split, with start-up."""
    few, many = baseline.examples, on_split.examples
    projected = baseline.seconds * many / few
    cases = {
        f"The same {few}, after start-up": (few, on_sample.seconds, baseline.seconds),
        f"The same {few}, with start-up": (
            few,
            on_sample.cost.wall_seconds,
            baseline.cost.wall_seconds,
        ),
        f"All {many}, after start-up": (many, on_split.seconds, projected),
        f"All {many}, with start-up": (many, split_seconds, baseline.start_up + projected),
    }
    rows = [
        [title, *map(_figure, (count / ours, count / theirs, theirs / ours))]
        for title, (count, ours, theirs) in cases.items()
    ]
    return table(["Sentences", "advsup, a second", "Baseline, a second", "Times"], rows)


def sides_table(jobs: dict[str, Job], means: dict[str, str]) -> str:
    """`means` maps a column's title to the total that it averages."""
    rows = [
        [
            f"{title}, {job.examples} sentences",
            f"{job.start_up:.1f}",
            f"{job.seconds:.2f}",
            _megabytes(job.cost.peak_bytes),
            *(f"{job.mean(name):.2f}" for name in means.values()),
        ]
        for title, job in jobs.items()
    ]
    return table(["Side", "Start-up, s", "After it, s", "Peak, MB", *means], rows)


def paraphrase_section(t5: Job, on_sample: Job, on_split: Job) -> list[str]:
    sides = {"flan-t5-base": t5, "SUP on the sample": on_sample, "SUP on the split": on_split}
    return [
        "## Paraphrasing, against T5",
        "SUP parses each sentence and tries ten templates. The baseline is google/flan-t5-base in "
        "float32, with ten beams and ten outputs, on batches of eight sentences of like length.",
        ratio_table(t5, on_sample, on_split, on_split.cost.wall_seconds),
        sides_table(sides, {"Outputs a sentence": "outputs", "With BLEU of 0.5": "close"}),
        "Outputs are counted without copies and repeats. SUP declines the templates that do not "
        f"fit. {_per_output(t5, on_sample)}",
    ]


def _per_output(t5: Job, sup: Job) -> str:
    if not t5.totals["outputs"]:
        return "T5 gave only copies."
    ratio = (sup.totals["outputs"] / sup.seconds) / (t5.totals["outputs"] / t5.seconds)
    return f"In outputs a second, on the sample and after start-up, the ratio is {_figure(ratio)}."


def attack_section(swap: Job, on_sample: Job, on_split: Job, command: Cost) -> list[str]:
    sides = {"TextAttack": swap, "advsup on the sample": on_sample, "advsup on the split": on_split}
    return [
        "## The attack, against TextAttack",
        "Both attack the shipped BiLSTM. advsup's time includes the validity check. The baseline "
        "is TextAttack's masked-language-model word swap, with DistilBERT, 20 candidates a word, "
        "an S-BERT constraint and up to 200 queries.",
        ratio_table(swap, on_sample, on_split, command.wall_seconds),
        sides_table(sides, {"Queries an example": "queries", "Share flipped": "failures"}),
        "The last ratio is that of the whole command. The share flipped counts flips that changed "
        "the meaning too.",
    ]


def benchmark(bench: Bench, sample: int) -> list[str]:
    jobs = [HERE / "benchmark_jobs.py", "sup", "t5", "attack", "masked-lm", "--limit", "1"]
    bench.run("downloads and first imports, which are not timed", jobs)
    second = ["--model", str(HERE.parent / SECOND_MODEL)]
    runs = {"Cold cache": [], "A second model, warm cache": second, "The BiLSTM again": []}
    commands = {
        title: bench.attack(title, ["-m", "advsup"], *options, cache="shared")
        for title, options in runs.items()
    }
    stages = json.loads(bench.attack("stages", [HERE / "benchmark_stages.py"]).output)
    paraphrasing, attacking = (
        (bench.job(baseline, sample), bench.job(ours, sample), bench.job(ours, bench.limit))
        for baseline, ours in (("t5", "sup"), ("masked-lm", "attack"))
    )
    libraries = (f"{name} {version(name)}" for name in ("torch", "transformers", "textattack"))
    return [
        "# Benchmark",
        f"{hardware()}; {', '.join(libraries)}. Threads: {bench.threads}. Each figure is from one "
        "run, in a new process, on the CPU.",
        f"advsup runs on {attacking[2].examples} sentences of SST dev, and the baselines on a "
        f"seeded sample of {attacking[0].examples}. The baselines' rates for all the sentences are "
        "projected from that sample. Rates use wall time, and a cold cache. In the comparisons, "
        "start-up is the imports, the data, the models, one trial sentence and the exit.",
        *commands_section(commands, bench.limit),
        *stages_section(stages),
        *paraphrase_section(*paraphrasing),
        *attack_section(*attacking, commands["Cold cache"]),
    ]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Benchmark the paper's attack on SST dev.")
    parser.add_argument("--sample", type=positive, default=40, help="sentences for the baselines")
    parser.add_argument("--limit", type=positive, help="sentences for advsup (default: all)")
    parser.add_argument("--threads", type=positive, default=usable_cores())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print("\n\n".join(benchmark(Bench(Path(folder), given.threads, given.limit), given.sample)))


if __name__ == "__main__":
    main()
