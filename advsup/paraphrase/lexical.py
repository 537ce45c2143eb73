"""The `lexical` paraphraser: word and phrase changes that fit their context."""

from collections.abc import Iterable, Sequence

from advsup.english import thesaurus
from advsup.english.edits import DISCOURSE, Edit, apply_edits, compatible
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import BEST_FEW, MOST_OFFERED, Paraphraser
from advsup.paraphrase.steps import Scope, Step, replacement_name
from advsup.syntax.parsers import Parser
from advsup.syntax.template import Template
from advsup.syntax.word_edits import CONSTRUCTIONS, every_edit
from advsup.syntax.word_edits.passage import Passage
from advsup.text.layout import single_spaced
from advsup.text.protected import damage
from advsup.text.sentences import Sentence, usable_sentences

__all__ = ["Edit", "LexicalParaphraser", "apply_edits", "compatible"]


class LexicalParaphraser(Paraphraser):
    kind = "lexical"
    is_english = True

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.name = f"lexical@{thesaurus.fingerprint()}"

    def edits(self, texts: Sequence[str]) -> list[list[Edit]]:
        """List every edit of each text: each place's first choice, then its second, and so on."""
        split = [usable_sentences(text) for text in texts]
        trees = iter(self.parser.parse([one.words for sentences in split for one in sentences]))
        results = []
        for sentences in split:
            ranked = [
                (rank, edit)
                for one in sentences
                for rank, edit in every_edit(Passage(one, next(trees)))
                if not _damages(one, edit)
            ]
            ranked.sort(key=lambda found: found[0])
            distinct: dict[tuple[int, int, str], Edit] = {}
            for _, edit in ranked:
                distinct.setdefault((edit.start, edit.end, edit.replacement), edit)
            results.append(list(distinct.values()))
        return results

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        """Offer a few candidates for each text, each with one edit. Templates play no part.

        A discourse word fits nearly every sentence, so it would make coverage say nothing.
        """
        found = ([one for one in edits if one.rule != DISCOURSE] for edits in self.edits(texts))
        return self._candidates(texts, found, BEST_FEW)

    def every_paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return self._candidates(texts, self.edits(texts), MOST_OFFERED)

    def _candidates(
        self, texts: Sequence[str], found: Iterable[Sequence[Edit]], most: int
    ) -> list[list[Candidate]]:
        return [
            [
                Candidate.of(apply_edits(text, [one]), [self._step(text, one)])
                for one in edits[:most]
            ]
            for text, edits in zip(texts, found, strict=True)
        ]

    def _step(self, text: str, edit: Edit) -> Step:
        scope: Scope = "phrase" if edit.rule in CONSTRUCTIONS else "word"
        return Step(self.kind, replacement_name(single_spaced(text), [edit]), (edit,), scope)


def _damages(sentence: Sentence, edit: Edit) -> bool:
    text, start, end = sentence.text, sentence.tokens[0].start, sentence.tokens[-1].end
    edited = text[start : edit.start] + edit.replacement + text[edit.end : end]
    return bool(damage(str(sentence), edited))
