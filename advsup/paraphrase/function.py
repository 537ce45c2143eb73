"""A user's function as the paraphraser."""

from collections.abc import Sequence
from typing import Any

from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.protocol import Paraphraser
from advsup.paraphrase.steps import aligned_step
from advsup.syntax.template import Template
from advsup.user_code.functions import UserFunction, is_list

_WANTED = "a list of texts for each text, which is empty where it has no paraphrase"


class FunctionParaphraser(Paraphraser):
    """Wraps a function from a list of texts to a list of lists of texts."""

    def __init__(self, function: Any) -> None:
        self._function = UserFunction.load(function, "paraphraser")
        self.name = self._function.name

    def paraphrase(
        self, texts: Sequence[str], templates: Sequence[Template]
    ) -> list[list[Candidate]]:
        groups = zip(texts, self._function(texts, _WANTED), strict=True)
        return [self._candidates(source, group) for source, group in groups]

    def _candidates(self, source: str, group: Any) -> list[Candidate]:
        if not is_list(group):
            raise self._function.refusal(f"a bare {type(group).__name__} for one text", _WANTED)
        texts, title = list(group), self.name.partition("@")[0]
        for odd in (one for one in texts if not isinstance(one, str)):
            raise self._function.refusal(f"a paraphrase of type {type(odd).__name__}", _WANTED)
        return [Candidate.of(str(text), [aligned_step(title, source, text)]) for text in texts]
