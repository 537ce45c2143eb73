"""`--check none`, for rewordings that people wrote."""

from collections.abc import Sequence

from advsup.validity.protocol import Verdict

UNCHECKED_WARNING = (
    "With --check none, nothing checked that a paraphrase keeps the meaning: "
    "Verified Failure counts every flip that held."
)
# The reason is stored and shown with each flip, so that none passes for one that was checked.
_ACCEPTED = Verdict(True, "the meaning was not checked", 1.0)


class NoCheck:
    """Accepts every pair."""

    name = "none"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        return [_ACCEPTED] * len(pairs)
