import pickle

import pytest
import torch

from advsup.neural import int8

pytestmark = pytest.mark.skipif(
    torch.backends.cpu.get_cpu_capability() not in {"AVX2", "AVX512"}, reason="needs x86"
)


def test_an_x86_processor_gets_int8_and_a_gpu_does_not():
    assert int8.is_used_on(torch.device("cpu"))
    assert not int8.is_used_on(torch.device("cuda"))


def test_a_layer_stays_close_to_floats_despite_an_outsize_input():
    torch.manual_seed(0)
    weight, bias, states = torch.randn(48, 64), torch.randn(48), torch.randn(200, 64)
    states[:, 5] = 300 + 50 * states[:, 5]
    weight[:, 5] /= 50
    layer = int8.Int8Linear(weight, bias)
    layer(states[:100])
    exact = states[100:] @ weight.T + bias
    assert (layer(states[100:]) - exact).std() < 0.02 * exact.std()


def test_the_largest_inputs_and_weights_do_not_overflow():
    weight, states = torch.zeros(16, 64), torch.zeros(2, 64)
    # The rotation spreads these evenly over the first 32 inputs.
    weight[:, 0], states[:, 0] = 1, torch.tensor([1, -1])
    found = int8.Int8Linear(weight, torch.zeros(16))(states)
    assert torch.allclose(found, states @ weight.T, atol=0.01)


def test_int8_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("ADVSUP_INT8", "off")
    assert not int8.is_used_on(torch.device("cpu"))


def test_a_pickled_layer_gives_the_same_outputs():
    torch.manual_seed(0)
    layer, states = int8.Int8Linear(torch.randn(48, 64), torch.randn(48)), torch.randn(20, 64)
    expected = layer(states)
    assert torch.equal(pickle.loads(pickle.dumps(layer))(states), expected)
