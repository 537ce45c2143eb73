"""A prompt to a chat model as the classifier."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from advsup.chat.choices import answer_in, label_scores, object_with, one_of
from advsup.chat.client import ChatClient, NoAnswer
from advsup.data.content import open_content
from advsup.data.examples import Pair
from advsup.data.labels import label_name
from advsup.data.lines import read_lines
from advsup.errors import AdvsupError
from advsup.victims.answers import PartlyRead, read_answer
from advsup.victims.label_sets import read_label_set
from advsup.victims.protocol import Prediction

_SLOT = re.compile(r"\{(text|context|labels)\}")


class ChatClassifier:
    """The prompt has the slot `{text}`, and may have `{labels}` and, for a pair, `{context}`."""

    labels: Sequence[str] | None = None
    reads_sets = False
    # Each answer is paid for, so a run saves often and asks little on resuming.
    rows_at_once = 8

    def __init__(self, spelling: str, prompt: str | Path | None) -> None:
        self._client = ChatClient(spelling)
        if not prompt:
            raise AdvsupError("A chat model needs --prompt FILE, with {text} where a text goes.")
        path = Path(prompt).expanduser()
        with open_content(path) as file:
            self._prompt = "\n".join(it.rstrip("\r\n") for it in read_lines(path, file)).strip()
        if "{text}" not in self._prompt:
            raise AdvsupError(f"The prompt {path} has no {{text}}. Put that where a text goes.")
        self.name = self._client.name(f" with {path.name}", self._prompt)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        slots = set(_SLOT.findall(self._prompt))
        if texts and isinstance(texts[0], Pair) != ("context" in slots):
            raise AdvsupError(
                "Give both --context-column and a {context} in the prompt, or neither."
            )
        if "labels" in slots and not self.labels:
            raise AdvsupError("The prompt has {labels}, but the data has none. List them in it.")
        found = self._client.each(self._answer, texts)
        if any(isinstance(one, ValueError) for one in found):
            raise PartlyRead(found)
        return [one for one in found if isinstance(one, Prediction)]

    def _answer(self, text: str) -> Prediction:
        labels = self.labels or []
        filling = {"text": text, "labels": ", ".join(labels)}
        if isinstance(text, Pair):
            filling |= {"text": text.text, "context": text.context}
        # In one pass, so that braces in a text stay text.
        prompt = _SLOT.sub(lambda slot: filling[slot[1]], self._prompt)
        key, wanted = "label", one_of(labels)
        if self.reads_sets:
            key, wanted = "labels", {"type": "array", "items": wanted, "maxItems": len(labels)}
        schema = object_with(key, wanted) if labels else None
        try:
            reply = self._client.ask([{"role": "user", "content": prompt}], schema)
            return self._read(answer_in(reply, key), reply)
        except ValueError as error:
            raise NoAnswer(error) from None

    def _read(self, answer: Any, reply: Any) -> Prediction:
        if self.reads_sets:
            return read_label_set(answer.split(",") if isinstance(answer, str) else answer)
        found = read_answer(answer)
        chosen = next(
            (it for it in self.labels or () if label_name(it) == label_name(found.label)), None
        )
        if chosen is None:
            return Prediction(found.label)
        return Prediction(chosen, label_scores(reply, self.labels or (), chosen))
