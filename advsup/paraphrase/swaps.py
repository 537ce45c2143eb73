"""What the learned paraphrasers share: each proposes other wordings for stretches of a sentence."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from advsup.english.edits import Edit, apply_edits
from advsup.english.inflection import article_for
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import BEST_FEW, MOST_OFFERED, Paraphraser
from advsup.paraphrase.steps import Step, replacement_name
from advsup.syntax.template import Template
from advsup.syntax.word_edits.protection import quoted_characters
from advsup.text.layout import single_spaced
from advsup.text.sentences import Sentence, usable_sentences
from advsup.text.tokens import plain_words

_ARTICLE_BEFORE = re.compile(r"(?<![\w'’-])[Aa]n? $")
_TITLE = re.compile(r"(?!(?:The|An?|In|If|But) )\w+ (?:of (?:the )?)?[A-Z][a-z]")
_SUFFIX_AFTER = re.compile(r"[\w-]|['’]\w| (?:n't|'s)\b")


class Swap(NamedTuple):
    """Offsets count a sentence's characters. `confidence` runs from 0 to 1."""

    start: int
    end: int
    replacement: str
    confidence: float


class SwapParaphraser(Paraphraser):
    kind: str
    is_english = True

    @abstractmethod
    def swaps(self, sentences: Sequence[str]) -> list[list[Swap]]: ...

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [found[:BEST_FEW] for found in self.every_paraphrase(texts, templates)]

    def every_paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        return [
            [self._candidate(text, *one) for one in edits.items()]
            for text, edits in zip(texts, self.edits(texts), strict=True)
        ]

    def edits(self, texts: Sequence[str]) -> list[dict[Edit, float]]:
        """Give each text's edits with their confidences, the surest first."""
        split = [usable_sentences(text, self.is_english) for text in texts]
        distinct = list(dict.fromkeys(str(one) for sentences in split for one in sentences))
        swaps = dict(zip(distinct, self.swaps(distinct) if distinct else [], strict=True))
        offered = []
        for sentences in split:
            found = [(swap, one) for one in sentences for swap in swaps[str(one)]]
            found.sort(key=lambda pair: -pair[0].confidence)
            edits: dict[Edit, float] = {}
            for swap, sentence in found:
                if len(edits) < MOST_OFFERED and (edit := _edit(swap, sentence)):
                    edits.setdefault(edit, swap.confidence)
            offered.append(edits)
        return offered

    def _candidate(self, text: str, edit: Edit, confidence: float) -> Candidate:
        name = replacement_name(single_spaced(text), [edit])
        step = Step(self.kind, name, (edit,), "word", confidence)
        return Candidate.of(apply_edits(text, [edit]), [step])


def _edit(swap: Swap, sentence: Sentence) -> Edit | None:
    """Fit a swap's capital and article to its place. Give None if it would change a name."""
    text, opening = sentence.text, sentence.tokens[0].start
    start, end, new = opening + swap.start, opening + swap.end, swap.replacement
    old = text[start:end]
    # A sentence's first capital marks a name only if another follows, as in "Reign of Fire".
    opens_plainly = start == opening and not _TITLE.match(text, start)
    kept = set(new.split())
    lost = [word for word in old.split()[opens_plainly:] if word not in kept]
    is_name = any(word[0].isupper() and word.partition("'")[0] != "I" for word in lost)
    if is_name and not str(sentence).isupper():
        return None
    if plain_words(old) == plain_words(new) or _SUFFIX_AFTER.match(text, end):
        return None
    if not quoted_characters(text).isdisjoint(range(start, end)):
        return None
    if str(sentence).isupper():
        new = new.upper()
    elif text.islower():
        new = new.lower()
    elif start == opening and old[0].isupper():
        new = new[0].upper() + new[1:]
    article = _ARTICLE_BEFORE.search(text, max(start - 3, opening), start)
    if article and article[0].lower().strip() != article_for(new):
        start, new = article.start(), f"{article[0][0]}{article_for(new)[1:]} {new}"
    return Edit(start, end, new, "")
