import json
from collections import OrderedDict

import pytest

from advsup import AdvsupError
from advsup.text.tokens import plain_words

TABLE = {"It rains now.": ["Now it rains.", "It now rains.", "It is raining.", "it rains now"]}
PARAPHRASES = ["It is raining.", "It now rains.", "Now it rains."]


def test_no_copy_comes_back_from_any_text(integration, cases):
    lines = (cases / "awkward_text.jsonl").read_text("utf-8").splitlines()
    texts = ["The film works despite its length.", "", "Wow!"]
    texts += [json.loads(line)["text"] for line in lines]
    made = integration.SUPAugmenter(transformations_per_example=5).augment_many(texts)

    assert made[0] and made[1] == []
    for text, group in zip(texts, made, strict=True):
        assert len({tuple(plain_words(one)) for one in [text, *group]}) == 1 + len(group)


def test_the_number_asked_for_is_a_seeded_sample(textattack, integration, from_table):
    augmenter = integration.SUPAugmenter(from_table(TABLE), transformations_per_example=2)

    def sample(seed):
        textattack.shared.utils.set_seed(seed)
        return augmenter.augment("It rains now.")

    samples = [sample(seed) for seed in range(10)]
    assert isinstance(augmenter, textattack.augmentation.Augmenter)
    assert samples == [sample(seed) for seed in range(10)]
    assert {len(set(one)) for one in samples} == {2}
    assert sorted(set().union(*samples)) == PARAPHRASES


def test_each_text_is_listed_once_with_its_id(integration, from_table):
    augmenter = integration.SUPAugmenter(from_table(TABLE), high_yield=True)
    texts, ids = augmenter.augment_text_with_ids(["Wow!", "It rains now."], [7, 8], False)
    assert (texts, ids) == (["Wow!", "It rains now.", *PARAPHRASES], [7, 8, 8, 8, 8])


def test_pairs_and_both_kinds_of_constraint(textattack, integration, from_table):
    constraints = [
        textattack.constraints.pre_transformation.InputColumnModification(["a", "b"], {"a"}),
        textattack.constraints.overlap.LevenshteinEditDistance(6),
    ]
    table = {"It rains now.": ["It is raining now, it seems.", "It pours now."]}
    augmenter = integration.SUPAugmenter(from_table(table), constraints, high_yield=True)
    pair = OrderedDict(a="It rains now.", b="It rains now.")
    assert augmenter.augment(pair) == [OrderedDict(a="It rains now.", b="It pours now.")]


def test_slips_are_refused(textattack, integration, from_table):
    augmenter = integration.SUPAugmenter(from_table(TABLE))
    with pytest.raises(AdvsupError, match="list of texts"):
        augmenter.augment_many("It rains now.")
    with pytest.raises(AdvsupError, match="2 texts but 1 ids"):
        augmenter.augment_text_with_ids(["a", "b"], [1])
    with pytest.raises(AdvsupError, match="takes a SUPTransformation"):
        integration.SUPAugmenter(textattack.transformations.WordDeletion())
    with pytest.raises(AdvsupError, match="Give `paraphraser` to the transformation"):
        integration.SUPAugmenter(from_table(TABLE), paraphraser="rules")
    with pytest.raises(AdvsupError, match="advanced metrics"):
        integration.SUPAugmenter(from_table(TABLE), enable_advanced_metrics=True)
