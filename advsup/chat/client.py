"""One chat model at one address: asked several questions at once, at temperature 0."""

import hashlib
import os
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from advsup.address import Address
from advsup.cache import cached
from advsup.credentials import KEY_VARIABLE, masked
from advsup.errors import AdvsupError
from advsup.isolation import RowError
from advsup.progress import notify

Item = TypeVar("Item")
Result = TypeVar("Result")
Messages = list[dict[str, str]]
PREFIX = "chat:"
RETRIES, TIMEOUT = 5, 120.0
_AT_ONCE_VARIABLE, _AT_ONCE = "ADVSUP_CHAT_REQUESTS", 4
_MOST_TOKENS, _ALTERNATIVES = 512, 10
# A server may refuse any of these. It is asked with as many as it takes.
_OPTIONAL = ("response_format", "logprobs", "max_tokens")
_WITHOUT = [(), *zip(_OPTIONAL), _OPTIONAL[1:], _OPTIONAL[:2], _OPTIONAL]
_used: Counter[str] = Counter()
_lock = threading.Lock()


class NoAnswer(ValueError):
    """The model gave no answer to one question. Others may still get one."""


class _Rejected(NoAnswer):
    """The server found fault with a request: with an option, or with a text that is too long."""


class Reply(NamedTuple):
    """`tokens` holds each token that was written, with the log-probability of each choice there."""

    text: str
    tokens: Sequence[tuple[str, dict[str, float]]]


