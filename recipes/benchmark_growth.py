"""Measure how time and memory grow with the number of rows, and with the length of a text.

    python recipes/benchmark_growth.py --out runs/growth > reports/growth.md

It needs corpus/yelp.txt and corpus/imdb.txt in the data folder. Repeat it to resume.
"""

import argparse
import csv
import json
import random
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from measuring import MEGABYTE, hardware, measure

from advsup.data.location import data_file
from advsup.errors import AdvsupError
from advsup.files import read_lines, write_text
from advsup.progress import notify
from advsup.text.detokenise import detokenise
from advsup.text.tokens import letters_key

FORMAT = 1
CORPORA = ("corpus/yelp.txt", "corpus/imdb.txt")
# The check on every paraphrase, which `--method verified` adds, would take hours of two cores.
COMMANDS = ("attack --effort paper --judge none", "augment --data-only --method plain")
Measurement = dict[str, Any]


class Shape(NamedTuple):
    rows: int
    sentences: int = 1

    def __str__(self) -> str:
        return f"{self.rows:,} × {self.sentences:,}"


START_UP = Shape(1)


def short_sentences(most_words: int, data_dir: str | None) -> list[str]:
    """Distinct and shuffled. Each has a capital and a full stop, so that they can be joined."""
    found = {}
    for name in CORPORA:
        for line in read_lines(data_file(data_dir, name)):
            if len(line.split()) <= most_words and line[0].isalpha() and line[-1] in ".!?":
                text = detokenise(line)
                found[letters_key(text)] = text[0].upper() + text[1:]
    sentences = list(found.values())
    random.Random(0).shuffle(sentences)
    return sentences


def write_data(path: Path, shape: Shape, sentences: Sequence[str]) -> int:
    """Returns the number of characters. With no labels, an attack paraphrases every row."""
    starts = range(0, shape.rows * shape.sentences, shape.sentences)
    texts = [" ".join(sentences[at : at + shape.sentences]) for at in starts]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([text] for text in ["text", *texts])
    return sum(map(len, texts))


def measured(command: str, shape: Shape, sentences: Sequence[str], out: Path) -> Measurement:
    """From `out`, if it was finished there. One that was interrupted starts again."""
    name = f"{re.sub('[^a-z0-9.]+', '-', command.lower())[:100]}-{shape.rows}x{shape.sentences}"
    settings = {"format": FORMAT, "command": command, "pool": len(sentences)}
    settings["hardware"] = hardware()
    saved, work = out / f"{name}.json", out / f"{name}.work"
    if saved.exists() and (found := json.loads(saved.read_bytes()))["settings"] == settings:
        return found
    notify(f"Measuring `advsup {command}` on {shape}")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    characters = write_data(work / "rows.csv", shape, sentences)
    arguments = [*shlex.split(command), "--dataset", f"{work}/rows.csv", "--out", f"{work}/run"]
    cache = {"ADVSUP_CACHE": str((work / "cache").resolve())}
    cost = measure([sys.executable, "-m", "advsup", *arguments], cache)
    counts = json.loads((work / "run" / "summary.json").read_bytes())["counts"]
    found = {
        "settings": settings,
        "characters": characters,
        "paraphrases": counts.get("paraphrases", counts.get("augmented_rows")),
        "processor": cost.processor_seconds,
        "wall": cost.wall_seconds,
        "megabytes": cost.peak_bytes / MEGABYTE,
    }
    write_text(saved, json.dumps(found, indent=1) + "\n")
    shutil.rmtree(work)
    return found


def table(found: dict[Shape, Measurement], pairs: dict[str, list[Shape]]) -> Iterator[str]:
    keys = {"characters": ",", "paraphrases": ",", "processor": ",.1f", "wall": ",.1f"}
    keys["megabytes"] = ",.0f"
    yield "| Rows × sentences | Characters | Paraphrases | Processor s | Wall s | Peak MB |"
    yield "|---" + "|--:" * len(keys) + "|"

    def row(title: str, cells: Sequence[str]) -> str:
        return f"| {title} | {' | '.join(cells)} |"

    def figures(shape: Shape) -> list[str]:
        return [format(found[shape][key], style) for key, style in keys.items()]

    yield row(f"{START_UP} (start-up)", figures(START_UP))
    for title, (small, large) in pairs.items():
        yield from (row(str(shape), figures(shape)) for shape in (small, large))
        yield row(f"**{title}**", [ratio(found[large][key], found[small][key]) for key in keys])
        net = [
            ratio(*(found[shape][key] - found[START_UP][key] for shape in (large, small)))
            for key in ("processor", "wall")
        ]
        yield row("Less start-up", ["", "", *net, ""])


def ratio(large: float, small: float) -> str:
    return f"{large / small:.2f}×" if small > 0 else "n/a"


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add = parser.add_argument
    pair: dict[str, Any] = {"type": int, "nargs": 2, "metavar": ("FEW", "MANY")}
    add("--out", type=Path, default=Path("runs/growth"), help="keeps the finished measurements")
    add("--rows", default=[10_000, 100_000], help="rows of one sentence", **pair)
    add("--sentences", default=[10, 100], help="sentences in each long text", **pair)
    add("--texts", type=int, default=100, help="how many long texts")
    add("--most-words", type=int, default=9, help="in a sentence, as the corpus spaces it")
    add("--command", action="append", help=f"may be repeated; by default {' and '.join(COMMANDS)}")
    add("--data-dir", help="by default, ADVSUP_DATA")
    options = parser.parse_args()
    if min(*options.rows, *options.sentences, options.texts) < 1:
        parser.error("--rows, --sentences and --texts take numbers from 1.")
    return options


def main() -> None:
    options = read_options()
    pairs = {
        "More rows": [Shape(rows) for rows in options.rows],
        "Longer texts": [Shape(options.texts, length) for length in options.sentences],
    }
    shapes = [START_UP, *pairs["Longer texts"], *pairs["More rows"]]
    sentences = short_sentences(options.most_words, options.data_dir)
    if (needed := max(one.rows * one.sentences for one in shapes)) > len(sentences):
        raise AdvsupError(
            f"That needs {needed:,} sentences, and the corpora have {len(sentences):,} that are "
            "short enough. Raise --most-words."
        )
    chosen = ["--rows", *map(str, options.rows), "--sentences", *map(str, options.sentences)]
    chosen += ["--texts", str(options.texts), "--most-words", str(options.most_words)]
    chosen += [word for command in options.command or () for word in ("--command", command)]
    lines = [
        "# Growth",
        "",
        f"`{shlex.join(['python', 'recipes/benchmark_growth.py', *chosen])}` on {hardware()}.",
        "",
        f"The texts are distinct Yelp and IMDb sentences of at most {options.most_words} words, "
        "without labels, so that every row is paraphrased. Each line is one run of the whole "
        "command in a new process, with an empty cache. Options not shown have their defaults.",
    ]
    for command in options.command or COMMANDS:
        found = {shape: measured(command, shape, sentences, options.out) for shape in shapes}
        lines += ["", f"## `advsup {command}`", "", *table(found, pairs)]
    print("\n".join(lines))


if __name__ == "__main__":
    try:
        main()
    except AdvsupError as error:
        sys.exit(str(error))
