"""HTTP services, on servers that listen on loopback."""

import base64
import json
import logging
import runpy
import sys
import threading
import time
import traceback
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import advsup
from advsup import AdvsupError
from advsup.victims.loading import load_classifier
from advsup.victims.querying import Fault, Victim
from advsup.victims.service import HttpClassifier

TEXTS, LABELS = ["good é", "bad", "good \ud83d"], ["positive", "negative", "positive"]
SECRET = "s3cret"


def label(text):
    return "positive" if "good" in text or "charming" in text else "negative"


def scores(text):
    return {name: 0.75 if name == label(text) else 0.25 for name in ("negative", "positive")}


def records(text):
    return [{"label": name, "score": score} for name, score in scores(text).items()]


def usual(request):
    return 200, list(map(label, request.body["texts"]))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        try:
            status, body, *headers = self.server.answer(self)
        except (KeyError, TypeError, AttributeError):
            status, body, headers = 500, "a request of another shape", []
        if status:
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(answer, handler=Handler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/predict"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.delenv("ADVSUP_HTTP_HEADER", raising=False)
    monkeypatch.setattr("httpx_retries.retry.time", SimpleNamespace(sleep=(seconds := []).append))
    return seconds


def labels_from(model):
    return [one.label for one in load_classifier(model).predict(TEXTS)]


@pytest.mark.parametrize(
    "answer",
    [
        lambda body: [label(text) for text in body["texts"]],
        lambda body: {"labels": [label(text) for text in body["texts"]], "model": "v2"},
        lambda body: [records(text) for text in body["inputs"]],
        lambda body: {"predictions": [scores(text) for text in body["instances"]]},
        lambda body: {"data": {"results": [{"label": label(text)} for text in body + []]}},
        lambda body: {"label": label(body["text"].lower()), "confidence": 0.9},
        lambda body: {
            "labels": list(scores(body["text"].lower())),
            "scores": list(scores(body["text"]).values()),
        },
        lambda body: {
            "labels": ["negative", "positive"],
            "scores": [list(scores(text).values()) for text in body["texts"]],
        },
        lambda body: {
            "classes": ["positive", "negative"],
            "data": {"probabilities": [list(scores(one).values())[::-1] for one in body["inputs"]]},
        },
        lambda body: {
            "labels": ["negative", "positive"],
            "scores": [list(scores(body["text"].lower()).values())],
        },
        lambda body: {"result": label(body["text"].lower())},
        # Takes a list as one input, and its two scores must not pass for two answers.
        lambda body: records(str(body["inputs"])),
    ],
)
def test_the_usual_shapes_need_no_settings(serve, answer):
    assert labels_from(serve(lambda request: (200, answer(request.body))).url) == LABELS


@pytest.mark.parametrize("names_classes", [True, False])
def test_two_labels_for_two_texts_are_told_from_the_names_of_two_classes(serve, names_classes):
    def answer(request):
        texts = request.body["texts"]
        names = ["negative", "positive"] if names_classes else list(map(label, texts))
        return 200, {"labels": names, "scores": [list(scores(text).values()) for text in texts]}

    model = load_classifier(serve(answer).url)
    for texts in (TEXTS[:2], TEXTS[1:]):
        assert [one.label for one in model.predict(texts)] == list(map(label, texts))


def test_see_other_is_followed_with_get(serve):
    class Jobs(Handler):
        def do_GET(self):
            assert "Content-Length" not in self.headers
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(usual(self.server.requests[-1])[1]).encode())

    assert labels_from(serve(lambda one: (303, "", ("Location", "/result")), Jobs).url) == LABELS


def test_another_field_and_the_names_of_the_classes_can_be_given(serve):
    server = serve(lambda one: (200, [list(scores(text).values()) for text in one.body["docs"]]))
    with pytest.raises(AdvsupError, match="no usual request worked.*http_service.py"):
        labels_from(server.url)
    model = HttpClassifier(server.url, field="docs", labels=["negative", "positive"])
    assert labels_from(model) == LABELS


def test_texts_go_in_batches_that_shrink_when_they_are_too_large(serve):
    server = serve(lambda one: (413, "") if len(one.body["texts"]) > 20 else usual(one))
    texts = [f"{TEXTS[at % 3]} {at}" for at in range(40)]
    assert [one.label for one in HttpClassifier(server.url).predict(texts)] == [*map(label, texts)]
    assert [len(one.body["texts"]) for one in server.requests] == [1, 2, 32, 16, 16, 8]