class ChatClient:
    """`spelling` is `MODEL@URL`, or `MODEL` for the address in OPENAI_BASE_URL.

    An answer may be longer by `tokens_a_character` for each one of the question.
    """

    def __init__(self, spelling: str, tokens_a_character: int = 0) -> None:
        self.model, *url = re.split(r"@(?=https?:)", spelling.strip(), maxsplit=1, flags=re.I)
        given = url[0] if url else os.environ.get("OPENAI_BASE_URL", "").strip()
        if not self.model or not given or (not url and re.search(r"@[\w.-]+:\d|://", self.model)):
            raise AdvsupError(
                "Write a chat model as chat:MODEL@URL, such as chat:llama3@http://localhost:11434/v1,"
                " or set OPENAI_BASE_URL. There is no default, so texts go only where you say."
            )
        at_once = os.environ.get(_AT_ONCE_VARIABLE, "").strip() or str(_AT_ONCE)
        if not at_once.isdecimal() or not 0 < int(at_once) <= 256:
            raise AdvsupError(f"{_AT_ONCE_VARIABLE} is {at_once!r}. Give a number from 1 to 256.")
        self._address, self._at_once = Address(given, None), int(at_once)
        self._tokens_a_character = tokens_a_character
        self._left_out: Sequence[str] | None = None
        self._unanswered: dict[Any, NoAnswer] = {}
        self._settling = threading.Lock()

    def name(self, title: str, *parts: object) -> str:
        """Name the model, with a hash of its address and of the `parts` that steer it."""
        digest = hashlib.sha256(ascii((self._address.name, parts)).encode()).hexdigest()
        return f"{PREFIX}{self.model}{title}@{digest[:12]}"

    def each(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result | NoAnswer]:
        """Do the work on several items at once. What stops the run also stops the rest."""

        def attempt(item: Item) -> Result | NoAnswer:
            try:
                return work(item)
            except NoAnswer as error:
                return error

        pool = ThreadPoolExecutor(self._at_once)
        try:
            return list(pool.map(attempt, items))
        finally:
            pool.shutdown(cancel_futures=True)

    def every(
        self, work: Callable[[Item], Result], items: Sequence[Item], role: str
    ) -> list[Result]:
        """As `each`, but an item with no answer costs its row. It is not paid for again."""
        waiting = [one for one in dict.fromkeys(items) if one not in self._unanswered]
        found = dict(zip(waiting, self.each(work, waiting), strict=True))
        self._unanswered |= {key: it for key, it in found.items() if isinstance(it, NoAnswer)}
        if fault := next((self._unanswered[it] for it in items if it in self._unanswered), None):
            raise RowError(f"{role} gave no answer: {fault}")
        return [one for one in map(found.__getitem__, items) if not isinstance(one, NoAnswer)]

    def remembered(self, messages: Messages, schema: dict[str, Any] | None) -> Reply:
        """Ask, unless the cache has the reply. One that is no answer is not kept."""
        settings = self.name("", schema), "reply"
        return cached(
            settings,
            [messages],
            lambda _: [self.ask(messages, schema)],
            list,
            lambda it: Reply(*it),
        )[0]

    def ask(self, messages: Messages, schema: dict[str, Any] | None) -> Reply:
        """`schema` is that of the JSON object to answer with, where the server can enforce it."""
        with self._settling:
            if self._left_out is None:
                return self._first(messages, schema)
        return _read(self._complete(messages, schema, self._left_out))

    def _first(self, messages: Messages, schema: dict[str, Any] | None) -> Reply:
        """Find the options that the server takes. A text that it rejects anyhow settles nothing."""
        for left_out in _WITHOUT:
            try:
                completion = self._complete(messages, schema, left_out)
            except _Rejected as error:
                rejection = error
                continue
            self._left_out = left_out
            if left_out:
                notify(f"{self._address.shown} is asked without {' or '.join(left_out)}.")
            return _read(completion)
        raise rejection

    def _complete(self, messages: Messages, schema: Any, left_out: Sequence[str]) -> Any:
        import openai

        described = {"name": "answer", "strict": True, "schema": schema}
        optional: dict[str, dict[str, Any]] = {
            "response_format": {
                "response_format": {"type": "json_schema", "json_schema": described}
            },
            "logprobs": {"logprobs": True, "top_logprobs": _ALTERNATIVES},
            "max_tokens": {
                "max_tokens": _MOST_TOKENS + self._tokens_a_character * len(messages[-1]["content"])
            },
        }
        # UTF-8 cannot hold half of a surrogate pair.
        sendable = [
            it | {"content": it["content"].encode(errors="replace").decode()} for it in messages
        ]
        options = {"model": self.model, "messages": sendable, "temperature": 0}
        for name in set(_OPTIONAL).difference(left_out, [] if schema else ["response_format"]):
            options |= optional[name]
        try:
            completion = self._client.chat.completions.create(**options)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            raise _Rejected(f"the server rejected the request: {_said(error)}") from None
        except openai.APITimeoutError:
            raise NoAnswer(f"no reply came in {TIMEOUT:g} seconds, {RETRIES + 1} times") from None
        except openai.APIError as error:
            if getattr(error, "status_code", None) in (413, 500):
                raise NoAnswer(f"the server failed on the request: {_said(error)}") from None
            raise AdvsupError(
                f"The chat server at {self._address.shown} cannot be used: {_said(error)}. Check "
                f"that it runs, the model's name, {KEY_VARIABLE}, and that the address ends as the "
                "server's manual says, mostly in /v1. The same command resumes the run."
            ) from None
        usage = getattr(completion, "usage", None)
        with _lock:
            _used["requests"] += 1
            for kind in ("prompt_tokens", "completion_tokens"):
                _used[kind] += getattr(usage, kind, None) or 0
        return completion

    @cached_property
    def _client(self) -> Any:
        import openai

        address = self._address
        # A redirect would take the texts elsewhere, and a proxy cannot reach a local server.
        transport = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=not address.is_local, auth=address.login
        )
        return openai.OpenAI(
            base_url=str(address.url.copy_with(query=None)),
            api_key=os.environ.get(KEY_VARIABLE, "").strip() or "none",
            default_query=dict(address.url.params),
            max_retries=RETRIES,
            timeout=TIMEOUT,
            http_client=transport,
        )


def _read(completion: Any) -> Reply:
    try:
        choice = completion.choices[0]
        text, refusal = choice.message.content, getattr(choice.message, "refusal", None)
    except (AttributeError, IndexError, TypeError):
        raise NoAnswer("the server's reply is no chat completion") from None
    if refusal or choice.finish_reason == "content_filter":
        raise NoAnswer("the model refused to answer")
    if choice.finish_reason == "length":
        raise NoAnswer("the answer was cut off")
    if not isinstance(text, str) or not text.strip():
        raise NoAnswer("the answer was empty")
    tokens = [
        (it.token, {one.token: one.logprob for one in (*(it.top_logprobs or ()), it)})
        for it in getattr(choice.logprobs, "content", None) or ()
    ]
    return Reply(text, tokens)


def _said(error: Exception) -> str:
    return " ".join(masked(str(error)).split())[:200].rstrip(".")


@contextmanager
def counting_tokens() -> Iterator[Callable[[], dict[str, int]]]:
    """Give a function that counts what was used since, and print that at the end, come what may."""
    before = _used.copy()
    try:
        yield lambda: dict(_used - before)
    finally:
        if used := _used - before:
            notify(
                f"Chat requests: {used['requests']:,}. Tokens, as the server counts them: "
                f"{used['prompt_tokens']:,} in and {used['completion_tokens']:,} out."
            )
