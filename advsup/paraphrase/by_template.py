"""What the paraphrasers that follow templates share: from texts to trees, and back."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from cachetools import LRUCache

from advsup.cache import cached, code_hash
from advsup.memory import remembered
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.inner_clauses import can_go_back, fits_inside, inner_clauses
from advsup.paraphrase.protocol import MOST_OFFERED, Paraphraser
from advsup.paraphrase.steps import Step, changed_span
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.parsers import Parser
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.protected import damage
from advsup.text.render import render
from advsup.text.sentences import Sentence, replace_sentences, usable_sentences

_SENTENCES_REMEMBERED = 2000


class TreeRewrite(NamedTuple):
    """A sentence's leaves in a new order. It has no template if only an inner clause changed."""

    template: Template | None
    leaves: Sequence[Tree]
    step_name: str


class _Wording(NamedTuple):
    template: str | None
    text: str
    step_name: str


class TemplateParaphraser(Paraphraser):
    """Rewrites the sentences of a text that fit a template, and leaves the others."""

    kind: str
    follows_templates = is_english = True

    def __init__(self, parser: Parser, name: str) -> None:
        self.parser, self.name = CachedParser(parser), name
        # A search rewrites a long text again after changing one of its sentences.
        self._recent: LRUCache[Any, list[_Wording]] = LRUCache(_SENTENCES_REMEMBERED)

    @property
    def settings(self) -> tuple[object, ...]:
        """All that a rewrite depends on but its text and templates, for the cache."""
        return self.name, code_hash(), self.parser.settings

    @property
    def card(self) -> dict[str, Any]:
        """What a report says of this paraphraser."""
        return {"variant": self.kind, "control": "template"}

    @abstractmethod
    def rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        """Give each tree's best rewrite under each of the templates that fits it."""

    def every_rewrite(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        return self.rewrite(trees, templates) if trees and templates else [[] for _ in trees]

    def imitate(
        self, trees: Sequence[Tree], exemplars: Sequence[Tree], insist: bool
    ) -> list[Sequence[Tree] | None]:
        """Give each tree's leaves in its exemplar's structure, or None where it declines."""
        pairs = zip(trees, map(Template.of, exemplars), strict=True)
        found = (self.rewrite([tree], [wanted])[0] for tree, wanted in pairs)
        return [rewrites[0].leaves if rewrites else None for rewrites in found]

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        results, rank = [], template_rank(templates)
        for sentences, found in self._wordings(texts, templates, every=False):
            together = _by_template(found)
            ordered = sorted(together, key=rank)
            results.append([self._candidate(sentences, together[one]) for one in ordered])
        return results

    def every_paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        """Rewrite all the sentences that fit a template together, and then one at a time."""
        results = []
        for sentences, found in self._wordings(texts, templates, every=True):
            together = (changes for changes in _by_template(found).values() if len(changes) > 1)
            turns = zip_longest(*found)
            alone = ({at: one} for turn in turns for at, one in enumerate(turn) if one)
            offered = islice(chain(together, alone), MOST_OFFERED)
            results.append([self._candidate(sentences, changes) for changes in offered])
        return results

    def _candidate(
        self, sentences: Sequence[Sentence], changes: Mapping[int, _Wording]
    ) -> Candidate:
        spans = tuple(
            changed_span(str(sentences[at]), one.text, sentences[at].tokens[0].start)
            for at, one in changes.items()
        )
        name = "; ".join(dict.fromkeys(one.step_name for one in changes.values()))
        text = replace_sentences(sentences, {at: one.text for at, one in changes.items()})
        template = next(iter(changes.values())).template
        return Candidate.of(text, [Step(self.kind, name, spans, "sentence")], template)

    def _wordings(
        self, texts: Sequence[str], templates: Sequence[Template], every: bool
    ) -> Iterator[tuple[list[Sentence], list[list[_Wording]]]]:
        """Give each text's sentences, with the rewrites of each."""
        split = [usable_sentences(text, self.is_english) for text in texts]
        settings = ascii(("rewrites", every, self.settings, list(map(str, templates))))
        by_key = {(str(one), *one.words): one for one in chain(*split)}

        def work(keys: Sequence[tuple[str, ...]]) -> list[list[_Wording]]:
            return self._reword([by_key[key] for key in keys], templates, every)

        stored = partial(cached, settings, function=work, to_json=list, from_json=_read_wordings)
        keys = [(settings, (str(one), *one.words)) for one in chain(*split)]
        found = iter(remembered(self._recent, keys, lambda new: stored([key for _, key in new])))
        return ((sentences, [next(found) for _ in sentences]) for sentences in split)

    def _reword(
        self, sentences: Sequence[Sentence], templates: Sequence[Template], every: bool
    ) -> list[list[_Wording]]:
        trees, rank = self.parser.parse([one.words for one in sentences]), template_rank(templates)
        made = self._with_inner(trees, templates) if every else self.rewrite(trees, templates)
        results = []
        for sentence, rewrites in zip(sentences, made, strict=True):
            wordings = (
                _Wording(str(template) if template else None, render(sentence, leaves), name)
                for template, leaves, name in rewrites
            )
            # One sentence that would be damaged must not cost the others their rewrite.
            intact = (one for one in wordings if not damage(str(sentence), one.text))
            results.append(sorted(intact, key=lambda one: rank(one.template)))
        return results

    def _with_inner(
        self, trees: Sequence[Tree], templates: Sequence[Template]
    ) -> list[list[TreeRewrite]]:
        """Give every rewrite of each tree and of its inner clauses, but for clefts."""
        results, clauses = self.every_rewrite(trees, templates), list(map(inner_clauses, trees))
        inner_trees = [clause.tree for clause in chain(*clauses)]
        inner = iter(self.every_rewrite(inner_trees, list(filter(fits_inside, templates))))
        for tree, own_clauses, found in zip(trees, clauses, results, strict=True):
            found += [
                TreeRewrite(None, clause.put_back(tree, leaves), f"{name}, in an inner clause")
                for clause in own_clauses
                for template, leaves, name in next(inner)
                if template and can_go_back(template, leaves)
            ]
        return [[one for one in found if not _is_cleft(one.leaves)] for found in results]


def template_rank(templates: Sequence[Template]) -> Callable[[str | None], int]:
    """A sorting key: these templates in their order, then any other, then none at all."""
    ranks = {str(template): at for at, template in enumerate(templates)}
    return lambda template: ranks.get(template, len(templates)) if template else len(templates) + 1


def _by_template(found: Sequence[Sequence[_Wording]]) -> dict[str, dict[int, _Wording]]:
    """For each template, the first wording of each sentence that has one, by its position."""
    together: dict[str, dict[int, _Wording]] = defaultdict(dict)
    for at, wordings in enumerate(found):
        for one in wordings:
            if one.template:
                together[one.template].setdefault(at, one)
    return together


def _read_wordings(rows: list[Any]) -> list[_Wording]:
    return [_Wording(*row) for row in rows]


def _is_cleft(leaves: Sequence[Tree]) -> bool:
    """A new "It is X that" keeps the facts, but readers hear a contrast that was not there."""
    added = [leaf.plain for leaf in leaves if leaf.index is None]
    opens = leaves[0].index is None and added[0] == "it"
    return opens and not {"that", "who", "which"}.isdisjoint(added)