def test_retry_after_is_honoured_in_seconds_and_as_a_date(serve, waits):
    date = formatdate(time.time() + 100, usegmt=True)
    replies = [(429, "", ("Retry-After", "7")), (500, "", ("Retry-After", date)), (503, "")]
    assert labels_from(serve(lambda one: replies.pop(0) if replies else usual(one)).url) == LABELS
    assert waits == [7, pytest.approx(70, abs=30), 2]


@pytest.mark.parametrize("status", [None, 500, 502, 504])
@pytest.mark.parametrize("failing", [{1, 2}, {3}, {3, 4, 5}])
def test_a_passing_fault_costs_nothing(serve, status, failing):
    server = serve(lambda one: (status, "") if len(server.requests) in failing else usual(one))
    assert labels_from(server.url) == LABELS


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        ((503, ""), 5, "503.*after 5 tries"),
        ((429, "", ("Retry-After", "3600")), 1, "pause of 3600 s"),
        ((401, ""), 1, "401.*ADVSUP_HTTP_HEADER"),
        ((404, ""), 1, "404.*Check the URL"),
        ((307, "", ("Location", "/predict")), 4, "loop"),
    ],
)
def test_retries_are_bounded(serve, reply, requests, message):
    server = serve(lambda request: reply)
    with pytest.raises(AdvsupError, match=message):
        labels_from(server.url)
    assert len(server.requests) == requests


def test_a_service_that_never_answers_times_out(serve):
    done = threading.Event()
    server = serve(lambda request: done.wait(30) and (None, ""))
    with pytest.raises(AdvsupError, match="no answer in 0.1 s"):
        labels_from(HttpClassifier(server.url, timeout=0.1, retries=1))
    done.set()


def test_a_service_that_is_not_listening_stops_the_run(serve):
    server = serve(usual)
    server.shutdown()
    server.server_close()
    with pytest.raises(AdvsupError, match="cannot connect"):
        labels_from(server.url)


@pytest.mark.parametrize("reply", [(500, "no"), (200, []), (200, [{"positive": float("nan")}])])
def test_a_text_that_the_service_fails_on_is_one_error(serve, reply, waits):
    server = serve(lambda one: reply if "bad" in one.body["texts"] else usual(one))
    first, fault, last = Victim(load_classifier(server.url), LABELS[:2]).ask(TEXTS)
    assert (first, type(fault), last, waits) == ("positive", Fault, "positive", [])
    assert f"HTTP {reply[0]}" in fault.cause


def test_a_service_that_goes_down_stops_the_run_and_blames_no_text(serve):
    server = serve(lambda one: (500, "") if len(server.requests) > 3 else usual(one))
    victim = Victim(load_classifier(server.url), LABELS[:2])
    victim.ask(["good"])
    with pytest.raises(AdvsupError, match="500.*resumes"):
        victim.ask(TEXTS)


def test_a_redirect_is_followed_only_within_the_service(serve, monkeypatch):
    monkeypatch.setenv("ADVSUP_HTTP_HEADER", f"X-Key: {SECRET}")
    near = serve(lambda one: usual(one) if one.path == "/new" else (307, "", ("Location", "/new")))
    assert labels_from(near.url) == LABELS
    assert {one.headers["X-Key"] for one in near.requests} == {SECRET}

    other = serve(usual)
    far = serve(lambda one: (307, "", ("Location", f"{other.url}?key={SECRET}")))
    with pytest.raises(AdvsupError, match=f"redirects to http://127.0.0.1:{other.server_port}\\)"):
        labels_from(far.url)
    assert other.requests == []


