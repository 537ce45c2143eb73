"""No GPU is needed: a simulated one refuses what a real one would."""

import threading
from collections import Counter
from pathlib import Path

import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

import advsup
from advsup.data.examples import Example
from advsup.errors import AdvsupError
from advsup.evaluation import similarity
from advsup.neural import devices, pieces
from advsup.syntax import parsers
from advsup.training import bilstm as training
from advsup.training import finetuning
from advsup.validity import reader
from advsup.validity.check import ValidityCheck
from advsup.victims.checkpoint import Checkpoint
from advsup.victims.huggingface import TransformersClassifier
from advsup.victims.loading import load_classifier

CPU, GPU = torch.device("cpu"), torch.device("mps", 0)
TEXT = "The view is lovely, but the food is bland."
TREE = "(S (NP (DT The) (NN film)) (VP (VBZ works) (PP (IN at) (NN home))) (. .))"
EXAMPLES = [Example("1", "a fine film", "good"), Example("2", "dull", "bad")]
EXTRA = training.Augmentation([(EXAMPLES[0], "a film that is fine")], consistency=1.0)
ACROSS_DEVICES = {
    "copy_",
    "__set__",
    "_has_compatible_shallow_copy_type",
    "_parse_to",
    "untyped_storage",
}
LAYERS = {"linear", "lstm", "gru"}


def is_on_gpu(tensor):
    return hasattr(tensor.untyped_storage(), "on_gpu")


class SimulatedGpu(TorchFunctionMode):
    """Computes on the CPU, and marks the memory that would be on the GPU."""

    def __init__(self):
        super().__init__()
        self.layers_run = Counter()

    def __torch_function__(self, function, types, arguments=(), options=None):
        options, name = dict(options or {}), function.__name__
        if name == "__get__" and function.__self__.__name__ == "device":
            return GPU if is_on_gpu(arguments[0]) else CPU
        if name in ACROSS_DEVICES or function is torch.device:
            return function(*arguments, **options)
        given = tree_leaves((arguments, options))
        tensors = [one for one in given if isinstance(one, Tensor)]
        on_gpu = any(map(is_on_gpu, tensors))
        named = CPU if name == "cpu" else options.get("device")
        named = named or next((one for one in given if isinstance(one, torch.device)), None)
        if named is None and on_gpu:
            self.refuse_mixing(name, arguments, tensors)
        if name in LAYERS:
            self.layers_run[GPU if on_gpu else CPU] += 1
        to_gpu = on_gpu if named is None else torch.device(named).type == GPU.type
        arguments, options = (
            tree_map(self.on_cpu, (arguments, options)) if named else (arguments, options)
        )
        result = function(*arguments, **options)
        if name in {"to", "cpu"} and to_gpu != on_gpu:
            result = result.clone()
        for one in tree_leaves(tuple(result) if isinstance(result, tuple) else result):
            if to_gpu and isinstance(one, Tensor):
                one.untyped_storage().on_gpu = True
        return result

    @staticmethod
    def on_cpu(value):
        return CPU if isinstance(value, torch.device) else value

    @staticmethod
    def refuse_mixing(name, arguments, tensors):
        assert name != "numpy", "numpy() of a tensor on the GPU"
        assert all(one.dtype != torch.float64 for one in tensors), "mps has no float64"
        if name in {"__getitem__", "__setitem__"}:  # indices and new values may be on the CPU
            tensors = arguments[:1]
        assert all(is_on_gpu(one) or not one.dim() for one in tensors), f"{name} mixes devices"


@pytest.fixture
def gpu(monkeypatch):
    """The test must run some layers on the GPU, and none on the CPU."""
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setenv("ADVSUP_CACHE", "off")
    with SimulatedGpu() as simulated:
        yield
    assert set(simulated.layers_run) == {GPU}


@pytest.fixture(scope="module", autouse=True)
def _free_the_second_copies():
    yield
    for loader in (reader._loaded, similarity._load, parsers._named_parser):
        loader.cache_clear()


def test_the_simulated_gpu_refuses_a_tensor_from_the_cpu():
    with SimulatedGpu():
        moved = torch.ones(2).to(GPU)
        assert (moved[:1] * 2).device == GPU and moved.cpu().device == CPU
        with pytest.raises(AssertionError, match="mixes devices"):
            moved + torch.arange(2)


