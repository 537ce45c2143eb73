"""Whether a candidate keeps its source's meaning and is as well written."""

from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

from advsup.cache import cached, code_hash
from advsup.errors import stored
from advsup.files import file_hash
from advsup.neural import saving
from advsup.validity.changes import changed_passages
from advsup.validity.protocol import Verdict
from advsup.validity.vetoes import veto

_PAIRS_AT_ONCE = 1000


class ValidityCheck:
    """A trained model reads what changed. It sees no label and knows no task.

    `folder` holds an adapter that `advsup train check` wrote, in place of the shipped one.
    """

    def __init__(self, folder: str | Path | None = None) -> None:
        self._folder = Path(folder).expanduser().absolute() if folder else saving.SHIPPED / "check"
        saving.read_config(self._folder, "check")
        with stored(self._folder / saving.WEIGHTS_FILE, saving.RESTORE):
            files = saving.fingerprint(self._folder), file_hash(self._folder / saving.CONFIG_FILE)
        # Goes into run signatures: raise the number whenever the code can change a verdict.
        self.name = f"v7@{files[0][:8]}{files[1][:4]}"

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """Give a verdict for each (source, candidate). The model loads when it is first needed."""
        if not pairs:
            return []
        settings = "verdicts", code_hash(), self.name
        return cached(settings, pairs, self._verdicts, astuple, lambda row: Verdict(*row))

    def _verdicts(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        starts = range(0, len(pairs), _PAIRS_AT_ONCE)
        return [one for at in starts for one in self._judge(pairs[at : at + _PAIRS_AT_ONCE])]

    def _judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """A pair has the verdict of its worst passage."""
        from advsup.validity.reader import load_reader

        faults = [veto(*pair) for pair in pairs]
        changes = [
            [] if no else changed_passages(*it) for it, no in zip(pairs, faults, strict=True)
        ]
        passages = list(dict.fromkeys(one for found in changes for one in found))
        read = load_reader(self._folder, self.name).verdicts(passages) if passages else []
        verdicts = dict(zip(passages, read, strict=True))
        return [
            min(
                (verdicts[one] for one in found),
                key=lambda one: (one.accepted, one.score),
                default=Verdict(not fault, fault, float(not fault)),
            )
            for found, fault in zip(changes, faults, strict=True)
        ]
