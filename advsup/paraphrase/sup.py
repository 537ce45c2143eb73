"""The `sup` paraphraser: the paper's model, shipped or trained by the user."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from advsup.files import file_hash
from advsup.paraphrase.by_template import TemplateParaphraser, TreeRewrite
from advsup.paraphrase.steps import BY_TEMPLATE
from advsup.syntax.parsers import Parser
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree


class SupParaphraser(TemplateParaphraser):
    kind = "sup"

    def __init__(self, parser: Parser, folder: Path | None = None) -> None:
        from advsup.neural.saving import CONFIG_FILE, fingerprint
        from advsup.sup.decoding import Decoding
        from advsup.sup.model import SHIPPED, Sup

        self.folder = folder or SHIPPED
        self.model, self.decoding = Sup.load(self.folder), Decoding()
        super().__init__(parser, f"sup@{fingerprint(self.folder)}")
        self.is_english = self.model.architecture.rules
        self._config = file_hash(self.folder / CONFIG_FILE)

    @property
    def settings(self) -> tuple[object, ...]:
        return *super().settings, self._config, self.decoding

    @property
    def card(self) -> dict[str, Any]:
        from advsup.sup.card import model_card

        return model_card(self.folder)

    def rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        from advsup.sup.decoding import decode

        return [
            [
                TreeRewrite(one, found[one].leaves, BY_TEMPLATE + one.short())
                for one in templates
                if one in found
            ]
            for found in decode(self.model, [(tree, templates) for tree in trees], self.decoding)
        ]

    def imitate(
        self, trees: Sequence[Tree], exemplars: Sequence[Tree], insist: bool
    ) -> list[Sequence[Tree] | None]:
        from advsup.sup.decoding import decode

        wanted = [[self.model.structure_of(exemplar)] for exemplar in exemplars]
        requests = list(zip(trees, wanted, strict=True))
        found = decode(self.model, requests, replace(self.decoding, insist=insist))
        return [next((output.leaves for output in one.values()), None) for one in found]