@pytest.mark.parametrize(("device", "message"), [("tpu", "Unknown"), ("cuda:99", "needs GPU 99")])
def test_a_device_that_is_not_there_is_refused(device, message):
    with pytest.raises(AdvsupError, match=message):
        advsup.paraphrase([TEXT], device=device)


def test_the_choice_holds_in_threads_and_under_auto_until_its_block_ends(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    seen = []
    with devices.using("mps"), devices.using("auto"):
        thread = threading.Thread(target=lambda: seen.append(devices.current()))
        thread.start()
        thread.join()
        with devices.using("cpu"):
            seen.append(devices.current())
    assert seen == [GPU, CPU] and devices.current() != GPU


def test_paraphrasing(gpu):
    [found] = advsup.paraphrase([TEXT], template="SBAR , NP VP .", device="mps")
    assert [one.text for one in found] == ["Although the view is lovely, the food is bland."]


def test_the_check_and_s_bert(gpu):
    with devices.using("mps"):
        pairs = [("The food is bland.", f"The food is {word}.") for word in ("tasteless", "great")]
        assert [one.accepted for one in ValidityCheck().check(pairs)] == [True, False]
        assert similarity.embed([TEXT, "Fine."])[0].device == CPU


def test_the_bilstm_and_its_training(gpu, tmp_path):
    with devices.using("mps"):
        assert load_classifier("bilstm").predict(["A lovely film."])[0].label == "positive"
        settings = training.ClassifierSettings(hidden=4, epochs=2)
        for _ in range(2):  # the second run resumes
            trained = training.train_classifier(EXAMPLES, settings, tmp_path / "progress", EXTRA)
    assert trained.predict(["dull"])[0].label in {"good", "bad"}


def test_a_transformers_model_and_its_fine_tuning(gpu, tmp_path):
    from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

    sizes = {"hidden_size": 12, "intermediate_size": 12, "num_hidden_layers": 1}
    config = BertConfig(**sizes, id2label={0: "bad", 1: "good"})
    BertForSequenceClassification(config).save_pretrained(tmp_path)
    words = pieces.tokenizer()
    PreTrainedTokenizerFast(tokenizer_object=words, pad_token="[PAD]").save_pretrained(tmp_path)
    with devices.using("mps"):
        twin = finetuning.trainable_copy(Checkpoint(str(tmp_path)))
        settings = finetuning.FineTuningSettings(epochs=1)
        finetuning.fine_tune(twin, EXAMPLES, settings, tmp_path / "progress", EXTRA, "Tuning")
        assert len(TransformersClassifier(twin).predict(["dull", TEXT])) == 2


def test_training_the_parser(gpu, tmp_path):
    (tmp_path / "treebanks").mkdir()
    (tmp_path / "treebanks" / "tiny.mrg").write_text(f"{TREE}\n" * 10)
    recipe = tmp_path / "recipe.toml"
    recipe.write_text('train = ["tiny.mrg"]\nevaluate = ["tiny.mrg"]\nlayers = 1\nepochs = 1\n')
    advsup.train("parser", out="model", recipe=recipe, data_dir=tmp_path, device="mps")
    assert Path("model/model.safetensors").exists()


@pytest.mark.parametrize(
    "architecture",
    ["", 'pointer = false, rules = false, known_words = 50, syntax_encoder = "sequence"'],
)
def test_training_sup(gpu, tmp_path, monkeypatch, architecture):
    monkeypatch.delenv("ADVSUP_DATA", raising=False)
    Path("corpus.txt").write_text(f"(ROOT {TREE})\n" * 4)
    Path("recipe.toml").write_text(
        "sizes = {width = 16, layers = 1, syntax = 8, latent = 4, word_vector = 6}\n"
        "pretraining.epochs = 1\nstage_two.epochs = 1\nevaluator = {width = 8, epochs = 1}\n"
        f"architecture = {{{architecture}}}"
    )
    advsup.train("sup", out="own", recipe="recipe.toml", corpus="corpus.txt", device="mps")
    advsup.paraphrase([TEXT], paraphraser="own", template="NP VP .", insist=True, device="mps")
