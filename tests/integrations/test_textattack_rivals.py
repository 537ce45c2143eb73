import pytest

from advsup.data.examples import Example
from advsup.validity.protocol import Verdict
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Victim


@pytest.mark.parametrize(("budget", "status"), [(30, "failed"), (2, "no_paraphrase")])
def test_a_rival_keeps_to_the_budget_and_goes_through_the_check(integration, budget, status):
    from advsup.integrations.textattack.outcomes import attack_with
    from advsup.integrations.textattack.rivals import build_rival

    def model(texts):
        shares = [0.9 if "lovely" in text else 0.1 for text in texts]
        return [{"bad": 1 - share, "good": share} for share in shares]

    victim = Victim(load_classifier(model), ["bad", "good"])
    attack = build_rival("deepwordbug", integration.ClassifierWrapper(model, victim.labels), budget)
    examples = [Example(0, "The hotel had lovely rooms.", "good"), Example(1, "Fine.", "good")]
    attacked, missed = attack_with(
        attack, "bug", examples, victim, lambda pairs: [Verdict(False, "typo")] * len(pairs), 0
    )
    assert (attacked.status, missed.status) == (status, "misclassified")
    assert 0 < attacked.queries <= budget
    assert [flip.reason for flip in attacked.flips] == ["typo"] * (status == "failed")
