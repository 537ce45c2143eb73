"""`advsup paraphrase`."""

import json
import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

from advsup.cli.options import ATTACK_OPTIONS, for_call, option
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.command import paraphrase as run_paraphrase
from advsup.progress import notify
from advsup.syntax.template import Template
from advsup.text.printable import printable

_OPTIONS = ATTACK_OPTIONS | {
    "template": option(list[str] | None, "A template such as 'PP , NP VP .'. May be repeated."),
    "threshold": option(float, "The least BLEU against the source, from 0 to 1."),
    "insist": option(
        bool, "Follow a template that SUP would decline. The meaning may change.", "--insist"
    ),
}


@for_call(run_paraphrase, _OPTIONS)
def paraphrase(
    texts: Annotated[
        list[str] | None, Argument(help="The texts. With none, each line of standard input.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print a line of JSON for each text.")] = False,
    **options: Any,
) -> None:
    """Say each text again in other sentence structures."""
    texts, template = texts or _read_standard_input(), options["template"]
    skipped: dict[str, str] = {}
    results = run_paraphrase(texts, on_skip=skipped.__setitem__, **options)
    for number, (text, found) in enumerate(zip(texts, results, strict=True), 1):
        typer.echo(_as_json(text, found) if as_json else _as_lines(text, found))
        if not found:
            reason = skipped.get(text) or _why_none(options["threshold"])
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
