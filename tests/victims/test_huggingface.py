"""Transformers models as victims and as judges, on tiny seeded ones."""

import json
import shutil
from pathlib import Path

import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from advsup.errors import AdvsupError
from advsup.retraining.trainers import TransformersTrainer
from advsup.validity.judge import choose_judge
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Fault, Victim

TEXTS = ["the plot is very very dull .", "good", "a fine film .", "bad bad plot", "the film", "a"]
SENTIMENTS = ["negative", "positive"]
NLI = ["contradiction", "ENTAILMENT", "neutral"]
TOO_LONG = "very " * 30


@pytest.fixture
def classifier(save_tiny, tmp_path):
    return save_tiny(tmp_path / "classifier", ["POSITIVE", "NEGATIVE"])


@pytest.fixture
def nli(save_tiny, tmp_path):
    return save_tiny(tmp_path / "nli", NLI)


def test_scores_are_those_of_the_transformers_pipeline(classifier):
    pipeline = transformers.pipeline("text-classification", str(classifier), top_k=None)
    predictions = load_classifier(f"hf:{classifier}").predict(TEXTS)
    for prediction, expected in zip(predictions, pipeline(TEXTS), strict=True):
        assert prediction.label == expected[0]["label"]
        scores = {one["label"]: one["score"] for one in expected}
        assert prediction.scores == pytest.approx(scores, abs=1e-4)


def test_a_long_text_is_an_error_and_is_never_cut(classifier):
    victim = Victim(load_classifier(f"hf:{classifier}"), SENTIMENTS)
    short, long = victim.ask(["good", TOO_LONG])
    assert short in SENTIMENTS
    assert isinstance(long, Fault)
    assert "32 tokens" in long.cause and "at most 24" in long.cause


@pytest.mark.parametrize("labels", [None, ["LABEL_0", "LABEL_1", "LABEL_2"]])
def test_unnamed_labels_are_numbers(save_tiny, tmp_path, labels):
    model = load_classifier(f"hf:{save_tiny(tmp_path / 'model', labels)}")
    assert model.labels == (["0", "1", "2"] if labels else ["0", "1"])


def test_a_model_with_no_classifier_head_is_refused(save_tiny, tmp_path):
    folder = save_tiny(tmp_path / "model", kind=transformers.BertForMaskedLM)
    with pytest.raises(AdvsupError, match="BertForMaskedLM, not a sequence classifier"):
        load_classifier(f"hf:{folder}")


def test_a_regression_model_is_refused(save_tiny, tmp_path):
    config = save_tiny(tmp_path / "model", ["score"]) / "config.json"
    with pytest.raises(AdvsupError, match="single output.*--multi-label"):
        load_classifier(config.parent)
    config.write_text(config.read_text().replace("{", '{"problem_type": "regression",', 1))
    with pytest.raises(AdvsupError, match="one label among several"):
        load_classifier(config.parent, multi_label=True)


@pytest.mark.parametrize("name", ["hf:", "hf:./no/such/folder", "hf:two words"])
def test_a_malformed_name_is_refused(name):
    with pytest.raises(AdvsupError, match="neither a folder nor a name"):
        load_classifier(name)


def test_a_folder_with_no_weights_is_refused(classifier):
    (classifier / "model.safetensors").unlink()
    with pytest.raises(AdvsupError, match="holds no weights"):
        load_classifier(f"hf:{classifier}")


def test_weights_are_not_loaded_until_there_is_something_to_judge(classifier):
    (classifier / "model.safetensors").write_bytes(b"not weights")
    judge = choose_judge(f"hf:{classifier}", "data.csv", SENTIMENTS, "victim")
    assert judge.label([]) == []
    with pytest.raises(AdvsupError, match="The judge stopped"):
        judge.label(["good"])


def test_a_judge_gives_no_label_to_a_text_that_is_too_long(classifier):
    judge = choose_judge(f"hf:{classifier}", "data.csv", SENTIMENTS, "victim")
    assert judge.label([TOO_LONG]) == [None]
    assert judge.label([TOO_LONG, "good"])[1] in SENTIMENTS


def test_a_judge_with_other_labels_is_refused_at_once(classifier):
    with pytest.raises(AdvsupError, match="judge hf:classifier@.* does not fit.*ham, spam"):
        choose_judge(f"hf:{classifier}", "data.csv", ["ham", "spam"], "victim")