@pytest.mark.parametrize("place", ["header", "login", "query"])
def test_a_secret_is_sent_and_never_stored_or_shown(
    serve, place, cases, monkeypatch, capsys, caplog
):
    def echoes(request):
        if any("kettle" in text for text in request.body["texts"]):
            return 500, [request.path, request.headers["Authorization"]]
        return usual(request)

    server, login = serve(echoes), base64.b64encode(f"me:{SECRET}".encode()).decode()
    url = server.url.replace("//", f"//me:{SECRET}@") if place == "login" else server.url
    url += f"?key={SECRET}" * (place == "query")
    if place == "header":
        monkeypatch.setenv("ADVSUP_HTTP_HEADER", f"Authorization: Bearer {SECRET}")
    Path("none.tsv").write_text("source\tparaphrase\nA.\tB.\n")
    caplog.set_level(logging.DEBUG)
    run = advsup.attack(url, cases / "reviews.csv", paraphraser="file:none.tsv")
    assert run.summary["counts"]["errors"] == 1
    assert run.summary["settings"]["model"].startswith(server.url)
    sent = server.requests[0].path + server.requests[0].headers.get("Authorization", "")
    assert SECRET in sent or login in sent

    server.answer = lambda request: (403, request.path)
    with pytest.raises(AdvsupError) as stop:
        labels_from(url)
    kept = [path.read_text() for path in run.folder.iterdir()]
    shown = [*capsys.readouterr(), caplog.text, *traceback.format_exception(stop.value)]
    assert not any(SECRET in text or login in text for text in kept + shown)


FAILS_WITH_ITS_ADDRESS = """
import httpx

def predict(texts):
    if any("kettle" in text for text in texts):
        request = httpx.Request("POST", "http://me:Pa55word@127.0.0.1/v1?key=T0pS3cretKey")
        httpx.Response(500, request=request).raise_for_status()
    return ["negative" if "dull" in text else "positive" for text in texts]
"""


@pytest.mark.parametrize("leak", ["function", "label", "data"])
def test_no_secret_reaches_the_terminal_or_any_file(serve, command, cases, monkeypatch, leak):
    def answer(request):
        key, texts = request.headers["X-Key"], request.body["texts"]
        return 200, [f"no credit on {key}" if "kettle" in text else label(text) for text in texts]

    server, data = serve(answer), cases / "reviews.csv"
    Path("mine.py").write_text(FAILS_WITH_ITS_ADDRESS)
    Path("none.tsv").write_text("source\tparaphrase\nA.\tB.\n")
    if leak == "label":
        monkeypatch.setenv("ADVSUP_HTTP_HEADER", "X-Key: T0pS3cretKey")
    if leak == "data":
        data = server.url.replace("//", "//me:Pa55word@") + ".csv?key=T0pS3cretKey"
        monkeypatch.setenv("ADVSUP_DEBUG", "1")
    model = server.url if leak == "label" else "mine.py:predict"
    options = "--paraphraser file:none.tsv --judge none --out run --junit gate.xml --fail-above 5"
    results = [command("attack", "--dataset", data, "--model", model, *options.split())]
    for kind in ("table", "markdown", "latex", "json", "html") if leak != "data" else ():
        results.append(command("report", "run", "--format", kind))
        assert results[-1].status == 0
    files = [path for path in [*Path("run").rglob("*"), Path("gate.xml")] if path.is_file()]
    kept = "".join([*(one.out + one.err for one in results), *map(Path.read_text, files)]).lower()
    assert "***" in kept
    assert "pa55word" not in kept
    assert "t0ps3cretkey" not in kept


def test_a_query_that_chooses_the_model_changes_its_name(serve):
    url = serve(usual).url
    names = [load_classifier(f"{url}?model={name}").name for name in "aab"]
    assert names[0] == names[1] != names[2]


@pytest.mark.parametrize(
    "url", ["http://me:{}/x@host/", "http://me:1/{}@host/", "htp://me:{}@host", "host/a?key={}"]
)
def test_a_malformed_url_is_not_quoted(url):
    with pytest.raises(AdvsupError, match="URL") as stop:
        load_classifier(url.format(SECRET))
    assert SECRET not in str(stop.value)


@pytest.mark.parametrize("header", [SECRET, f"X-Key: é{SECRET}"])
def test_a_malformed_header_is_not_quoted(serve, header, monkeypatch):
    monkeypatch.setenv("ADVSUP_HTTP_HEADER", header)
    with pytest.raises(AdvsupError, match="Name: value") as stop:
        load_classifier(serve(usual).url)
    assert SECRET not in str(stop.value)


def test_the_example_client_and_server_understand_each_other(serve):
    examples = Path(advsup.__file__).parent.parent / "classifiers"
    sys.path.append(str(examples))
    server = serve(None, runpy.run_path(str(examples / "http_service.py"))["Handler"])
    source = (examples / "http_service.py").read_text()
    Path("mine.py").write_text(source.replace("http://127.0.0.1:8000/predict", server.url))
    assert labels_from("mine.py:model") == LABELS
