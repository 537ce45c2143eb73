from hypothesis import given
from hypothesis import strategies as st

from advsup.paraphrase.candidate import Candidate
from advsup.reporting import failures
from advsup.runs.records import Outcome

FLIP = st.tuples(st.sampled_from([0.5, 0.7, 0.9]), st.sampled_from([True, True, False, None]))


def chosen_from(everything, most):
    best = {}
    for one in everything:
        best.setdefault(one.example.id, one)
    chosen = list(best.values())[:most]
    rejected = [one for one in (*best.values(), *everything) if one.flip.verified is False]
    return [*chosen[: most - 1], rejected[0]] if rejected and rejected[0] not in chosen else chosen


@given(st.lists(st.lists(FLIP, max_size=3), max_size=20))
def test_picking_from_a_stream_gives_what_choosing_from_them_all_does(flips):
    outcomes = [
        Outcome(
            at,
            "a",
            "x",
            "x",
            "failed",
            [Candidate("b", bleu=n, prediction="y", flipped=True, verified=ok) for n, ok in group],
        )
        for at, group in enumerate(flips)
    ]
    everything = failures.list_failures(outcomes)
    picked = failures.pick_failures(iter(outcomes), 2)
    assert picked == (chosen_from(everything, 2), len(everything))