@pytest.mark.parametrize("prefix", ["zero-shot", "hf"])
def test_an_nli_judge_agrees_with_the_zero_shot_pipeline(nli, prefix):
    labels = ["negative", "positive", "sport"]
    pipeline = transformers.pipeline("zero-shot-classification", str(nli))
    expected = [answer["labels"][0] for answer in pipeline(TEXTS, labels)]
    judge = choose_judge(f"{prefix}:{nli}", "data.csv", labels, "victim")
    assert judge.name.startswith("zero-shot:nli@")
    assert judge.label(TEXTS) == expected
    assert len(set(expected)) > 1


def test_zero_shot_needs_an_nli_model(classifier):
    with pytest.raises(AdvsupError, match="no label for entailment"):
        choose_judge(f"zero-shot:{classifier}", "data.csv", SENTIMENTS, "victim")


@pytest.mark.parametrize("labels", [["0", "1"], ["positive"]])
def test_zero_shot_needs_labels_to_choose_among(nli, labels):
    with pytest.raises(AdvsupError, match="names of two or more labels"):
        choose_judge(f"zero-shot:{nli}", "data.csv", labels, "victim")


def test_zero_shot_takes_the_names_of_numbered_labels_from_the_label_map(nli):
    named = choose_judge(f"zero-shot:{nli}", "data.csv", SENTIMENTS, "victim")
    label_map = {"0": "positive", "1": "negative"}
    numbered = choose_judge(f"zero-shot:{nli}", "data.csv", ["0", "1"], "victim", label_map)
    assert [label_map[label] for label in numbered.label(TEXTS)] == named.label(TEXTS)


def test_a_copy_of_the_victim_cannot_judge_it(classifier, tmp_path):
    copy = shutil.copytree(classifier, tmp_path / "copy")
    victim = load_classifier(f"hf:{classifier}")
    with pytest.raises(AdvsupError, match="is the model under attack"):
        choose_judge(f"hf:{copy}", "data.csv", SENTIMENTS, victim.name)


def test_another_model_in_a_folder_of_the_same_name_can(save_tiny, classifier, tmp_path):
    (tmp_path / "other").mkdir()
    other = save_tiny(tmp_path / "other" / classifier.name, SENTIMENTS, seed=1)
    victim = load_classifier(f"hf:{classifier}")
    assert choose_judge(f"hf:{other}", "data.csv", SENTIMENTS, victim.name).name != victim.name


def forms(folder):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    pipeline = transformers.pipeline("text-classification", model, tokenizer=tokenizer)
    Path("mine.py").write_text(
        f"import transformers\nmodel = transformers.pipeline('sentiment-analysis', '{folder}')"
    )
    return model, [folder, pipeline, (model, tokenizer), [tokenizer, model], "mine.py:model"]


def test_every_form_of_a_model_gives_the_same_scores_and_keeps_its_mode(classifier):
    expected = load_classifier(f"hf:{classifier}").predict(TEXTS)
    model, given = forms(classifier)
    model.train()
    for form in given:
        loaded = load_classifier(form)
        assert loaded.name.startswith("hf:classifier@")
        assert loaded.predict(TEXTS) == expected
    assert all(layer.training for layer in model.modules())


def test_the_name_of_a_model_in_memory_follows_its_weights(classifier):
    model, (_, pipeline, *_) = forms(classifier)
    before = load_classifier(pipeline).name
    assert load_classifier(pipeline).name == before
    torch.nn.init.ones_(model.classifier.bias)
    assert load_classifier(pipeline).name != before


def test_a_pipeline_that_was_told_to_cut_long_texts_still_does(classifier):
    pipeline = transformers.pipeline(
        "text-classification", str(classifier), truncation=True, max_length=8
    )
    [prediction], [expected] = load_classifier(pipeline).predict([TOO_LONG]), pipeline([TOO_LONG])
    assert prediction.scores[expected["label"]] == pytest.approx(expected["score"], abs=1e-4)


def test_objects_that_cannot_classify_are_refused(classifier, nli):
    model, _ = forms(classifier)
    tokenizer = transformers.AutoTokenizer.from_pretrained(classifier)
    for given, message in [
        (model, r"\(model, tokenizer\)"),
        ((model.bert, tokenizer), "BertModel, not a sequence classifier"),
        (transformers.pipeline("zero-shot-classification", str(nli)), "Wrap it in a function"),
    ]:
        with pytest.raises(AdvsupError, match=message):
            load_classifier(given)


