import json
import random
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from advsup.errors import AdvsupError
from advsup.neural import saving, training
from advsup.neural.batching import length_batches, map_by_length
from advsup.neural.dropout import ByteDropout
from advsup.neural.pieces import reverse_padded
from advsup.neural.recipes import apply_recipe
from advsup.sup.settings import SupSettings
from advsup.training.bilstm import ClassifierSettings
from advsup.training.parser import ParserSettings

RECIPES = Path(__file__).parents[2] / "recipes"


def run(checkpoint, stop_at=None, settings=None):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(3, 8), ByteDropout(0.5), nn.Linear(8, 1))
    steps = []

    def loss_at(step):
        if step == stop_at:
            raise KeyboardInterrupt
        steps.append(step)
        return (model(torch.randn(4, 3)) - 1).square().mean()

    schedule = training.Schedule(steps=12, learning_rate=0.05, seed=1)
    training.fit(model, loss_at, schedule, title="", checkpoint=checkpoint, settings=settings or {})
    return model.state_dict(), steps


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    unbroken, _ = run(tmp_path / "a")
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "b", stop_at=7)
    resumed, steps = run(tmp_path / "b")
    assert steps == list(range(7, 12))
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)


def test_a_checkpoint_with_other_settings_is_refused(tmp_path):
    run(tmp_path / "a", settings={"width": 1})
    with pytest.raises(AdvsupError, match="other settings"):
        run(tmp_path / "a", settings={"width": 2})


def test_byte_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    output = ByteDropout(0.25)(torch.ones(100_003))
    assert (output == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert output.mean() == pytest.approx(1, abs=0.01)


def test_reversal_leaves_padding_on_the_right():
    states = torch.tensor([[1, 2, 3], [4, 5, 0]])
    assert reverse_padded(states[..., None], states == 0)[..., 0].tolist() == [[3, 2, 1], [5, 4, 0]]


@given(st.lists(st.integers(1, 50)), st.sampled_from([None, random.Random(0)]))
def test_batches_hold_each_item_once_within_the_budget(lengths, rng):
    batches = length_batches(lengths, 100, rng)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[index] for index in batch) <= 100 for batch in batches)
    assert map_by_length(list, lengths, lengths, 100) == lengths


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 2}, "newer advsup"), ({"kind": "sup"}, "not a parser")]
)
def test_a_saved_model_of_another_format_or_kind_is_refused(tmp_path, change, message):
    saving.save_model(nn.Linear(1, 1), tmp_path, "parser", {})
    path = tmp_path / saving.CONFIG_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(AdvsupError, match=message):
        saving.read_config(tmp_path, "parser")


def test_damaged_weights_are_named(tmp_path):
    (tmp_path / saving.WEIGHTS_FILE).write_text("half a file")
    with pytest.raises(AdvsupError, match="damaged"):
        saving.load_weights(nn.Linear(1, 1), tmp_path)


@pytest.mark.parametrize(
    ("name", "defaults"),
    [
        ("parser", ParserSettings()),
        ("sup/default", SupSettings()),
        ("classifier", ClassifierSettings()),
    ],
)
def test_the_recipes_state_the_default_settings(name, defaults):
    assert apply_recipe(defaults, RECIPES / f"{name}.toml") == defaults


@dataclass(frozen=True)
class Inner:
    rate: float = 0.5
    size: int = 2


@dataclass(frozen=True)
class Outer:
    inner: Inner = field(default_factory=Inner)


def test_a_recipe_changes_only_what_it_names(tmp_path):
    (tmp_path / "r.toml").write_text("[inner]\nrate = 1")
    assert apply_recipe(Outer(), tmp_path / "r.toml") == Outer(Inner(rate=1.0, size=2))


@pytest.mark.parametrize(
    ("recipe", "message"),
    [("[inner]\nsise = 1", "rate, size"), ("inner.size = 'big'", "size must"), ("= 1", "line 1")],
)
def test_a_bad_recipe_names_its_fault(tmp_path, recipe, message):
    (tmp_path / "r.toml").write_text(recipe)
    with pytest.raises(AdvsupError, match=message):
        apply_recipe(Outer(), tmp_path / "r.toml")
