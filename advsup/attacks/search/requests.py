"""What the search of one example waits for. Many examples' requests are served in one batch."""

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

Result = TypeVar("Result")
Service = Literal["ask", "rewrite", "check"]


class Request(NamedTuple):
    service: Service
    items: Sequence[Any]


Waiting = Generator[Request, list[Any], Result]


def serve(
    searches: Sequence[Waiting[None]], services: Mapping[Service, Callable[[list[Any]], list[Any]]]
) -> None:
    """Run them all to their ends. Each service, in its order, goes on while anyone needs it."""
    waiting: dict[int, Request] = {}

    def resume(at: int, answers: Any) -> None:
        try:
            waiting[at] = searches[at].send(answers)
        except StopIteration:
            waiting.pop(at, None)

    for at in range(len(searches)):
        resume(at, None)
    while waiting:
        for name, service in services.items():
            while batch := {at: one.items for at, one in waiting.items() if one.service == name}:
                answers = iter(service([item for items in batch.values() for item in items]))
                for at, items in batch.items():
                    resume(at, [next(answers) for _ in items])
