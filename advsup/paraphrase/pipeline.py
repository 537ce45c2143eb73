"""The one way from paraphrasers to their users: the attacks, `augment` and TextAttack."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from advsup.paraphrase.bleu import bleu_filter, check_threshold
from advsup.paraphrase.by_template import template_rank
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.kept_terms import KeptTerms
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.steps import BY_TEMPLATE
from advsup.syntax.rules import STILTED
from advsup.syntax.template import Template
from advsup.text.language import why_not_english
from advsup.text.layout import laid_out_like
from advsup.text.protected import damage
from advsup.text.sentences import why_unusable
from advsup.text.tokens import plain_words


@dataclass(frozen=True)
class Pipeline:
    """Gives candidates their sources' white space, and drops those that damage a source or
    change a kept term."""

    paraphrasers: Sequence[Paraphraser]
    templates: Sequence[Template]
    threshold: float
    kept: KeptTerms = field(default_factory=KeptTerms)

    def __post_init__(self) -> None:
        check_threshold(self.threshold)

    def why_unusable(self, text: str) -> str | None:
        """The reason that these paraphrasers can do nothing with `text`, if there is one."""
        need_english = all(one.is_english for one in self.paraphrasers)
        return why_unusable(text) or (why_not_english(text) if need_english else None)

    def __call__(self, texts: Sequence[str]) -> list[list[Candidate]]:
        """Give each text's best few candidates, less those under the BLEU threshold."""
        usable = [text for text in dict.fromkeys(texts) if not self.why_unusable(text)]
        made = [
            self._intact(one, usable, one.paraphrase(usable, self.templates))
            for one in self.paraphrasers
        ]
        kept = {
            text: bleu_filter(text, chain(*groups), self.threshold)
            for text, *groups in zip(usable, *made, strict=True)
        }
        return [list(kept.get(text, ())) for text in texts]

    def every(self, texts: Sequence[str]) -> list[list[Candidate]]:
        """Give all of each text's candidates, unfiltered.

        Those that follow templates come last, in the order of the templates.
        """
        free: list[list[Candidate]] = [[] for _ in texts]
        following: list[list[Candidate]] = [[] for _ in texts]
        for one in self.paraphrasers:
            made = self._intact(one, texts, one.every_paraphrase(texts, self.templates))
            for found, group in zip(
                following if one.follows_templates else free, made, strict=True
            ):
                found += group
        rank = template_rank(self.templates)
        return [
            first
            + sorted(filter(_reads_well, _named_by_rules(rest)), key=lambda one: rank(one.template))
            for first, rest in zip(free, following, strict=True)
        ]

    def _intact(
        self, paraphraser: Paraphraser, texts: Sequence[str], made: Sequence[Sequence[Candidate]]
    ) -> list[list[Candidate]]:
        """A saved failure stays the very string that the model saw, and is always tried."""

        def is_allowed(source: str, one: Candidate) -> bool:
            if not (one.replayed or self.kept.are_kept(source, one.text)):
                return False
            return paraphraser.keeps_damaged or not damage(source, one.text)

        intact = []
        for source, group in zip(texts, made, strict=True):
            laid_out = (
                one if one.replayed else replace(one, text=laid_out_like(source, one.text))
                for one in group
            )
            intact.append([one for one in laid_out if is_allowed(source, one)])
        return intact


def _named_by_rules(rewrites: Sequence[Candidate]) -> list[Candidate]:
    """Where SUP writes what a rule does, its step takes the rule's name, which a user can read."""
    keyed = [(tuple(plain_words(one.text)), one, one.steps[0]) for one in rewrites]
    names = {key: step.name for key, _, step in keyed[::-1] if BY_TEMPLATE not in step.name}
    return [
        replace(one, steps=(replace(step, name=names[key]),))
        if BY_TEMPLATE in step.name and key in names
        else one
        for key, one, step in keyed
    ]


def _reads_well(rewrite: Candidate) -> bool:
    return not any(name in rewrite.steps[0].name for name in STILTED)
