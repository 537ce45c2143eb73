import json
import math
import os
import re
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

import advsup
from advsup import AdvsupError
from advsup.chat import client
from advsup.chat.choices import label_scores
from advsup.chat.client import Reply

ROWS = [
    (f"Room {at} was {it}.", label)
    for at in range(6)
    for it, label in (("good", "up"), ("bad", "down"))
]


def reword(texts):
    return [[text.replace("good", "fine").replace("bad", "poor")] for text in texts]


def said(request):
    return request["messages"][-1]["content"]


def by_word(request):
    return json.dumps({"label": "up" if "good" in said(request) else "down"})


def attack(server, dataset=ROWS, **options):
    own = {"paraphraser": reword, "threshold": 0, "check": "none", "prompt": "prompt.txt"}
    return advsup.attack(server.model, dataset, **own | options)


def test_a_prompt_is_attacked_and_the_cost_is_told_before_and_after(serve_chat, capsys):
    server = serve_chat(by_word)
    run = attack(server, budget=3)
    assert run.summary["causes"][0]["cause"] == '"good" -> "fine"'
    first = server.requests[0]
    assert (first["model"], first["temperature"]) == ("tiny:1b", 0)
    assert first["response_format"]["json_schema"]["schema"]["properties"]["label"]["enum"] == [
        "down",
        "up",
    ]
    count, err = len(server.requests), capsys.readouterr().err
    assert run.summary["tokens"] == {
        "requests": count,
        "prompt_tokens": 7 * count,
        "completion_tokens": 2 * count,
    }
    assert (
        count <= int(re.search(r"At most (\d+) queries", err)[1]) and f"{7 * count} in and" in err
    )


def test_a_text_is_never_read_as_a_template(serve_chat):
    server, text = serve_chat(by_word), r"good {labels} {text} {0} \1 $x %s"
    attack(server, [(text, "up"), *ROWS])
    assert f"Sort this {{thing}}: {text}" in map(said, server.requests)


@pytest.mark.parametrize(
    "answer",
    [
        "I cannot help with that.",
        "",
        '{"label": "sideways"}',
        {"message": {"content": None, "refusal": "No."}},
        {"message": {"content": "down"}, "finish_reason": "length"},
        {"message": {"content": "down"}, "finish_reason": "content_filter"},
        {},
        (400, {}, "too long"),
    ],
)
def test_what_is_no_label_is_an_error_and_no_flip(serve_chat, answer):
    run = attack(serve_chat(lambda it: answer if "0 was fine" in said(it) else by_word(it)))
    assert [one.status for one in run.examples[:3]] == ["error", "survived", "failed"]


def test_a_server_without_schemas_or_scores_is_asked_without(serve_chat):
    def plain(request):
        if "response_format" in request or "logprobs" in request:
            return 400, {}, "unknown field"
        return "<think>up or down</think> **Up**." if "good" in said(request) else "down"

    server = serve_chat(plain)
    assert attack(server).metrics["verified_failure"]["count"] == 6
    assert sum("logprobs" in one for one in server.requests) < 5


def test_a_rate_limit_is_waited_out_and_requests_overlap(serve_chat):
    seen, both = Counter(), threading.Barrier(2, timeout=30)

    def busy(request):
        seen[said(request)] += 1
        if seen[said(request)] == 1 and "fine" in said(request):
            return 429, {"Retry-After": "0.01"}, "slow down"
        if seen[said(request)] == 1 and re.search("[01] was poor", said(request)):
            both.wait()
        return by_word(request)

    run = attack(serve_chat(busy))
    assert (run.summary["counts"]["errors"], run.metrics["verified_failure"]["count"]) == (0, 6)


def test_a_time_out_costs_only_its_row(serve_chat, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 2)
    monkeypatch.setattr(client, "RETRIES", 0)
    run = attack(serve_chat(lambda it: time.sleep(3 * ("0 was fine" in said(it))) or by_word(it)))
    assert "no reply came" in run.examples[0].reason and run.summary["counts"]["errors"] == 1


def test_the_key_is_sent_and_never_shown_or_stored(serve_chat, monkeypatch):
    server = serve_chat(
        lambda it: (400, {}, "bad sk-abc123xyz") if "0 was fine" in said(it) else by_word(it)
    )
    monkeypatch.setenv("OPENAI_API_KEY", "sk-abc123xyz")
    run = attack(server)
    assert server.requests[0]["key"] == "Bearer sk-abc123xyz"
    assert not any("abc123" in path.read_text() for path in run.folder.iterdir())
    with pytest.raises(AdvsupError, match="OPENAI_API_KEY") as caught:
        attack(serve_chat(lambda _: (401, {}, "no such key sk-abc123xyz")))
    assert "abc123" not in str(caught.value)


def test_texts_go_only_where_the_user_said(serve_chat, monkeypatch):
    elsewhere = serve_chat(by_word)
    with pytest.raises(AdvsupError, match="cannot be used"):
        attack(serve_chat(lambda _: (307, {"Location": f"{elsewhere.url}/chat/completions"}, "")))
    with pytest.raises(AdvsupError, match="There is no default"):
        advsup.attack("chat:tiny", ROWS, prompt="prompt.txt")
    assert elsewhere.requests == []
    monkeypatch.setenv("OPENAI_BASE_URL", elsewhere.url)
    advsup.attack("chat:tiny", ROWS, prompt="prompt.txt", paraphraser=reword)
    assert elsewhere.requests


