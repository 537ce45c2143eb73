"""A service's URL and credentials, kept apart from what may be shown or stored."""

import hashlib
import os
import re

import httpx

from advsup.credentials import HEADER_VARIABLE, remember_secrets
from advsup.errors import AdvsupError

_HEADER = re.compile(r"([\w-]+):[ \t]*([!-~][ -~]*)", re.ASCII)


class Address:
    """`shown` is the only part that is fit for a message."""

    def __init__(self, url: str, header_variable: str | None) -> None:
        whole = _parse(url)
        self.url = whole.copy_with(userinfo=b"", fragment=None)
        self.shown = str(self.url.copy_with(query=None))
        self.login = (whole.username, whole.password) if whole.userinfo else None
        self.headers = _read_headers(header_variable) if header_variable else {}
        self.has_secret = bool(self.login or self.headers or whole.query)
        query = whole.query.decode()
        remember_secrets(whole.username, whole.password, query, self.headers.values())

    @property
    def name(self) -> str:
        """Name the service. A query may choose the model, so a short, slow hash of it counts."""
        if not self.url.query:
            return self.shown
        digest = hashlib.pbkdf2_hmac("sha256", self.url.query, self.shown.encode(), 100_000, 3)
        return f"{self.shown}@{digest.hex()}"

    @property
    def is_local(self) -> bool:
        return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", self.url.host))

    def shares_origin(self, other: httpx.URL) -> bool:
        ours = self.url
        return (other.scheme, other.host, other.port) == (ours.scheme, ours.host, ours.port)


def _parse(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url.strip())
    except (httpx.InvalidURL, ValueError):
        parsed = httpx.URL()
    # A slash in a password would make the rest of it pass for the path.
    is_split = re.search(r"[^/]@", parsed.raw_path.decode().partition("?")[0])
    if parsed.scheme not in ("http", "https") or not parsed.host or is_split:
        raise AdvsupError(
            "Cannot read the model's URL. Write it as https://host/path, and percent-encode "
            "any @, / or # inside a password or a path."
        )
    return parsed


def _read_headers(variable: str) -> dict[str, str]:
    lines = filter(None, map(str.strip, os.environ.get(variable, "").splitlines()))
    headers = {}
    for line in lines:
        if not (match := _HEADER.fullmatch(line)):
            raise AdvsupError(
                f"Cannot read the header in {variable}. "
                "Write it in ASCII as 'Name: value', such as 'Authorization: Bearer TOKEN'."
            )
        headers[match[1]] = match[2]
    if not headers and variable != HEADER_VARIABLE:
        raise AdvsupError(f"{variable} is not set. Set it to the header, as 'Name: value'.")
    return headers
