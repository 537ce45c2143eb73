"""The single steps that the named paraphrasers offer from a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

from advsup.cache import code_hash
from advsup.paraphrase.by_template import RuleParaphraser, TemplateParaphraser
from advsup.paraphrase.caching import cached_candidates
from advsup.paraphrase.from_file import FileParaphraser
from advsup.paraphrase.inner_clauses import can_go_back, fits_inside, inner_clauses
from advsup.paraphrase.lexical import Edit, LexicalParaphraser
from advsup.paraphrase.pipeline import intact_candidates
from advsup.paraphrase.protocol import Candidate, Paraphraser
from advsup.runs.recent import Recent
from advsup.syntax.rules import every_rewrite
from advsup.syntax.template import Template
from advsup.syntax.tree import Tree
from advsup.text.protected import damage
from advsup.text.render import render
from advsup.text.sentences import Sentence, replace_sentences, usable_sentences

_REMEMBERED = 20_000
# Each is a copy of the whole text, so with no limit the cost would be the square of its length.
MOST_REWRITES_OFFERED = 300
Output = tuple[Template, Sequence[Tree]]


@dataclass(frozen=True)
class Moves:
    """`saved` are the failures of a replay, which come first and pass no filter."""

    rewrites: list[Candidate]
    edits: list[Edit]
    saved: list[Candidate]


class Mover:
    """Remembers its answers, which depend on no victim."""

    def __init__(self, paraphrasers: Sequence[Paraphraser], templates: Sequence[Template]) -> None:
        self._templates = templates
        self._rank = {template: at for at, template in enumerate(templates)}
        self._followers = [one for one in paraphrasers if isinstance(one, TemplateParaphraser)]
        self._lexical = [one for one in paraphrasers if isinstance(one, LexicalParaphraser)]
        self._files = [one for one in paraphrasers if isinstance(one, FileParaphraser)]
        self._is_english = all(one.is_english for one in self._followers)
        self._code = code_hash("attacks/search", "paraphrase")
        self._known_rewrites: Recent[list[Candidate]] = Recent(_REMEMBERED)
        self._known_edits: Recent[list[Edit]] = Recent(_REMEMBERED)

    def from_sources(self, texts: Sequence[str]) -> list[Moves]:
        moves = [Moves(found, [], []) for found in self.rewrites(texts)]
        for lexical in self._lexical:
            edits = self._known_edits.get(lexical.name, texts, lexical.edits)
            for one, text in zip(moves, texts, strict=True):
                one.edits.extend(edits[text])
        for file in self._files:
            for one, rows in zip(moves, intact_candidates(file, texts, []), strict=True):
                (one.saved if file.failures else one.rewrites)[:0] = rows
        return moves

    def rewrites(self, texts: Sequence[str]) -> list[list[Candidate]]:
        """Those with the more frequent templates first, and then those of inner clauses."""
        if not self._followers:
            return [[] for _ in texts]
        split = [usable_sentences(text, self._is_english) for text in texts]
        spelled = {str(one): one for one in chain(*split)}
        known = self._known_rewrites.get(
            "", list(spelled), lambda new: self._cached_rewrites([spelled[one] for one in new])
        )
        return [_in_text(group, [known[str(one)] for one in group]) for group in split]

    def _cached_rewrites(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        settings = "moves", self._code, [one.settings for one in self._followers], self._templates
        keyed = {(str(one), *one.words): one for one in sentences}
        return cached_candidates(
            settings, list(keyed), lambda new: self._rewrite([keyed[one] for one in new])
        )

    def _rewrite(self, sentences: Sequence[Sentence]) -> list[list[Candidate]]:
        trees = self._followers[0].parser.parse([one.words for one in sentences])
        clauses = [inner_clauses(tree) for tree in trees]
        inner_trees = [clause.tree for clause in chain(*clauses)]
        found: list[list[Candidate]] = [[] for _ in sentences]
        for follower in self._followers:
            whole = _outputs(follower, trees, self._templates)
            inner = iter(_outputs(follower, inner_trees, [*filter(fits_inside, self._templates)]))
            for at, sentence in enumerate(sentences):
                outputs: list[tuple[Template | None, Sequence[Tree]]] = [*whole[at]]
                for clause in clauses[at]:
                    fitting = (leaves for one, leaves in next(inner) if can_go_back(one, leaves))
                    outputs += [(None, clause.put_back(trees[at], one)) for one in fitting]
                found[at] += [
                    Candidate(text, template, follower.kind)
                    for template, leaves in outputs
                    if not _is_cleft(leaves)
                    and not damage(str(sentence), text := render(sentence, leaves))
                ]
        return [sorted(group, key=self._order) for group in found]

    def _order(self, candidate: Candidate) -> int:
        last = len(self._rank)
        return self._rank.get(candidate.template, last) if candidate.template else last + 1


def _is_cleft(leaves: Sequence[Tree]) -> bool:
    """A new "It is X that" keeps the facts, but readers hear a contrast that was not there."""
    added = [leaf.plain for leaf in leaves if leaf.index is None]
    opens = leaves[0].index is None and added[0] == "it"
    return opens and not {"that", "who", "which"}.isdisjoint(added)


def _outputs(
    follower: TemplateParaphraser, trees: Sequence[Tree], templates: Sequence[Template]
) -> list[list[Output]]:
    if isinstance(follower, RuleParaphraser):
        return [
            [(Template.of(one.tree), one.tree.leaves()) for one in every_rewrite(tree)]
            for tree in trees
        ]
    if not trees or not templates:
        return [[] for _ in trees]
    return [list(found.items()) for found in follower.rewrite(trees, templates)]


def _in_text(sentences: Sequence[Sentence], found: Sequence[list[Candidate]]) -> list[Candidate]:
    """Every sentence that fits a template, as the plain attack does; then one at a time."""
    together: dict[tuple[Template, str], dict[int, str]] = {}
    for at, group in enumerate(found):
        for one in group:
            if one.template:
                together.setdefault((one.template, one.paraphraser), {}).setdefault(at, one.text)
    changes: list[tuple[dict[int, str], Template | None, str]] = [
        (texts, *key) for key, texts in together.items() if len(texts) > 1
    ]
    for turn in zip_longest(*found):
        changes += [
            ({at: one.text}, one.template, one.paraphraser) for at, one in enumerate(turn) if one
        ]
    offered = changes[:MOST_REWRITES_OFFERED]
    return [Candidate(replace_sentences(sentences, new), one, by) for new, one, by in offered]