def drop_weights(file, part):
    kept = {name: weight for name, weight in load_file(file).items() if part not in name}
    save_file(kept, file, {"format": "pt"})


@pytest.mark.parametrize("part", ["classifier.weight", "pooler.dense.bias"])
def test_weights_that_would_be_random_are_named(classifier, part):
    drop_weights(classifier / "model.safetensors", part)
    with pytest.raises(AdvsupError, match=f"lacks the weights .*{part}, which would be"):
        Victim(load_classifier(classifier), SENTIMENTS).ask(TEXTS)


def test_a_model_with_several_labels_a_text_is_refused(classifier):
    config = json.loads((classifier / "config.json").read_text())
    config["problem_type"] = "multi_label_classification"
    (classifier / "config.json").write_text(json.dumps(config))
    for form in forms(classifier)[1]:
        with pytest.raises(AdvsupError, match="multi_label_classification.*--multi-label"):
            load_classifier(form)


@pytest.mark.parametrize(("family", "longest"), [("Roberta", 22), ("MPNet", 22), ("GPT2", 24)])
def test_a_tokenizer_with_no_limit_gets_the_models(save_family, tmp_path, family, longest):
    folder = save_family(tmp_path / "model", family)
    fits, too_long = "very " * (longest - 2), "very " * (longest - 1)
    model = load_classifier(folder)
    [whole] = model.predict([fits])
    with pytest.raises(ValueError, match=f"reads at most {longest}"):
        model.predict([too_long])
    cutting = transformers.pipeline("text-classification", str(folder), truncation=True)
    assert load_classifier(cutting).predict([TOO_LONG]) == [whole]


@pytest.fixture
def bare_base(save_tiny, tmp_path):
    return save_tiny(tmp_path / "base", kind=transformers.BertModel)


def test_an_adapter_brings_its_own_head_and_may_lack_a_tokenizer(bare_base, save_adapter, tmp_path):
    model = save_adapter(tmp_path / "adapter", bare_base, num_labels=3)
    inputs = transformers.AutoTokenizer.from_pretrained(bare_base)("good", return_tensors="pt")
    loaded = load_classifier(tmp_path / "adapter")
    [prediction] = loaded.predict(["good"])
    assert loaded.labels == ["0", "1", "2"]
    expected = model(**inputs).logits.softmax(-1)[0].tolist()
    assert list(prediction.scores.values()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore:.*adapter keys")
@pytest.mark.parametrize(
    ("file", "part"),
    [
        ("adapter/adapter_model.safetensors", "lora_B"),
        ("adapter/adapter_model.safetensors", "classifier"),
        ("base/model.safetensors", "pooler"),
    ],
)
def test_an_adapter_with_missing_weights_is_refused(bare_base, save_adapter, tmp_path, file, part):
    save_adapter(tmp_path / "adapter", bare_base)
    drop_weights(tmp_path / file, part)
    with pytest.raises(AdvsupError, match=part):
        load_classifier(tmp_path / "adapter").predict(TEXTS)


def test_an_adapters_name_follows_its_base_which_must_exist(classifier, save_adapter, tmp_path):
    save_adapter(adapter := tmp_path / "adapter", classifier)
    name = load_classifier(adapter).name
    drop_weights(classifier / "model.safetensors", "classifier")
    assert load_classifier(adapter).name != name
    shutil.rmtree(classifier)
    with pytest.raises(AdvsupError, match="needs its base model.*base_model_name_or_path"):
        load_classifier(adapter)


def test_an_adapter_that_cannot_be_merged_is_asked_but_not_retrained(classifier, tmp_path):
    settings = peft.PromptTuningConfig(task_type="SEQ_CLS", num_virtual_tokens=2)
    peft.get_peft_model(forms(classifier)[0], settings).save_pretrained(tmp_path / "adapter")
    model = load_classifier(tmp_path / "adapter")
    assert len(model.predict(TEXTS)) == len(TEXTS)
    with pytest.raises(AdvsupError, match="cannot be merged.*--data-only"):
        TransformersTrainer(model, None)
