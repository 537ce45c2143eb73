"""`advsup paraphrase`."""

import json
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from advsup.cli import options
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.command import paraphrase as run_paraphrase
from advsup.progress import notify
from advsup.syntax.template import Template
from advsup.text.printable import printable


def paraphrase(
    texts: Annotated[
        list[str] | None, Argument(help="The texts. With none, each line of standard input.")
    ] = None,
    template: Annotated[
        list[str] | None, Option(help="A template such as 'PP , NP VP .'. May be repeated.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each text.")] = False,
    paraphraser: options.Paraphraser = "sup",
    parser: options.Parser = "builtin",
    top_k: options.TopK = 20,
    threshold: options.Threshold = 0.0,
    insist: Annotated[
        bool,
        Option(
            "--insist", help="Follow a template that SUP would decline. The meaning may change."
        ),
    ] = False,
    device: options.Device = "auto",
) -> None:
    """Say each text again in other sentence structures."""
    texts = texts or _read_standard_input()
    skipped: dict[str, str] = {}
    results = run_paraphrase(
        texts,
        template=template,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        threshold=threshold,
        insist=insist,
        device=device,
        on_skip=skipped.__setitem__,
    )
    for number, (text, found) in enumerate(zip(texts, results, strict=True), 1):
        typer.echo(_as_json(text, found) if as_json else _as_lines(text, found))
        if not found:
            reason = skipped.get(text) or _why_none(threshold)
            notify(f"No paraphrase for text {number}: {reason}.")
        elif template and len(found) < len(template):
            notify(f"Text {number}: only {len(found)} of {len(template)} templates gave a result.")


def _read_standard_input() -> list[str]:
    if sys.stdin.isatty():
        notify("Type one text a line, then Ctrl-D.")
    # A line that is not UTF-8 is then reported by itself, and the others go on.
    lines = sys.stdin.buffer.read().splitlines()
    return [line.decode("utf-8-sig", errors="surrogateescape") for line in lines]


def _as_json(text: str, found: list[Candidate]) -> str:
    rows = [
        {"text": one.text, "template": one.template, "bleu": one.bleu}
        | {"steps": [step.to_json() for step in one.steps]}
        for one in found
    ]
    return json.dumps({"text": text, "paraphrases": rows})


def _as_lines(text: str, found: list[Candidate]) -> str:
    lines = [text]
    for one in found:
        spelling = Template.read(one.template).short() if one.template else one.paraphraser
        lines.append(f"  {spelling:<20} {one.bleu:.2f}  {one.text}")
    return "\n".join(map(printable, lines))


def _why_none(threshold: float) -> str:
    return "no template that was tried fits it" + (f" with BLEU {threshold}" if threshold else "")