def test_a_stopped_run_does_not_ask_about_its_saved_paraphrases_again(serve_chat):
    server = serve_chat(lambda it: (403, {}, "quota") if "5 was poor" in said(it) else by_word(it))
    with pytest.raises(AdvsupError, match="resumes"):
        attack(server, out="run")
    server.answer, server.requests = by_word, []
    assert attack(server, out="run").metrics["verified_failure"]["count"] == 6
    assert not any(re.search("[0-3] was poor", said(one)) for one in server.requests)


@pytest.mark.parametrize(
    ("prompt", "message"), [(None, "needs --prompt"), ("No slot.", "has no {text}")]
)
def test_a_prompt_needs_its_slot(serve_chat, prompt, message):
    Path("prompt.txt").write_text(prompt or "")
    with pytest.raises(AdvsupError, match=message):
        attack(serve_chat(by_word), prompt=prompt and "prompt.txt")


def test_a_prompt_is_the_same_however_it_was_saved(serve_chat):
    server, names = serve_chat(by_word), set()
    for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
        Path("prompt.txt").write_text("Sort the café’s:\n\n{text}\n", encoding, newline=newline)
        names.add(attack(server).summary["settings"]["model"])
    assert len(names) == 1 and said(server.requests[-1]).startswith("Sort the café’s:\n\nRoom")


def test_pairs_and_sets_reach_the_prompt(serve_chat):
    Path("prompt.txt").write_text("{labels}? {context} / {text}")
    server = serve_chat(lambda it: json.dumps({"labels": ["a", "b"] if "good" in said(it) else []}))
    rows = [{"text": "It was good.", "topic": "The room", "labels": ["b", "a"]}]
    run = attack(server, rows, context_column="topic", multi_label=True)
    assert said(server.requests[0]) == "a, b? The room / It was good."
    assert run.examples[0].flips[0].lost == ["a", "b"]


def test_scores_follow_the_labels_tokens():
    def token(chosen, **others):
        return chosen[0], {text: math.log(p) for text, p in [chosen, *others.items()]}

    tokens = [
        token(('```json\n{"label":', 1)),
        token((' "', 1)),
        token(("card", 0.4), top=0.1, the=0.5),
        token(("_lost", 0.75), _late=0.25),
        token(('"}', 1)),
    ]
    scores = label_scores(
        Reply("", tokens), ["card_late", "card_lost", "top_up", "fee"], "card_lost"
    )
    assert scores == pytest.approx({"card_late": 0.2, "card_lost": 0.6, "top_up": 0.2, "fee": 0})
    assert label_scores(Reply("", []), ["a", "b"], "a") is None


def test_a_chat_paraphraser_and_check_are_cached_and_get_texts_as_data(serve_chat, cache_folder):
    def answer(request):
        given = json.loads(said(request))
        if "text" not in given:
            return "Yes." if "fine" in given["candidate"] else '{"label": "no"}'
        if "5 was bad" in given["text"]:
            return "Sure! Here you are"
        return json.dumps(
            {"paraphrases": [given["text"].replace("good", it) for it in ("fine", "odd")]}
        )

    server = serve_chat(answer)
    options = {"paraphraser": server.model, "check": server.model, "threshold": 0}
    runs = []
    for _ in range(2):
        server.requests = []
        runs.append(
            advsup.attack(lambda x: ["up" if "good" in t else "down" for t in x], ROWS, **options)
        )
    assert [one.verified for one in runs[0].examples[0].flips] == [True, False]
    assert "not a JSON list" in runs[0].examples[11].reason
    assert runs[0].examples == runs[1].examples and server.requests == []


@pytest.mark.skipif("ADVSUP_TEST_CHAT" not in os.environ, reason="needs a local chat server")
def test_a_real_server_keeps_to_the_labels_and_gives_scores():
    model, prompt = (
        os.environ["ADVSUP_TEST_CHAT"],
        Path(advsup.__file__).parents[1] / "classifiers/prompt.txt",
    )
    run = advsup.attack(model, "demo", prompt=prompt, limit=4, paraphraser="rules", judge="none")
    assert run.summary["counts"]["errors"] == 0
    assert all(0 < one.confidence <= 1 for one in run.examples)
    assert run.summary["tokens"]["prompt_tokens"] > 100


def test_a_new_prompt_cannot_stand_in_for_the_baselines(serve_chat):
    server = serve_chat(lambda it: "up" if re.search("good|Sort.*fine", said(it)) else "down")
    options = {"baseline": attack(server), "prompt": "new.txt"}
    Path("new.txt").write_text("Label: {text}")
    with pytest.raises(AdvsupError, match="--baseline-prompt"):
        attack(server, baseline_model=server.model, **options)
    run = attack(server, baseline_prompt="prompt.txt", **options)
    assert len(run.summary["baseline"]["new"]) == 6 and not run.summary["baseline"]["why_not_asked"]


@pytest.mark.parametrize("budget", [None, 3])
def test_the_rows_are_written_for_a_chat_model(serve_chat, budget):
    options = {"paraphraser": reword, "threshold": 0, "check": "none", "prompt": "prompt.txt"}
    run = advsup.augment(serve_chat(by_word).model, ROWS, data_only=True, budget=budget, **options)
    assert run.summary["counts"]["augmented_rows"] == 12
