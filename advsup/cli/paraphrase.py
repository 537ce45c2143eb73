"""`advsup paraphrase`."""

import json
import sys
from typing import Annotated

import typer
from typer import Argument, Option

from advsup.cli import options
from advsup.experiments.paraphrasing import paraphrase as run_paraphrase
from advsup.progress import notify
from advsup.text.printable import printable
from advsup.text.sentences import why_unusable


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
) -> None:
    """Say each text again in other sentence structures."""
    texts = texts or [line.rstrip("\r\n") for line in sys.stdin]
    results = run_paraphrase(
        texts,
        template=template,
        paraphraser=paraphraser,
        parser=parser,
        top_k=top_k,
        threshold=threshold,
    )
    for number, (text, found) in enumerate(zip(texts, results, strict=True), 1):
        if as_json:
            rows = [
                {"text": one.text, "template": one.template and str(one.template), "bleu": one.bleu}
                for one in found
            ]
            typer.echo(json.dumps({"text": text, "paraphrases": rows}))
        else:
            typer.echo(printable(text))
            for one in found:
                spelling = one.template.short() if one.template else one.paraphraser
                typer.echo(f"  {spelling:<20} {one.bleu:.2f}  {printable(one.text)}")
        if not found:
            reason = why_unusable(text) or "no template that was tried fits it"
            notify(f"No paraphrase for text {number}: {reason}.")
