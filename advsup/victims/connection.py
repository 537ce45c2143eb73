"""Posting JSON to one service, with time-outs and bounded retries."""

import logging
import time
import weakref
from collections.abc import Collection
from contextlib import closing, suppress
from json import dumps

import httpx
from httpx_retries import Retry, RetryTransport

from advsup.address import Address
from advsup.credentials import HEADER_VARIABLE, masked
from advsup.errors import AdvsupError
from advsup.progress import notify

NO_ANSWER = 0
LONGEST_WAIT = 120
_BUSY = {429, 503}
_UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout)
_LARGEST_REPLY = 32 * 2**20
_MOST_REDIRECTS = 3


class Refused(ValueError):
    """A request got no usable reply, which may be the fault of its shape or of one of its texts."""

    def __init__(self, status: int, summary: str) -> None:
        super().__init__(summary)
        self.status = status


class Connection(httpx.BaseTransport):
    """It is the transport under httpx-retries: a client with its own transport ignores proxies."""

    def __init__(self, address: Address, timeout: float, retries: int) -> None:
        self.address, self._timeout, self._retries = address, timeout, retries
        self._client = httpx.Client(
            auth=address.login,
            headers=httpx.Headers({"Content-Type": "application/json"} | address.headers),
            timeout=timeout,
            trust_env=not address.is_local,  # a proxy cannot reach this machine's services
        )
        weakref.finalize(self, self._client.close)
        for name in ("httpx", "httpx_retries.transport"):
            logging.getLogger(name).addFilter(_mask_record)

    def post(self, body: object, also_retry: Collection[int] = ()) -> httpx.Response:
        """Stops the run if the service stays busy or away, since no text is to blame for that."""
        lost = (httpx.HTTPError,) if NO_ANSWER in also_retry else _UNREACHABLE
        retry = _AnnouncedRetry(
            self._retries,
            allowed_methods=["POST"],
            status_forcelist={*_BUSY, *also_retry},
            retry_on_exceptions=(*lost, httpx.HTTPStatusError),
            validate_response=_raise_if_busy,
            backoff_factor=0.25,
            backoff_jitter=0,
            max_backoff_wait=LONGEST_WAIT,
        )
        request = httpx.Request("POST", self.address.url, content=dumps(body))
        tries = f"after {self._retries + 1} tries"
        try:
            response = RetryTransport(self, retry).handle_request(request)
        except _LongPause as pause:
            raise self.stopped(
                str(pause), "Repeat the command later: it resumes the run."
            ) from None
        except _UNREACHABLE as error:
            raise self.stopped(f"cannot connect: {error}, {tries}") from None
        except httpx.TimeoutException:
            raise Refused(NO_ANSWER, f"no answer in {self._timeout:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:  # its text may quote a reply
            raise Refused(NO_ANSWER, f"the connection broke: {type(error).__name__}") from None
        summary = self.summarise(response)
        if _is_busy(response):
            raise self.stopped(f"{summary}, {tries}")
        if response.status_code in (401, 403, 407):
            raise self.stopped(
                summary, f"Set {HEADER_VARIABLE}, as in 'Authorization: Bearer TOKEN'."
            )
        if not response.is_success:
            raise Refused(response.status_code, summary)
        return response

    def stopped(self, cause: str, remedy: str = "") -> AdvsupError:
        remedy = remedy or "Check the URL and the service. The same command resumes the run."
        return AdvsupError(f"The service {self.address.shown} failed ({cause}). {remedy}")

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        """Try once. Redirects are followed only within the service, so nothing goes elsewhere."""
        url, deadline = request.url, time.monotonic() + self._timeout
        content: bytes | None = request.content
        for _ in range(_MOST_REDIRECTS + 1):
            step = self._client.build_request("POST" if content else "GET", url, content=content)
            with closing(self._client.send(step, stream=True)) as response:
                if not response.has_redirect_location:
                    return self._read(response, deadline)
                url = url.join(response.headers["location"])
            if response.status_code == httpx.codes.SEE_OTHER:
                content = None
            if not self.address.shares_origin(url):
                raise self.stopped(
                    f"it redirects to {url.scheme}://{url.netloc.decode()}",
                    "If you trust that address, give its URL as the model.",
                )
        raise self.stopped("it redirects in a loop")

    def _read(self, response: httpx.Response, deadline: float) -> httpx.Response:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply trickles in")
            if len(body) > _LARGEST_REPLY:
                raise self.stopped(f"its reply is over {_LARGEST_REPLY // 2**20} MB")
        response.headers.pop("content-encoding", None)  # it has been decoded
        return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))

    def summarise(self, response: httpx.Response) -> str:
        status, body = response.status_code, response.content
        summary = f"HTTP {status} {response.reason_phrase}".rstrip()
        # A service may echo a credential, in any encoding, so none of its words are kept then.
        if body and not self.address.has_secret:
            summary += ": " + " ".join(body[:150].decode(errors="replace").split())
        return summary


def _is_busy(response: httpx.Response) -> bool:
    asks_to_wait = response.is_error and "retry-after" in response.headers
    return asks_to_wait or response.status_code in _BUSY


def _raise_if_busy(response: httpx.Response) -> None:
    if _is_busy(response):
        response.raise_for_status()


class _LongPause(Exception):
    """The service asks for a longer pause than a command should sit through."""


class _AnnouncedRetry(Retry):
    """The library would wait in silence, and ask again before a long pause is over."""

    def sleep(self, response: httpx.Response | Exception) -> None:
        seconds = self.backoff_strategy()
        if isinstance(response, httpx.Response):
            with suppress(ValueError):
                seconds = self.parse_retry_after(response.headers.get("retry-after", ""))
        if seconds > LONGEST_WAIT:
            raise _LongPause(
                f"it asks for a pause of {seconds:.0f} s, and the limit is {LONGEST_WAIT}"
            )
        if seconds >= 5:
            notify(f"Waiting {seconds:.0f} s for the service")
        super().sleep(response)


def _mask_record(record: logging.LogRecord) -> bool:
    """Both libraries log each URL with its query."""
    record.msg, record.args = masked(record.getMessage()), ()
    return True
