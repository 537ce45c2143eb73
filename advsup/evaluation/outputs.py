"""One output for each source, from whichever paraphraser is being evaluated."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from advsup.data.references import Pair
from advsup.errors import AdvsupError
from advsup.isolation import isolating
from advsup.paraphrase.by_template import TemplateParaphraser
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.loading import ParaphraserChoice, each_choice, load_paraphrasers
from advsup.paraphrase.protocol import Paraphraser
from advsup.progress import notify
from advsup.syntax.tree import Tree
from advsup.text.printable import printable
from advsup.text.render import render
from advsup.text.sentences import Sentence
from advsup.text.tokens import tokenise

# From pairs and the parses of their texts to the outputs; None where the paraphraser declines.
Write = Callable[[Sequence[Pair], Mapping[str, Tree]], Sequence[str | None]]


@dataclass(frozen=True)
class EvaluatedParaphraser:
    name: str
    write: Write
    card: dict[str, Any] = field(default_factory=dict)
    # Rows of a paraphrase file whose source is not in the data.
    unmatched: int = 0


def load_evaluated(
    choice: ParaphraserChoice, parser: str | Path, pairs: Sequence[Pair], insist: bool
) -> EvaluatedParaphraser:
    """`pairs` is the whole split, even if only a sample of it is scored."""
    name, *others = each_choice(choice)
    if others:
        raise AdvsupError(
            "--paraphraser names several, but a run scores one. Evaluate each in turn."
        )
    if name == "copy":
        card = {"variant": "copy", "control": "none"}
        return EvaluatedParaphraser("copy", lambda chunk, _: [pair.source for pair in chunk], card)
    [paraphraser] = load_paraphrasers(name, parser)
    if isinstance(paraphraser, TemplateParaphraser):
        return EvaluatedParaphraser(
            paraphraser.name, _by_exemplar(paraphraser, insist), paraphraser.card
        )
    if isinstance(paraphraser, FileParaphraser):
        return _from_file(paraphraser, pairs)
    return EvaluatedParaphraser(paraphraser.name, _first_candidate(paraphraser))


def _by_exemplar(paraphraser: TemplateParaphraser, insist: bool) -> Write:
    def write(pairs: Sequence[Pair], trees: Mapping[str, Tree]) -> Sequence[str | None]:
        sources, references = zip(
            *((trees[it.source], trees[it.reference]) for it in pairs), strict=True
        )
        found = zip(pairs, paraphraser.imitate(sources, references, insist), strict=True)
        return [
            render(Sentence(pair.source, tuple(tokenise(pair.source))), leaves) if leaves else None
            for pair, leaves in found
        ]

    return write


def _first_candidate(paraphraser: Paraphraser) -> Write:
    def declined(_: str, cause: str) -> list[Candidate]:
        notify(printable(f"Warning: a source is scored as declined, because {cause}."))
        return []

    def write(pairs: Sequence[Pair], _: Mapping[str, Tree]) -> Sequence[str | None]:
        sources = [pair.source for pair in pairs]
        made = isolating(lambda texts: paraphraser.paraphrase(texts, []), sources, declined)
        return [candidates[0].text if candidates else None for candidates in made]

    return write


def _from_file(file: FileParaphraser, pairs: Sequence[Pair]) -> EvaluatedParaphraser:
    """A source that stands twice takes its rows in turn. The reference never chooses one."""
    sources = [pair.source for pair in pairs]
    seen: Counter[str] = Counter()
    outputs: dict[int, str] = {}
    for pair, candidates in zip(pairs, file.paraphrase(sources, []), strict=True):
        if candidates:
            outputs[pair.id] = candidates[seen[pair.source] % len(candidates)].text
            seen[pair.source] += 1
    if not outputs:
        raise AdvsupError(
            "The paraphrase file has no paraphrase of any source in the data. "
            "Check --dataset and --split, and the file's source column."
        )
    return EvaluatedParaphraser(
        file.name,
        lambda chunk, _: [outputs.get(pair.id) for pair in chunk],
        unmatched=file.unmatched_rows(sources),
    )
