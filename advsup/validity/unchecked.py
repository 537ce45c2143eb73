"""`--check none`, for rewordings that people wrote."""

from collections.abc import Sequence

from advsup.validity.protocol import Verdict

# The reason stays with a saved failure, so that a replay does not pass it for one that was checked.
_ACCEPTED = Verdict(True, "accepted unread, by --check none", 1.0)


class NoCheck:
    """Accepts every pair."""

    name = "none"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return [_ACCEPTED] * len(pairs)
