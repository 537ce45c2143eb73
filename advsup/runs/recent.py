"""A bounded memory of a batch function's answers, for the life of the process."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Forgets the texts that were asked for longest ago."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._known: OrderedDict[tuple[str, str], Value] = OrderedDict()

    def get(
        self, model: str, texts: Sequence[str], function: Callable[[list[str]], Sequence[Value]]
    ) -> dict[str, Value]:
        """`function` is called once, on the distinct texts that `model` has not answered."""
        found = {text: self._known[model, text] for text in texts if (model, text) in self._known}
        if missing := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(missing, function(missing), strict=True))
        for text, value in found.items():
            self._known[model, text] = value
            self._known.move_to_end((model, text))
        while len(self._known) > self._size:
            self._known.popitem(last=False)
        return found
