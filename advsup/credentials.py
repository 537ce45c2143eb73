"""Keeping credentials out of every message that is shown or stored."""

import base64
import json
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import parse_qsl, quote, quote_plus

HEADER_VARIABLE = "ADVSUP_HTTP_HEADER"
KEY_VARIABLE = "OPENAI_API_KEY"
_MASK = "***"
_SHORTEST_SECRET, _LONGEST_WORD = 4, 7

# A path turns // into /, and JSON may escape it. A careless password holds a slash, but a port
# is no password. Six hex digits after @ end the name of a service, and are no host.
_LOGIN = re.compile(
    r"(://|:\\/\\/|https?:/(?!/))"
    r"(?:[^\s/?#]{1,2000}|[^\s/:@\[]{0,200}:(?!\d+[/?#])\S{1,200})@"
    r"(?![0-9a-f]{6}(?![\w:/-]|\.\w))"
)
_QUERY_VALUE = re.compile(r"((?:\?|(?<=\S)[&#])[\w.%;\[\]-]{1,100}=)[^\s&'\"<>]*[^\s&'\"<>.,:;)\]]")
_ENCODED_LOGIN = re.compile(r"(%3A(?:%2F%2F|//))(?:(?!%2F)[^\s/]){1,2000}(?=%40)", re.IGNORECASE)
_ENCODED_VALUE = re.compile(r"(%(?:3F|26)[\w.-]{1,100}%3D)(?:(?!%26)[^\s&'\"<>])+", re.IGNORECASE)
# A header or a setting that an error quotes. A value with no digit may be a word of the message.
_NAMED_VALUE = re.compile(
    r"((?:authorization|api[ _-]?key|token|secret|password)\\?['\"]?[:=] ?\\?['\"]?"
    r"(?:(?:bearer|basic|token) )?)(?=[^\s'\"]{0,200}\d)[\w.~+/=-]{8,}",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|sig|auth|code|cred", re.IGNORECASE)

_known: set[str] = set()


def masked(text: str) -> str:
    """Hide the logins and query values of addresses, and every known secret, in a message."""
    headers = os.environ.get(HEADER_VARIABLE, "").splitlines()
    values = (line.split(":", 1)[-1] for line in headers)
    key = os.environ.get(KEY_VARIABLE, "").strip()
    # A local server takes any word for a key, and a word may be a label too.
    keys = {key} if len(key) > _LONGEST_WORD or re.search(r"\d", key) else set()
    if known := _pattern(frozenset(_known | keys | _header_secrets(values))):
        text = known.sub(_MASK, text)
    text = _LOGIN.sub(rf"\1{_MASK}@", text)
    for pattern in (_QUERY_VALUE, _ENCODED_LOGIN, _ENCODED_VALUE, _NAMED_VALUE):
        text = pattern.sub(rf"\1{_MASK}", text)
    return text


def remember_secrets(user: str, password: str, query: str, header_values: Iterable[str]) -> None:
    """Have `masked` hide a service's credentials from now on, outside an address too."""
    if user or password:
        _known.update((password or user, base64.b64encode(f"{user}:{password}".encode()).decode()))
    _known.update(_header_secrets(header_values))
    # A query also holds plain words, as in ?task=sentiment, which a label may share.
    for name, value in parse_qsl(query.replace("+", "%2B"), keep_blank_values=True):
        secret = value or name
        looks_random = len(secret) >= (8 if re.search(r"\d", secret) else 16)
        if looks_random or (value and _SECRET_NAME.search(name)):
            _known.update((secret, secret.replace("+", " ")))


def _header_secrets(values: Iterable[str]) -> set[str]:
    """Each whole value, and what follows a scheme such as Bearer or a cookie's name."""
    secrets = set()
    for value in map(str.strip, values):
        secrets |= {value, value.partition(" ")[2].strip()}
        secrets.update(re.findall(r"=\"?([^\s;,\"]{8,})", value))
    return secrets


@lru_cache(maxsize=1)
def _pattern(secrets: frozenset[str]) -> re.Pattern[str] | None:
    spellings = {
        spelling
        for secret in secrets
        if len(secret) >= _SHORTEST_SECRET
        for raw in [secret.encode(errors="replace")]
        for spelling in (
            *(secret, repr(secret)[1:-1], json.dumps(secret)[1:-1], secret.replace("/", r"\/")),
            *(quote(raw), quote(raw, safe=""), quote_plus(raw)),
        )
    }
    # A short secret may be part of an ordinary word.
    choices = [
        re.escape(one) if len(one) > _LONGEST_WORD else rf"(?<![a-z]){re.escape(one)}(?![a-z])"
        for one in sorted(spellings, key=len, reverse=True)
    ]
    return re.compile("|".join(choices), re.IGNORECASE) if choices else None
