"""TextAttack's model wrappers as advsup's victims."""

from pathlib import Path

import pytest
import torch
import transformers

import advsup
from advsup.victims.loading import load_classifier

TEXTS = ["good", "bad bad good", "good " * 30]


def test_a_pytorch_wrapper_is_asked_without_dropout(textattack):
    torch.manual_seed(0)
    module = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(2, 3))

    def count(texts):
        return [[float(text.count(word)) for word in ("good", "bad")] for text in texts]

    wrapper = textattack.models.wrappers.PyTorchModelWrapper(module, count)
    found = [list(one.scores.values()) for one in load_classifier(wrapper).predict(TEXTS)]
    assert module.training
    expected = module.eval()(torch.tensor(count(TEXTS))).softmax(-1)
    assert torch.allclose(torch.tensor(found), expected, atol=1e-6)


def test_a_hugging_face_wrapper_keeps_its_scores_and_gains_its_labels(textattack):
    Path("vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ngood\nbad")
    tokenizer = transformers.BertTokenizerFast("vocab.txt", model_max_length=12)
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8, "vocab_size": 7}
    config = transformers.BertConfig(**sizes, id2label={0: "up", 1: "down"}, initializer_range=0.5)
    torch.manual_seed(0)
    model = transformers.BertForSequenceClassification(config).eval()
    wrapper = textattack.models.wrappers.HuggingFaceModelWrapper(model, tokenizer)
    found = [one.scores["down"] for one in load_classifier(wrapper).predict(TEXTS)]
    assert found == pytest.approx(wrapper(TEXTS).softmax(-1)[:, 1].tolist(), abs=1e-4)


def test_the_example_wrapper_works(textattack):
    path = Path(advsup.__file__).parent.parent / "classifiers" / "textattack_wrapper.py"
    predictions = load_classifier(f"{path}:model").predict(["Great fun.", "Dull."])
    assert [one.label for one in predictions] == ["positive", "negative"]
