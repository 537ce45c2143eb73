"""Having a chat model choose among labels, and reading its scores for them."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from advsup.chat.client import Reply

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCE = re.compile(r"\A```(?:json)?|```\Z")
# llama.cpp takes a code fence off the text, but leaves it among the tokens.
_BEFORE_A_LABEL = re.compile(
    r"""(?s)\A(?:\s*<think>.*?</think>)?\W*(?:(?<=```)json\W*)?(?:label"\s*:\s*")?"""
)


def object_with(key: str, value: dict[str, Any]) -> dict[str, Any]:
    """Give the schema of an object with one field. OpenAI's servers take no other root."""
    closed = {"required": [key], "additionalProperties": False}
    return {"type": "object", "properties": {key: value}, **closed}


def one_of(labels: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(labels)}


def answer_in(reply: Reply, key: str) -> Any:
    """Give the field that was asked for or, from a server that ignores a schema, what it wrote."""
    text = _FENCE.sub("", _THOUGHTS.sub("", reply.text).strip()).strip()
    with suppress(ValueError, RecursionError):
        found = json.loads(text)
        return found.get(key, found) if isinstance(found, dict) else found
    return text


def label_scores(reply: Reply, labels: Sequence[str], chosen: str) -> dict[str, float] | None:
    """Follow the chosen label's tokens. At each, a token that was passed over gives its chance to
    the labels that it could have led to. Give None if the tokens do not spell that label."""
    written = "".join(token for token, _ in reply.tokens).lower()
    opening = _BEFORE_A_LABEL.match(written)
    start = opening.end() if opening else 0
    if not written.startswith(chosen.lower(), start):
        return None
    scores, left = dict.fromkeys(labels, 0.0), 1.0
    places = accumulate((len(token) for token, _ in reply.tokens), initial=0)
    for at, (token, choices) in zip(places, reply.tokens, strict=False):
        if at + len(token) <= start or at > start + len(chosen):
            continue
        leads = {one: _led_to(written[:at] + one.lower(), labels) for one in choices}
        chances = {one: math.exp(it) for one, it in choices.items() if leads[one]}
        if token not in chances or not (total := sum(chances.values())):
            continue
        for other, chance in chances.items():
            for label in leads[other] if other != token else ():
                scores[label] += left * chance / total / len(leads[other])
        left *= chances[token] / total
    scores[chosen] += left
    return scores


def _led_to(written: str, labels: Sequence[str]) -> list[str]:
    """Give the labels that an answer which opens like this could turn out to be."""
    opening = _BEFORE_A_LABEL.match(written)
    begun = written[opening.end() if opening else 0 :]
    whole = begun.rstrip("\"'.,}* \n")
    if whole != begun:
        return [one for one in labels if one.lower() == whole]
    return [one for one in labels if begun and one.lower().startswith(begun)]
