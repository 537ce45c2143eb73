"""The paraphrasers that follow templates: SUP and the tree rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from advsup.cache import code_hash
from advsup.files import file_hash
from advsup.paraphrase.caching import cached_candidates
from advsup.paraphrase.protocol import Candidate
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import Parser
from advsup.syntax.rules import rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.protected import damage
from advsup.text.render import render
from advsup.text.sentences import Sentence, replace_sentences, usable_sentences

Rewrites = Mapping[Template, Sequence[Tree]]


class TemplateParaphraser(ABC):
    """For each template, rewrites the sentences of a text that fit it and leaves the others."""

    kind: str
    is_english = True

    def __init__(self, parser: Parser, name: str) -> None:
        self.parser, self.name = CachedParser(parser), name
        self._code = code_hash("sup", "paraphrase")

    @property
    def settings(self) -> tuple[object, ...]:
        """All that a rewrite depends on but its text and templates, for the cache."""
        return self.name, self._code, self.parser.settings

    @abstractmethod
    def rewrite(self, trees: Sequence[Tree], templates: Sequence[Template]) -> list[Rewrites]:
        """For each tree, the leaves of its rewrite under each template that fits."""

    @property
    def card(self) -> dict[str, Any]:
        """What a report says of this paraphraser."""
        return {"variant": self.kind, "control": "template"}

    def imitate(
        self,
        sources: Sequence[Sentence],
        trees: Sequence[Tree],
        exemplars: Sequence[Tree],
        insist: bool,
    ) -> list[str | None]:
        """Each source, whose parse is in `trees`, in its exemplar's structure. None is declined."""
        found = self._imitations(trees, exemplars, insist)
        return [
            render(source, leaves) if leaves else None
            for source, leaves in zip(sources, found, strict=True)
        ]

    def _imitations(
        self, trees: Sequence[Tree], exemplars: Sequence[Tree], insist: bool
    ) -> list[Sequence[Tree] | None]:
        pairs = zip(trees, map(Template.of, exemplars), strict=True)
        return [self.rewrite([tree], [wanted])[0].get(wanted) for tree, wanted in pairs]

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        settings = "paraphrases", self.settings, list(templates)
        return cached_candidates(settings, texts, partial(self._paraphrase, templates=templates))

    def _paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        split = [usable_sentences(text, self.is_english) for text in texts]
        trees = self.parser.parse([one.words for sentences in split for one in sentences])
        rewrites = iter(self.rewrite(trees, templates))
        results = []
        for sentences in split:
            changes: dict[Template, dict[int, str]] = {template: {} for template in templates}
            for position, sentence in enumerate(sentences):
                for template, leaves in next(rewrites).items():
                    # One sentence that would be damaged must not cost the others their rewrite.
                    if not damage(str(sentence), rewritten := render(sentence, leaves)):
                        changes[template][position] = rewritten
            results.append(
                [
                    Candidate(replace_sentences(sentences, replacements), template, self.kind)
                    for template, replacements in changes.items()
                    if replacements
                ]
            )
        return results


class RuleParaphraser(TemplateParaphraser):
    kind = "rules"

    def __init__(self, parser: Parser) -> None:
        super().__init__(parser, "rules")

    def rewrite(self, trees: Sequence[Tree], templates: Sequence[Template]) -> list[Rewrites]:
        return [
            {one: found[one].tree.leaves() for one in templates if one in found}
            for found in map(rewrite, trees)
        ]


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

    def rewrite(self, trees: Sequence[Tree], templates: Sequence[Template]) -> list[Rewrites]:
        from advsup.sup.decoding import decode

        return [
            {template: found[template].leaves for template in templates if template in found}
            for found in decode(self.model, [(tree, templates) for tree in trees], self.decoding)
        ]

    def _imitations(
        self, trees: Sequence[Tree], exemplars: Sequence[Tree], insist: bool
    ) -> list[Sequence[Tree] | None]:
        from advsup.sup.decoding import decode

        wanted = [[self.model.structure_of(exemplar)] for exemplar in exemplars]
        requests = list(zip(trees, wanted, strict=True))
        found = decode(self.model, requests, replace(self.decoding, insist=insist))
        return [next((output.leaves for output in one.values()), None) for one in found]
