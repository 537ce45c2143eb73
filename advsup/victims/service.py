"""An HTTP service as the model."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from advsup.address import Address
from advsup.credentials import HEADER_VARIABLE
from advsup.errors import AdvsupError
from advsup.victims.answers import SCORE_KEYS, read_answer, read_answers
from advsup.victims.connection import NO_ANSWER, Connection, Refused
from advsup.victims.label_sets import read_label_sets
from advsup.victims.protocol import Prediction

_LIST_KEYS = ("predictions", "results", "outputs", "labels", *SCORE_KEYS, "data", "result")
_NAME_KEYS = ("labels", "classes", "class_names", "label_names")
_PROBES = ["This is a test.", "This is another test."]
_LOST = {NO_ANSWER, 408, 502, 504}
# How services turn down a request of the wrong shape. 200 is a reply that cannot be read.
_WRONG_SHAPE = {200, 400, 413, 415, 422, 500}


@dataclass(frozen=True)
class RequestShape:
    """A request: the field that holds a list of texts, or one text. No field is a bare list."""

    field: str | None
    is_batch: bool = True

    def body(self, texts: Sequence[str]) -> object:
        content = list(texts) if self.is_batch else texts[0]
        return {self.field: content} if self.field else content


_SHAPES = (
    *map(RequestShape, ("texts", "inputs", "instances", None)),
    RequestShape("text", is_batch=False),
    RequestShape("inputs", is_batch=False),
    RequestShape("text"),
)


class HttpClassifier:
    """Posts texts as JSON to `url`. The shape of a request is found by trying the usual ones.

    `field` names the request's field where it is not a usual one. `labels` name the classes of
    a service that answers in numbers. `timeout` is in seconds, for one request.
    `header_variable` is the environment variable that holds a header, as `Name: value`.
    """

    reads_sets = False

    def __init__(
        self,
        url: str,
        *,
        field: str | None = None,
        labels: Sequence[str] | None = None,
        batch_size: int = 32,
        timeout: float = 30.0,
        retries: int = 4,
        header_variable: str | None = HEADER_VARIABLE,
    ) -> None:
        if batch_size < 1 or timeout <= 0 or retries < 0:
            raise AdvsupError("Give a batch_size and a timeout above 0, and 0 or more retries.")
        address = Address(url, header_variable)
        self.name, self.labels = address.name, list(map(str, labels)) if labels else None
        self._connection, self._batch_size = Connection(address, timeout, retries), batch_size
        self._shapes = (
            (RequestShape(field), RequestShape(field, is_batch=False)) if field else _SHAPES
        )
        self._probes: Sequence[Any] = _PROBES
        self._shape: RequestShape | None = None
        self._naming_keys: set[str] = set()

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        found: list[Prediction] = []
        if texts and isinstance(texts[0], tuple):
            self._probes = [(one, one) for one in _PROBES]
        while len(found) < len(texts):
            shape = self._shape = self._shape or self._find_shape()
            batch = texts[len(found) : len(found) + (self._batch_size if shape.is_batch else 1)]
            try:
                found += self._ask(shape, batch)
            except Refused as refusal:
                if refusal.status == 413 and len(batch) > 1:
                    self._batch_size = len(batch) // 2
                    continue
                self._require_alive(shape)
                found += self._ask(shape, batch)
        return found

    def _ask(
        self, shape: RequestShape, texts: Sequence[str], also_retry: Collection[int] = ()
    ) -> list[Prediction]:
        reply = self._connection.post(shape.body(texts), also_retry)
        with suppress(ValueError, TypeError, RecursionError):
            answers = self._read(json.loads(reply.content), shape, len(texts))
            if len(answers) == len(texts):
                return answers
        summary = self._connection.summarise(reply)
        raise Refused(200, f"{summary}, which is not one answer for each text")

    def _read(self, body: Any, shape: RequestShape, count: int) -> list[Prediction]:
        labels = self.labels
        if count == 1:
            self._naming_keys = set()
        while isinstance(body, dict):
            if count == 1 and not self.reads_sets:
                # Only a reply to one text tells the names of the classes from a label for each.
                self._naming_keys |= {key for key in _NAME_KEYS if _are_names(body.get(key))}
            for key in sorted(self._naming_keys & body.keys()):
                labels = list(map(str, body.pop(key)))
            if not shape.is_batch and ("label" in body or not body.keys().isdisjoint(SCORE_KEYS)):
                break
            if not (keys := [key for key in _LIST_KEYS if key in body]):
                break
            body = body[keys[0]]
        if self.reads_sets:
            return read_label_sets(body if shape.is_batch else [body], labels)
        return read_answers(body, labels) if shape.is_batch else [read_answer(body, labels)]

    def _require_alive(self, shape: RequestShape) -> None:
        """Tells a text that the service fails on from a service that is down."""
        try:
            self._ask(shape, self._probes[:1], {*_LOST, 500})
        except Refused as refusal:
            raise self._connection.stopped(str(refusal)) from None

    def _find_shape(self) -> RequestShape:
        refusals: dict[RequestShape, Refused] = {}
        for shape in self._shapes:
            if not (refusal := self._probe(shape, _LOST)):
                return shape
            refusals[shape] = refusal
        # A 500 may have been a passing fault, and not the shape's.
        for shape in [one for one, refusal in refusals.items() if refusal.status == 500][:2]:
            if not self._probe(shape, {*_LOST, 500}):
                return shape
        closest = min(refusals.values(), key=lambda refusal: refusal.status)
        raise self._connection.stopped(
            f"no usual request worked: {closest}",
            'It must take {"texts": [...]} and return a label for each text. For another field, '
            "copy classifiers/http_service.py; for another protocol, write a function.",
        )

    def _probe(self, shape: RequestShape, also_retry: Collection[int]) -> Refused | None:
        """Try two sizes of batch, since one text's scores can pass for several answers."""
        try:
            for size in range(1, 1 + (min(2, self._batch_size) if shape.is_batch else 1)):
                self._ask(shape, self._probes[:size], also_retry)
        except Refused as refusal:
            if refusal.status not in _WRONG_SHAPE:
                raise self._connection.stopped(str(refusal)) from None
            return refusal
        return None


def _are_names(value: Any) -> bool:
    is_list = isinstance(value, list) and len(value) > 1
    return is_list and all(isinstance(one, str | int) for one in value)
