"""The `natural-t` paraphraser: `natural`, taught on parallel pairs to follow a template."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from more_itertools import chunked

from advsup.errors import stored
from advsup.neural import devices, saving
from advsup.paraphrase.by_template import TemplateParaphraser, TreeRewrite
from advsup.paraphrase.steps import BY_TEMPLATE
from advsup.syntax.parsers import Parser
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.detokenise import detokenise
from advsup.text.sentences import LONGEST_SENTENCE
from advsup.text.tokens import is_word, split_words

SHIPPED = saving.SHIPPED / "natural-t"
# Each says which phrase opens otherwise, and with the piece of which rank. 0 is the likeliest.
_LIKELIEST, _DETOURS = [(0, 0)], [(0, 1), (1, 1), (2, 1), (0, 2), (1, 2)]
Wanted = tuple[Tree, Template]


def plain_text(tree: Tree) -> str:
    """Spell a sentence as the model reads and writes it."""
    return detokenise(" ".join(tree.words())).lower()


class TemplatedParaphraser(TemplateParaphraser):
    """It declines a template that the parser does not find in its likeliest output."""

    kind = "natural-t"

    def __init__(self, parser: Parser, adapter: Path = SHIPPED) -> None:
        self._adapter = adapter.absolute()
        with stored(adapter, saving.RESTORE):
            config = saving.read_config(adapter, "natural")
            self._base, self._scores = config["settings"]["base"], config["scores"]
            self._epochs = config["settings"]["epochs"]
            super().__init__(parser, f"{self.kind}@{saving.fingerprint(adapter)}")

    @property
    def card(self) -> dict[str, Any]:
        pairs = self._scores["training pairs"]
        return {
            "variant": "Natural-T (ours, supervised)",
            "control": "template",
            "sentences": pairs,
            "sentences_seen": pairs * self._epochs,
            "minutes": self._scores["minutes"],
        }

    def rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        written = iter(
            self._write([(tree, one) for tree in trees for one in templates], _LIKELIEST)
        )
        return [
            [
                TreeRewrite(one, _respelt(output, tree), BY_TEMPLATE + one.short())
                for one in templates
                if (output := _first_in(one, next(written)))
            ]
            for tree in trees
        ]

    def imitate(
        self, trees: Sequence[Tree], exemplars: Sequence[Tree], insist: bool
    ) -> list[Sequence[Tree] | None]:
        """Insisting tries other openings for the template, and else gives the likeliest output."""
        requests = list(zip(trees, map(Template.of, exemplars), strict=True))
        written = self._write(requests, _LIKELIEST)
        missed = [at for at, it in enumerate(written) if not _first_in(requests[at][1], it)]
        if insist:
            further = self._write([requests[at] for at in missed], _DETOURS)
            for at, outputs in zip(missed, further, strict=True):
                written[at] += outputs
        chosen = (
            _first_in(template, outputs) or (outputs[0] if insist and outputs else None)
            for (_, template), outputs in zip(requests, written, strict=True)
        )
        return [
            _respelt(one, tree) if one else None for one, tree in zip(chosen, trees, strict=True)
        ]

    def _write(self, wanted: Sequence[Wanted], ways: Sequence[tuple[int, int]]) -> list[list[Tree]]:
        """Give the parses of each request's outputs, the likeliest first, less any copy."""
        from advsup.paraphrase.natural.generator import load_generator
        from advsup.paraphrase.natural.phrase_writer import PhraseWriter, Request

        generator = load_generator(self._base, self._adapter, self.name, devices.current())
        requests = [Request(plain_text(tree), one, *way) for tree, one in wanted for way in ways]
        written = chunked(PhraseWriter(generator.network).write(requests), len(ways))
        usable = []
        for (tree, _), own in zip(wanted, written, strict=True):
            ranked = sorted(filter(None, own), key=lambda one: -one.log_probability)
            outputs = (split_words(detokenise(one.text)) for one in ranked if is_word(one.text))
            usable.append([words for words in outputs if _is_new(words, tree)])
        parsed = iter(self.parser.parse(list(chain(*usable))))
        return [[next(parsed) for _ in own] for own in usable]


def _is_new(words: Sequence[str], source: Tree) -> bool:
    return len(words) <= LONGEST_SENTENCE and list(map(str.lower, words)) != source.lower_words()


def _first_in(template: Template, outputs: Sequence[Tree]) -> Tree | None:
    return next((one for one in outputs if Template.of(one) == template), None)


def _respelt(output: Tree, source: Tree) -> list[Tree]:
    """A word that the source has too takes its spelling and spacing from there."""
    spelt = {leaf.plain: leaf for leaf in source.leaves()}
    return [spelt.get(it.plain) or Tree(it.label, word=it.plain) for it in output.leaves()]
