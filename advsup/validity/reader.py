"""Turns the network's answers on a passage into a verdict."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import torch

from advsup.errors import stored
from advsup.neural import devices, saving
from advsup.neural.deberta import MOST_PIECES
from advsup.validity.network import Adapter, Answer, Network, Row, encode, joint_log_odds
from advsup.validity.protocol import SCORE_DIGITS, Verdict
from advsup.validity.reasons import name_the_change


class Reader:
    def __init__(self, folder: Path, device: torch.device) -> None:
        config = saving.read_config(folder, "check")
        with stored(folder / saving.CONFIG_FILE, saving.RESTORE):
            line = config["calibration"]
            self._slope, self._shift = float(line["slope"]), float(line["shift"])
            self._threshold = float(config["settings"]["threshold"])
            # Making the adapter draws random numbers, which belong to the caller.
            with torch.random.fork_rng([]):
                adapter = Adapter(config["settings"]["rank"])
        saving.load_weights(adapter, folder)
        self._network = Network(adapter.to(device))

    def verdicts(self, passages: Sequence[tuple[str, str]]) -> list[Verdict]:
        rows = encode(passages)
        evident = list(map(_without_the_model, rows))
        unsettled = [row for row, verdict in zip(rows, evident, strict=True) if not verdict]
        read = map(self._verdict, unsettled, self._network.read(unsettled))
        return [verdict or next(read) for verdict in evident]

    def _verdict(self, row: Row, answers: tuple[Answer, Answer]) -> Verdict:
        odds = torch.tensor(self._slope * joint_log_odds(*answers) + self._shift)
        score = round(odds.sigmoid().item(), SCORE_DIGITS)
        if score >= self._threshold:
            return Verdict(True, None, score)
        meaning, writing = answers
        # A garbled text loses its meaning too, so the writing is blamed only if it is the worse.
        if meaning.log_odds <= writing.log_odds:
            fault, piece = "the meaning changed", meaning.worst_piece
        else:
            fault, piece = "it is worse written than the source", writing.worst_piece
        return Verdict(False, f"{fault} ({name_the_change(row.texts, *row.place(piece))})", score)


def _without_the_model(row: Row) -> Verdict | None:
    if row.texts[0] == row.texts[1]:
        return Verdict(True, None, 1.0)
    if len(row.ids) > MOST_PIECES:
        size = f"{len(row.ids):,} word pieces; the model reads {MOST_PIECES}"
        return Verdict(False, f"what changed is too long to check ({size})", 0.0)
    if not row.shows_every_change:
        return Verdict(False, "a symbol that the model cannot read was lost, added or changed", 0.0)
    return None


def load_reader(folder: Path, version: str) -> Reader:
    """The `version` keeps a folder that was trained again from being served from memory."""
    return _loaded(folder, version, devices.current())


@lru_cache(maxsize=2)
def _loaded(folder: Path, version: str, device: torch.device) -> Reader:
    return Reader(folder, device)
