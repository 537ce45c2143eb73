"""The `rules` paraphraser: the tree rules, with no neural model but the parser."""

from collections.abc import Sequence

from advsup.paraphrase.by_template import TemplateParaphraser, TreeRewrite
from advsup.syntax.parsers import Parser
from advsup.syntax.rules import Rewrite, every_rewrite, rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree


class RuleParaphraser(TemplateParaphraser):
    kind = "rules"

    def __init__(self, parser: Parser) -> None:
        super().__init__(parser, "rules")

    def rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        return [
            [_named(found[one]) for one in templates if one in found]
            for found in map(rewrite, trees)
        ]

    def every_rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        """Give every output of every rule, whatever its template."""
        return [list(map(_named, every_rewrite(tree))) for tree in trees]


def _named(found: Rewrite) -> TreeRewrite:
    return TreeRewrite(Template.of(found.tree), found.tree.leaves(), ", then ".join(found.rules))
