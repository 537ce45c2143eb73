"""Asking a model about texts that its attack did not try, to learn why it failed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from advsup.attacks.goal import AnotherLabel
from advsup.attacks.protocol import Attack
from advsup.attacks.questions import Questions, with_rows
from advsup.data.examples import Split
from advsup.isolation import isolating
from advsup.paraphrase.candidate import Candidate
from advsup.runs.loop import chunks_of
from advsup.runs.records import Outcome
from advsup.validity.protocol import Verdict
from advsup.victims.querying import Fault, Victim

Probe = tuple[Outcome, Candidate]


@dataclass
class Prober:
    """`split` holds the rows of a model that reads other columns too."""

    attack: Attack
    victim: Victim
    split: Split
    queries: int = 0

    def chunks(self, outcomes: Iterable[Outcome]) -> Iterator[Sequence[Outcome]]:
        return chunks_of(outcomes, self.attack.rows_at_once)

    def flips(self, probes: Sequence[Probe]) -> list[bool | None]:
        """Say whether the model is wrong on each candidate, or None where it gave an error."""
        if not probes:
            return []
        examples = [it.example for it, _ in probes]
        prepared = with_rows(self.victim, examples, self.split)
        asked = [(it.id, one.text) for it, one in probes]
        self.queries += len(set(asked))
        return [
            None if isinstance(answer, Fault) else AnotherLabel(str(it.expected)).is_flip(answer)
            for (it, _), answer in zip(
                probes, Questions(self.victim, prepared).ask(asked), strict=True
            )
        ]

    def accepts(self, probes: Sequence[Probe]) -> list[bool]:
        """Say whether each candidate keeps its source's meaning. The user's marks come first."""
        marked = [self.attack.settings.marks.verdict(it.text, one) for it, one in probes]
        pairs = [
            (it.text, one.text) for (it, one), mark in zip(probes, marked, strict=True) if not mark
        ]
        check = self.attack.check.check
        verdicts = iter(
            isolating(check, pairs, lambda _, why: Verdict(False, why)) if pairs else ()
        )
        return [(mark or next(verdicts)).accepted for mark in marked]
