from functools import partial

import pytest

from advsup import AdvsupError
from advsup.data.loading import load_split, split_names
from advsup.training.bilstm import ClassifierSettings, choose_settings
from advsup.training.classifier import train_on_dataset
from advsup.training.partition import HELD_OUT, partition
from advsup.victims.loading import load_classifier

TOPICS = {"sport": "goal", "trade": "bank", "world": "vote"}
ROWS = [
    (f"The {word} came on day {day}.", one) for one, word in TOPICS.items() for day in range(10)
]


def divided(dataset, seed):
    read = partial(load_split, dataset)
    return partition(dataset, read(), split_names(dataset), read, seed)


def texts(examples):
    return {example.text for example in examples}


def test_a_single_table_holds_out_a_seeded_fifth_of_each_label():
    first, again, other = (divided(ROWS, seed) for seed in (0, 0, 1))
    held = first.measured[HELD_OUT].examples
    assert sorted(one.label for one in held) == sorted([*TOPICS] * 2)
    assert sorted(one.id for one in [*held, *first.training]) == list(range(30))
    assert first.held_out == again.held_out != other.held_out


@pytest.mark.parametrize("seed", range(5))
def test_repeats_and_paraphrases_of_a_row_stay_on_its_side(seed):
    rows = [{"text": text, "label": label, "advsup_source": ""} for text, label in ROWS]
    for at, (text, label) in enumerate(ROWS):
        rows.append({"text": " ".join(text.upper().split()[::-1]), "label": label})
        rows.append({"text": f"Other words {at}.", "label": label, "advsup_source": str(at)})
    held = divided(rows, seed).held_out
    assert len(held) == 18
    assert all({30 + 2 * at, 31 + 2 * at} <= held for at in held if at < 30)


def test_splits_are_used_as_they_are_less_the_training_rows_that_they_repeat():
    hidden = [(text, -1) for text, _ in ROWS[5:8]]
    parts = divided({"train": ROWS, "validation": ROWS[:2], "test": hidden}, 0)
    assert list(parts.measured) == ["dev"]
    assert texts(parts.training) == {text for text, _ in ROWS[2:]}


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        (ROWS[:10], "two labels or more"),
        ([ROWS[0], ROWS[10]], "several different texts"),
        ([text for text, _ in ROWS], "--data-only"),
        ({"dev": ROWS, "test": ROWS}, "no split named train"),
    ],
)
def test_data_that_cannot_be_divided_is_refused(dataset, message):
    with pytest.raises(AdvsupError, match=message):
        divided(dataset, 0)


def test_the_bilstm_learns_three_classes_from_a_small_table(tmp_path):
    (tmp_path / "small.toml").write_text("hidden = 16")
    rows = [*ROWS, ("A row without a label.", -1)]
    scores = train_on_dataset(rows, tmp_path / "model", tmp_path / "small.toml")
    assert scores == {"held_out_accuracy": 100}
    assert load_classifier(tmp_path / "model").labels == list(TOPICS)


def test_few_rows_get_more_epochs_unless_a_recipe_says_otherwise(tmp_path):
    examples, recipe = list(divided(ROWS, 0).training) * 200, tmp_path / "recipe.toml"
    assert choose_settings(None) == ClassifierSettings()
    assert choose_settings(None, examples).epochs == 8
    recipe.write_text("epochs = 2")
    assert choose_settings(recipe, examples).epochs == 2
    recipe.write_text("epochs = 0")
    with pytest.raises(AdvsupError, match="above 0"):
        choose_settings(recipe)
