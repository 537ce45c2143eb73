"""What a retraining did: the rows that it added, and what became of each cause of failure."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from advsup.diagnosis.cause_trials import find_causes, try_causes
from advsup.diagnosis.causes import Change
from advsup.diagnosis.probing import Prober
from advsup.runs.records import Outcome


def account(
    added: Sequence[Outcome],
    before: tuple[Sequence[Outcome], Prober],
    after: tuple[Sequence[Outcome], Prober],
) -> dict[str, Any]:
    """Give the summary's `added`, `old_causes` and `causes`, and name each outcome's causes.

    `before` and `after` are a model's outcomes with the means to ask it more.
    """
    old, new = find_causes(*before), find_causes(*after)
    rows: list[dict[str, Any]] = list(map(dict, old.stored(map(old.named, before[0]))))
    again = deepcopy(old)
    if again.leading:
        try_causes(again, *after)
    now = {one.description.name: one for one in again.leading}
    keys = {name: one.description.key for name, one in now.items()}
    by_cause: Counter[str] = Counter()
    for change in (Change.of(it, one) for it in added for one in it.paraphrases):
        by_cause.update(name for name, key in keys.items() if key in change.descriptions)
    for row in rows:
        cause = now[row["cause"]]
        row |= {
            "added": by_cause[row["cause"]],
            "tried_after": cause.tried,
            "flipped_after": len(cause.flipped),
        }
    labels = Counter(str(it.label) for it in added for _ in it.paraphrases)
    return {
        "added": dict(labels.most_common()),
        "old_causes": rows,
        "causes": new.stored(map(new.named, after[0])),
    }
