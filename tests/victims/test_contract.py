"""Every adapter gives the user's own answers, whatever the batch and its order.

A maker returns what the user would give as the model, and how the user would score one text.
"""

import json
import random
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas
import pytest
import torch
import transformers
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from torch import nn

from advsup.victims import bilstm
from advsup.victims.loading import load_classifier

LABELS = ["negative", "positive"]
_words, _random = "good bad dull fine plot film the a very".split(), random.Random(0)
TEXTS = [" ".join(_random.choices(_words, k=1 + at % 9)) for at in range(40)]


def named(probabilities):
    return dict(zip(LABELS, map(float, probabilities), strict=True))


def counted(text):
    share = (text.count("good") + 0.7) / (text.count("good") + text.count("bad") + 1.5)
    return named([1 - share, share])


def function(request):
    return lambda texts: list(map(counted, texts)), counted


def scikit(request, kind):
    def inputs(texts):
        return pandas.DataFrame({"id": 0, "body": texts}) if kind == "frame" else texts

    words = TfidfVectorizer()
    reader = make_column_transformer((words, "body")) if kind == "frame" else words
    model = make_pipeline(reader, LinearSVC() if kind == "margins" else LogisticRegression())
    model.fit(inputs(TEXTS), [LABELS["good" in text] for text in TEXTS])

    def own(text):
        if kind == "margins":
            return named(torch.tensor([0, *model.decision_function([text])]).softmax(0))
        return named(model.predict_proba(inputs([text]))[0])

    return (model[0], model[1]) if kind == "pair" else model, own


def transformer(request, family, form="folder", **options):
    folder = request.getfixturevalue("tmp_path") / "model"
    request.getfixturevalue("save_family")(folder, family, **options)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    if form.startswith("peft"):
        model = request.getfixturevalue("save_adapter")(folder.with_name("adapter"), folder)
    pipeline = transformers.pipeline("text-classification", model, tokenizer=tokenizer, top_k=None)
    forms = {
        "folder": folder,
        "pipeline": pipeline,
        "pair": (model, tokenizer),
        "parallel": (nn.DataParallel(model).eval(), tokenizer),
        "peft folder": folder.with_name("adapter"),
        "peft pair": (model, tokenizer),
    }
    return forms[form], lambda text: {one["label"]: one["score"] for one in pipeline([text])[0]}


class Mean(nn.Module):
    """It cannot tell padding from words."""

    labels = LABELS

    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.vectors = nn.Embedding(30, 2)

    def forward(self, ids):
        return self.vectors(ids).mean(1)


class Masked(Mean):
    def forward(self, ids, attention_mask):
        return (self.vectors(ids) * attention_mask[..., None]).sum(1)


class Keywords(Masked):
    def forward(self, **inputs):
        return super().forward(inputs["input_ids"], inputs["attention_mask"])


class PassesOn(nn.Module):
    labels = LABELS

    def __init__(self):
        super().__init__()
        self.inner = Masked()

    def forward(self, *arguments, **options):
        return self.inner(*arguments, **options)


def module(request, make, own_padding=False):
    folder = request.getfixturevalue("save_tiny")(request.getfixturevalue("tmp_path") / "model")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    def ids(texts):
        return tokenizer(texts, padding=True, return_tensors="pt").input_ids

    def own(text):
        vectors = Mean().vectors(ids([text]))[0].detach()
        return named((vectors.mean(0) if make is Mean else vectors.sum(0)).softmax(0))

    return (make(), ids if own_padding else tokenizer), own


def service(request):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["texts"]
            self.send_response(200)
            self.end_headers()
            rows = [list(counted(text).values()) for text in texts]
            self.wfile.write(json.dumps({"labels": LABELS, "scores": rows}).encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    request.addfinalizer(server.server_close)
    request.addfinalizer(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}/", counted


def shipped(request):
    network = bilstm.BiLstmClassifier.load().model.cpu().eval()

    def own(text):
        return named(network(torch.tensor(bilstm.encode([text])))[0].detach().softmax(0))

    return "bilstm", own


MAKERS = {
    "function": function,
    **{
        f"scikit-learn {kind}": partial(scikit, kind=kind)
        for kind in ("probabilities", "margins", "pair", "frame")
    },
    **{
        f"BERT {form}": partial(transformer, family="Bert", form=form)
        for form in ("folder", "pipeline", "pair", "parallel", "peft folder", "peft pair")
    },
    "BERT padded on the left": partial(transformer, family="Bert", padding_side="left"),
    "RoBERTa": partial(transformer, family="Roberta"),
    "ConvBERT": partial(transformer, family="ConvBert", pad_token_id=0),
    "GPT-2 padded on the left": partial(transformer, family="GPT2", padding_side="left"),
    "GPT-2 pipeline": partial(transformer, family="GPT2", form="pipeline", padding_side="left"),
    "GPT-2 with no padding": partial(transformer, family="GPT2", pad_token_id=None),
    "GPT-2 with another padding": partial(transformer, family="GPT2", pad_token_id=4),
    "module with a mask": partial(module, make=Masked),
    "module with no mask": partial(module, make=Mean),
    "module with its own padding": partial(module, make=Mean, own_padding=True),
    "module that takes keywords": partial(module, make=Keywords),
    "module that passes its arguments on": partial(module, make=PassesOn),
    "DataParallel": partial(module, make=lambda: nn.DataParallel(Masked())),
    "service": service,
    "BiLSTM": shipped,
}


@pytest.mark.parametrize("kind", MAKERS)
def test_the_answers_are_the_users_own_in_any_batch(kind, request):
    model, own = MAKERS[kind](request)
    expected = {text: own(text) for text in TEXTS}
    assert len({round(scores["positive"], 3) for scores in expected.values()}) > 5
    classifier = load_classifier(model)
    batches = [TEXTS, TEXTS[::-1], TEXTS[7:9], TEXTS[:1], [TEXTS[0], TEXTS[8], TEXTS[0]], []]
    for batch in batches:
        for text, prediction in zip(batch, classifier.predict(batch), strict=True):
            assert prediction.scores == pytest.approx(expected[text], abs=1e-4)
            assert prediction.label == max(expected[text], key=expected[text].get)
