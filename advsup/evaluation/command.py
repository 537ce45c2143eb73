"""`advsup evaluate`."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from advsup.data.examples import sample
from advsup.data.location import access_to
from advsup.data.references import Pair, fingerprint, load_pairs, why_unparsable
from advsup.errors import AdvsupError
from advsup.evaluation.outputs import EvaluatedParaphraser, load_evaluated
from advsup.evaluation.similarity import S_BERT_MODEL, embed
from advsup.memory import remembered
from advsup.neural.devices import using
from advsup.paraphrase.loading import ParaphraserChoice, each_choice
from advsup.runs.evaluation import (
    DEFAULT_I_BLEU_WEIGHT,
    I_BLEU_WEIGHTS,
    ScoredPair,
    evaluation_metrics,
    scoring_tokens,
)
from advsup.runs.folder import Run
from advsup.runs.loop import work_through
from advsup.runs.writer import open_run, signature
from advsup.syntax.parsers import Parser, load_parser
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.detokenise import detokenise
from advsup.text.tokens import is_word, split_words
from advsup.version import __version__

_PAIRS_PER_CHUNK = 400
# Room for both test sets and the outputs of a few runs, so that a sweep does the sets once.
_TEXTS_REMEMBERED = 20_000
_trees: LRUCache[tuple[str, str], Tree] = LRUCache(_TEXTS_REMEMBERED)
_vectors: LRUCache[str, Any] = LRUCache(_TEXTS_REMEMBERED)


def evaluate(
    dataset: str | Path,
    *,
    split: str | None = None,
    paraphraser: ParaphraserChoice = "sup",
    parser: str | Path = "builtin",
    limit: int | None = None,
    seed: int = 0,
    may_decline: bool = False,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
) -> Run:
    """Rewrite each source in the structure of its reference, score the outputs, and save the run.

    The arguments are the options of `advsup evaluate`. `paraphraser` may also be a Python function,
    which is scored on its first paraphrase of each source.
    """
    started = time.monotonic()
    if limit is not None and limit < 1:
        raise AdvsupError(f"--limit is {limit}. Give 1 or more, or leave it out.")
    with using(device):
        data = load_pairs(dataset, split, data_dir)
        pairs = sample(data.pairs, limit, seed)
        evaluated = load_evaluated(paraphraser, parser, data.pairs, insist=not may_decline)
        loaded_parser = load_parser(parser)
        weight = DEFAULT_I_BLEU_WEIGHT if data.split == "all" else I_BLEU_WEIGHTS[data.dataset]
        settings = {
            "dataset": data.dataset,
            "split": data.split,
            "data": fingerprint(pairs),
            "limit": limit,
            "paraphraser": evaluated.name,
            "card": evaluated.card,
            "may_decline": may_decline,
            "parser": loaded_parser.name,
            "s_bert": S_BERT_MODEL,
            "seed": seed,
            "version": __version__,
        }

        # A function's name does not say what it computes, so its run resumes only through `out`.
        has_name = isinstance(each_choice(paraphraser)[0], str)
        with open_run("evaluate", settings, out, started, has_name, access_to(dataset)) as run:
            score = partial(_score, evaluated=evaluated, parser=loaded_parser)
            work_through(pairs, score, run.outcomes, "Evaluating", _PAIRS_PER_CHUNK)
            scored: list[ScoredPair] = list(run.outcomes)
            counts = {"total": len(scored), "skipped": 0, "errors": 0, "queries": 0}
            results = {
                "signature": f"{signature(settings)}|may_decline:{may_decline}",
                "counts": counts | {"unmatched": evaluated.unmatched},
                "metrics": evaluation_metrics(scored, weight),
                "warnings": _warnings(scored, evaluated),
            }
            return run.finish(None, results)


def _score(
    pairs: Sequence[Pair], evaluated: EvaluatedParaphraser, parser: Parser
) -> list[ScoredPair]:
    def parse(texts: Sequence[str]) -> dict[str, Tree]:
        keys = [(parser.name, text) for text in texts]
        found = remembered(
            _trees, keys, lambda new: parser.parse([split_words(it[1]) for it in new])
        )
        return dict(zip(texts, found, strict=True))

    references = [pair.reference for pair in pairs]
    trees = parse([*references, *(pair.source for pair in pairs)])
    written = [_as_scored(*row) for row in zip(pairs, evaluated.write(pairs, trees), strict=True)]
    outputs = [text or pair.source for pair, text in zip(pairs, written, strict=True)]
    trees |= parse([text for text in outputs if not why_unparsable(text)])
    templates = {text: str(Template.of(tree)) for text, tree in trees.items()}
    similarities = _similarities(outputs, references)
    return [
        ScoredPair(
            id=pair.id,
            source=pair.source,
            reference=pair.reference,
            template=templates[pair.reference],
            output=output,
            output_template=templates.get(output),
            declined=text is None,
            s_bert=similarity,
        )
        for pair, text, output, similarity in zip(
            pairs, written, outputs, similarities, strict=True
        )
    ]


def _similarities(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    pairs = [tuple(map(scoring_tokens, pair)) for pair in zip(outputs, references, strict=True)]
    vectors = remembered(_vectors, [text for pair in pairs for text in pair], embed)
    return [round(float(a @ b), 4) for a, b in zip(vectors[::2], vectors[1::2], strict=True)]


def _as_scored(pair: Pair, output: str | None) -> str | None:
    """Give the output in ordinary spelling, like the reference, or None if it has no word."""
    if output == pair.source:
        return output
    if output is None or not is_word(output):
        return None
    return detokenise(output.encode(errors="replace").decode())


def _warnings(scored: Sequence[ScoredPair], evaluated: EvaluatedParaphraser) -> list[str]:
    warnings = []
    if evaluated.name != "copy" and 2 * sum(one.is_copy for one in scored) > len(scored):
        warnings.append(
            "Most outputs are copies, and copying alone scores well on BLEU and S-BERT."
        )
    if unparsed := sum(one.output_template is None for one in scored):
        warnings.append(f"Outputs too long to parse, which count as misses in ESM: {unparsed}.")
    if evaluated.unmatched:
        warnings.append(f"Rows of the paraphrase file that match no source: {evaluated.unmatched}.")
    return warnings
