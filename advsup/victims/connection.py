"""Posting JSON to one service, with time-outs and bounded retries."""

import logging
import time
import weakref
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from json import dumps
from time import sleep

import httpx

from advsup.credentials import HEADER_VARIABLE
from advsup.errors import AdvsupError
from advsup.progress import notify
from advsup.victims.address import Address

UNREACHABLE, NO_ANSWER = -1, 0
LONGEST_WAIT = 120
_BUSY = {UNREACHABLE, 429, 503}
_LARGEST_REPLY = 32 * 2**20
_MOST_REDIRECTS = 3


@dataclass(frozen=True)
class Reply:
    status: int
    summary: str
    body: bytes = b""
    retry_after: float | None = None


class Connection:
    def __init__(self, address: Address, timeout: float, retries: int) -> None:
        self.address, self._timeout, self._retries = address, timeout, retries
        self._client = httpx.Client(
            auth=address.login,
            headers=httpx.Headers({"Content-Type": "application/json"} | address.headers),
            timeout=timeout,
            trust_env=not address.is_local,  # a proxy cannot reach this machine's services
        )
        weakref.finalize(self, self._client.close)

    def post(self, body: object, also_retry: Collection[int] = ()) -> Reply:
        """Raises if the service stays busy or out of reach, since no text is to blame for that."""
        for attempt in range(self._retries + 1):
            reply = self._send(body)
            is_busy = reply.status in _BUSY or reply.retry_after is not None
            if attempt == self._retries or not (is_busy or reply.status in also_retry):
                break
            self._wait(0.5 * 2**attempt if reply.retry_after is None else reply.retry_after)
        if is_busy:
            raise self.stopped(f"{reply.summary}, after {self._retries + 1} tries")
        if reply.status in (401, 403, 407):
            raise self.stopped(
                reply.summary, f"Set {HEADER_VARIABLE}, as in 'Authorization: Bearer TOKEN'."
            )
        return reply

    def stopped(self, cause: str, remedy: str = "") -> AdvsupError:
        remedy = remedy or "Check the URL and the service. The same command resumes the run."
        return AdvsupError(f"The service {self.address.shown} failed ({cause}). {remedy}")

    def _wait(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            raise self.stopped(
                f"it asks for a pause of {seconds:.0f} s, and the limit is {LONGEST_WAIT}",
                "Repeat the command later: it resumes the run.",
            )
        if seconds >= 5:
            notify(f"Waiting {seconds:.0f} s for {self.address.shown}")
        sleep(seconds)

    def _send(self, body: object) -> Reply:
        def silent(_: logging.LogRecord) -> bool:
            return False

        # httpx logs each URL with its query, and the text of its errors may quote a reply.
        logging.getLogger("httpx").addFilter(silent)
        try:
            return self._follow(dumps(body))
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            return Reply(UNREACHABLE, f"cannot connect: {error}")
        except httpx.TimeoutException:
            return Reply(NO_ANSWER, f"no answer in {self._timeout:g} s")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return Reply(NO_ANSWER, f"the connection broke: {type(error).__name__}")
        finally:
            logging.getLogger("httpx").removeFilter(silent)

    def _follow(self, content: str) -> Reply:
        """Redirects are followed within the service, so that nothing is ever sent elsewhere."""
        url, deadline = self.address.url, time.monotonic() + self._timeout
        for _ in range(_MOST_REDIRECTS + 1):
            request = self._client.build_request("POST", url, content=content)
            with closing(self._client.send(request, stream=True)) as response:
                if not response.has_redirect_location:
                    return self._read(response, deadline)
                url = url.join(response.headers["location"])
            if not self.address.shares_origin(url):
                raise self.stopped(
                    f"it redirects to {url.scheme}://{url.netloc.decode()}",
                    "If you trust that address, give its URL as the model.",
                )
        raise self.stopped("it redirects in a loop")

    def _read(self, response: httpx.Response, deadline: float) -> Reply:
        body, status = bytearray(), response.status_code
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply trickles in")
            if len(body) > _LARGEST_REPLY:
                raise self.stopped(f"its reply is over {_LARGEST_REPLY // 2**20} MB")
        summary = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
        # A service may echo a credential, in any encoding, so none of its words are kept then.
        if body and not self.address.has_secret:
            summary += ": " + " ".join(body[:150].decode(errors="replace").split())
        wait = _seconds(response.headers.get("retry-after", "")) if response.is_error else None
        return Reply(status, summary, bytes(body), wait)


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        moment = parsedate_to_datetime(retry_after)
    except ValueError:
        return None
    return max(0.0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time())
