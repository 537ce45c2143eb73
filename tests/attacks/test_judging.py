from advsup.attacks.judging import MOST_JUDGED, judge_failures
from advsup.paraphrase.candidate import Candidate
from advsup.runs.metrics import attack_metrics
from advsup.runs.records import Outcome
from advsup.validity.judge import choose_judge


def failure(number, source, paraphrase, verified=True):
    attempts = [
        Candidate(f"{paraphrase} {number}", flipped=True, verified=verified),
        Candidate("harmless"),
    ]
    return Outcome(number, f"{source} {number}", "positive", "positive", "failed", attempts)


def by_keyword(texts):
    if any("crash" in text for text in texts):
        raise RuntimeError("no")
    return ["positive" if "good" in text else "negative" for text in texts]


def judged(outcomes, seed=0):
    judge_failures(outcomes, choose_judge(by_keyword, "x.csv", ["negative", "positive"], ""), seed)
    metrics = attack_metrics(outcomes)
    names = ("valid", "verified_valid", "valid_ceiling")
    return [(metrics[name]["count"], metrics[name]["total"]) for name in names]


def test_valid_counts_the_flips_that_keep_their_label():
    outcomes = [
        failure(0, "good", "good too"),
        failure(1, "good", "bad"),
        failure(2, "good", "bad", verified=False),
    ]
    assert judged(outcomes) == [(1, 3), (1, 2), (2, 2)]
    assert all(one.paraphrases[1].judge is None for one in outcomes)


def test_a_pair_with_an_unlabelled_source_is_left_out_of_both_rates(capsys):
    outcomes = [failure(0, "good", "good too"), failure(1, "crash", "good")]
    assert judged(outcomes) == [(1, 1)] * 3
    assert "leaves out 1" in capsys.readouterr().err


def test_many_flips_are_sampled_by_the_seed():
    def seen(seed):
        outcomes = [failure(number, "good", "good too") for number in range(400)]
        assert judged(outcomes, seed)[0] == (MOST_JUDGED, MOST_JUDGED)
        return [one.id for one in outcomes if one.flips[0].judge]

    assert seen(0) == seen(0) != seen(1)
