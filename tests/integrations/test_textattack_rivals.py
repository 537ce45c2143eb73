import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from advsup.attacks.settings import AttackSettings
from advsup.data.examples import Example
from advsup.paraphrase.loading import load_paraphrasers
from advsup.validity.protocol import Verdict
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Victim


@pytest.mark.parametrize(("budget", "status"), [(30, "failed"), (2, "no_paraphrase")])
def test_a_rival_keeps_to_the_budget_and_goes_through_the_check(integration, budget, status):
    rivals = runpy.run_path(str(Path(__file__).parents[2] / "recipes" / "rival_attacks.py"))

    def model(texts):
        shares = [0.9 if "lovely" in text else 0.1 for text in texts]
        return [{"bad": 1 - share, "good": share} for share in shares]

    victim = Victim(load_classifier(model), ["bad", "good"])
    wrapper = integration.ClassifierWrapper(model, victim.labels)
    check = SimpleNamespace(check=lambda pairs: [Verdict(False, "typo")] * len(pairs))
    rival = rivals["build_rival"]("deepwordbug", wrapper, budget)
    parts = AttackSettings(budget=budget), load_paraphrasers("rules"), check
    attack = rivals["RivalAttack"](*parts, templates=[], needs_labels=True, name="bug", rival=rival)
    examples = [Example(0, "The hotel had lovely rooms.", "good"), Example(1, "Fine.", "good")]
    attacked, missed = attack.run(examples, victim)
    assert (attacked.status, missed.status) == (status, "misclassified")
    assert 0 < attacked.queries <= budget
    assert [flip.reason for flip in attacked.flips] == ["typo"] * (status == "failed")
