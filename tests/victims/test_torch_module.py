from functools import partial
from pathlib import Path

import pytest
import torch
import transformers
from torch import nn

import advsup
from advsup.victims.loading import load_classifier

TEXTS = ["good", "a dull plot", "the film is very very fine"] * 12
EXAMPLES = Path(advsup.__file__).parent.parent / "classifiers"


def encode(texts):
    return torch.tensor([[len(text), text.count(" "), text.count("e")] for text in texts]) / 10


class Scorer(nn.Module):
    def __init__(self, classes=3):
        super().__init__()
        torch.manual_seed(0)
        self.dropout, self.frozen = nn.Dropout(0.5), nn.BatchNorm1d(3).eval()
        self.output = nn.Linear(3, classes)

    def forward(self, features):
        return self.output(self.dropout(self.frozen(features)))


class Reader(Scorer):
    labels = ["world", "trade", "sport"]

    def forward(self, texts):
        return super().forward(encode(texts))


class Holder:
    def __init__(self, module):
        self.module = module

    def predict(self, texts):
        return self.module(texts).softmax(-1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda module: module,
        lambda module: lambda texts: module(texts).softmax(-1),
        lambda module: partial(lambda one, texts: one(texts).softmax(-1), module),
        Holder,
        lambda module: Holder(module).predict,
    ],
)
def test_dropout_is_off_while_asking_and_each_layer_gets_its_mode_back(wrap):
    module = Reader()
    modes = [layer.training for layer in module.modules()]
    model = load_classifier(wrap(module))
    first = model.predict(TEXTS)
    assert model.predict(TEXTS) == first
    with pytest.raises(TypeError):
        model.predict([None])
    assert [layer.training for layer in module.modules()] == modes == [True, True, False, True]
    scores = torch.tensor([list(one.scores.values()) for one in first])
    assert torch.allclose(scores, module.eval()(TEXTS).softmax(-1), atol=1e-6)


def test_a_module_among_a_files_variables_is_found():
    Path("mine.py").write_text(
        "import torch\nnet = torch.nn.Dropout(0.5)\n"
        "def score():\n    return net(torch.ones(50))\n"
        "def predict(texts):\n    return [score() for _ in texts]\n"
    )
    [prediction] = load_classifier("mine.py:predict").predict(["A text."])
    assert set(prediction.scores.values()) == {1}


@pytest.mark.parametrize(
    "tokenizer",
    [
        encode,
        lambda texts: (encode(texts),),
        lambda texts: {"features": encode(texts)},
        lambda texts: encode(texts).tolist(),
    ],
)
def test_a_tokenizer_may_give_the_arguments_in_any_form(tokenizer):
    expected = Scorer().eval()(encode(TEXTS)).argmax(-1).tolist()
    predictions = load_classifier((Scorer(), tokenizer)).predict(TEXTS)
    assert [int(one.label) for one in predictions] == expected


def test_a_transformers_tokenizer_gives_a_module_only_what_it_takes(save_tiny, tmp_path):
    class Counter(nn.Module):
        def forward(self, ids, attention_mask):
            return nn.functional.one_hot(attention_mask.sum(1) - 2, 7).float()

    tokenizer = transformers.AutoTokenizer.from_pretrained(save_tiny(tmp_path / "model"))
    predictions = load_classifier((Counter(), tokenizer)).predict(TEXTS[:3])
    assert [one.label for one in predictions] == ["1", "3", "6"]
    assert predictions[0].scores["1"] == 1  # probabilities go through no second softmax


def test_a_module_has_its_labels_and_a_name_that_follows_its_weights():
    module = Reader()
    model = load_classifier(module)
    assert (model.labels, model.name) == (Reader.labels, load_classifier(Reader()).name)
    nn.init.zeros_(module.output.bias)
    assert load_classifier(module).name != model.name


def test_one_number_for_a_text_is_not_guessed_at():
    with pytest.raises(ValueError, match="logit or a probability"):
        load_classifier((Scorer(1), encode)).predict(TEXTS)


def test_the_example_file_works():
    predictions = load_classifier(f"{EXAMPLES}/torch_module.py:model").predict(TEXTS[:2])
    assert [one.label for one in predictions] == ["positive", "negative"]
