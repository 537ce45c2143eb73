import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup.paraphrase.candidate import Candidate
from advsup.reporting import failures
from advsup.runs.records import Outcome

FLIP = st.tuples(st.sampled_from([0.5, 0.7, 0.9]), st.sampled_from([True, True, False, None]))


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
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(failures, "_OUTCOMES_HELD", 1)
        picked = failures.pick_failures(iter(outcomes), 2)
    assert picked == (failures.choose_failures(everything, 2), len(everything))
