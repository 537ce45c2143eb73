import pytest
from hypothesis import given
from hypothesis import strategies as st

from advsup import AdvsupError
from advsup.victims.function import FunctionClassifier
from advsup.victims.querying import Fault, Victim

SENTIMENTS = ["negative", "positive"]
TEXTS = ["The tent was a positive surprise.", "Great coffee", "My stove broke", "Slow", "We left"]


def settled(on_sources, labels, on_other=None, declared=None):
    replies = {f"source {at}": reply for at, reply in enumerate(on_sources)}
    model = FunctionClassifier(lambda texts: [replies.get(one, on_other) for one in texts])
    model.labels = declared
    victim = Victim(model, labels)
    victim.settle(list(replies))
    return victim


def read(reply, on_sources=SENTIMENTS, labels=SENTIMENTS, declared=None):
    return settled(on_sources, labels, reply, declared).ask(["a paraphrase"])[0]


NO_LABELS = [
    "error",
    "Unknown",
    "FAILED",
    "I cannot help with that",
    "Rate limit exceeded",
    "not positive",
    "It isn't negative.",
    "positive or negative",
    "Positive, though the ending is negative.",
    "Is it positive?",
    {"error": 429},
    {"error": 1, "retry_after": 30},
]


@pytest.mark.parametrize("labels", [SENTIMENTS, []])
@pytest.mark.parametrize("reply", [*NO_LABELS, "neutral", "try later", 2, {"busy": 0.9, "idle": 0}])
def test_an_answer_outside_the_known_labels_is_an_error_that_quotes_it(reply, labels):
    quote = next(iter(reply)) if isinstance(reply, dict) else str(reply)
    assert quote in read(reply, labels=labels).cause


@pytest.mark.parametrize("labels", [SENTIMENTS, []])
@pytest.mark.parametrize("reply", NO_LABELS)
def test_an_excuse_does_not_become_a_label_by_being_given_for_a_source(reply, labels):
    assert isinstance(read(reply, [*SENTIMENTS, reply], labels), Fault)


@pytest.mark.parametrize("labels", [SENTIMENTS, []])
@pytest.mark.parametrize("on_sources", [SENTIMENTS, ["Label: negative", "The tone is positive."]])
@pytest.mark.parametrize(
    "reply",
    [
        "Positive.",
        "The sentiment is positive",
        "**Positive**",
        "Sure! This seems positive to me.",
        'I think it is a "positive" review!',
    ],
)
def test_a_label_is_found_in_a_plain_sentence(reply, on_sources, labels):
    assert read(reply, on_sources, labels) == "positive"


@pytest.mark.parametrize("reply", ["Card arrival", "The intent is card-arrival."])
def test_a_label_is_found_whatever_joins_its_words(reply):
    labels = ["card_arrival", "top_up"]
    assert read(reply, ["Card arrival", "Top-up"], labels) == "card_arrival"


@pytest.mark.parametrize("reply", [[0.0, 0.0, 0.0], [0.9, 0.1], [0.1, 0.1, 0.1, 0.7]])
def test_a_row_of_zeros_or_of_another_width_is_an_error(reply):
    rows, labels = [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]], ["0", "1", "2"]
    assert isinstance(read(reply, rows, labels), Fault)
    assert read([0.0, 0.0, 1.0], rows, labels) == "2"


@pytest.mark.parametrize("code", [-1, 429])
def test_a_fault_code_does_not_become_a_class_by_being_given_for_a_source(code):
    assert isinstance(read(code, [0, 1, code], ["0", "1"]), Fault)


@pytest.mark.parametrize(
    "reply", ["Content blocked by policy", "Please retry later", "None", "neg"]
)
def test_an_answer_unlike_the_labels_of_the_data_is_no_further_class(reply):
    assert reply in read(reply, [*SENTIMENTS, reply]).cause


def test_a_number_in_a_message_is_no_label():
    assert isinstance(read("Retry in 1 second", [0, 1], ["0", "1"]), Fault)
    assert read("The class is 1.", [0, 1], ["0", "1"]) == "1"


@pytest.mark.parametrize(
    ("reply", "on_sources", "labels", "declared", "expected"),
    [
        ("neutral", SENTIMENTS, SENTIMENTS, [*SENTIMENTS, "neutral"], "neutral"),
        ("unknown", SENTIMENTS, SENTIMENTS, [*SENTIMENTS, "unknown"], "unknown"),
        ("neutral", [*SENTIMENTS, "neutral"], SENTIMENTS, None, "neutral"),
        ({"neutral": 0.6, "positive": 0.3}, SENTIMENTS, SENTIMENTS, None, "neutral"),
        ("error", ["info"], ["error", "info"], None, "error"),
        ("negative", ["positive"], ["positive"], None, "negative"),
        ("negative", ["positive"], [], None, "negative"),
        (0, [1], ["positive"], None, "negative"),
        (0, [1], ["1"], None, "0"),
        (False, [True], [], None, "false"),
        ("not spam", ["spam", "not spam"], [], None, "not spam"),
        ("not spam", ["spam", "not spam"], ["spam"], None, "not spam"),
        ("walking", ["bedding"], ["bedding", "walking"], None, "walking"),
    ],
)
def test_a_class_that_the_model_rightly_has_is_a_label(
    reply, on_sources, labels, declared, expected
):
    assert read(reply, on_sources, labels, declared) == expected


ECHOES = [lambda text: text, lambda text: text[:12], str.upper, lambda text: f"You said {text}"]


@pytest.mark.parametrize("labels", [SENTIMENTS, []])
@pytest.mark.parametrize("echo", [*ECHOES, lambda text: text.split()[0]])
def test_a_model_that_only_echoes_has_no_labels(echo, labels):
    with pytest.raises(AdvsupError, match="failed on every text.*not a label"):
        Victim(FunctionClassifier(lambda texts: map(echo, texts)), labels).settle(TEXTS)


@pytest.mark.parametrize("labels", [SENTIMENTS, []])
@pytest.mark.parametrize("echo", ECHOES)
def test_an_echo_among_labels_is_an_error(echo, labels):
    model = FunctionClassifier(lambda texts: [echo(a) if a in TEXTS else "negative" for a in texts])
    label, *echoes = Victim(model, labels).ask(["A dull film.", *TEXTS])
    assert label == "negative"
    assert all(isinstance(one, Fault) for one in echoes)


def test_a_keyword_may_be_a_label():
    model = FunctionClassifier(lambda texts: [text.split()[1] for text in texts])
    texts = [f"{start} {word}" for word in ("refund", "parcel", "bill") for start in ("My", "Our")]
    assert set(Victim(model, []).ask(texts)) == {"refund", "parcel", "bill"}


@given(st.text(max_size=60))
def test_any_text_is_a_known_label_or_an_error(reply):
    answer = read(reply)
    assert isinstance(answer, Fault) or answer in SENTIMENTS


@pytest.mark.parametrize("padding", range(0, 320, 7))
def test_no_part_of_a_secret_is_quoted(padding, monkeypatch):
    monkeypatch.setenv("ADVSUP_HTTP_HEADER", "X-Key: Zq81SecretValue")
    reply = "." * padding + "Zq81SecretValue"

    def raising(texts):
        if reply in texts:
            raise OSError(reply)
        return ["positive"] * len(texts)

    faults = [
        read(reply, [*SENTIMENTS, reply], []),
        read({"error": reply}),
        Victim(FunctionClassifier(raising), SENTIMENTS).ask(["a", reply])[1],
    ]
    assert not any("zq8" in fault.cause.lower() for fault in faults)


@pytest.mark.parametrize(
    ("scores", "is_warned"),
    [
        ({"billing": 0.9, "delivery": 0.9, "damage": 0.1}, True),
        ([1, 0, 1], True),
        ({"billing": 0.5, "delivery": 0.5, "damage": 0.0}, False),
        ({"billing": 2.5, "delivery": 0.9, "damage": -1.0}, False),
    ],
)
def test_several_high_scores_are_pointed_out(scores, is_warned):
    warnings = settled([scores], []).warnings([], {})
    assert any("--multi-label" in warning for warning in warnings) == is_warned


@pytest.mark.parametrize(
    ("label", "rows", "is_declared", "is_warned"),
    [
        ("neutral", 50, False, True),
        ("negtive", 1, False, True),
        ("neutral", 2, False, False),
        ("neutral", 50, True, False),
    ],
)
def test_a_label_that_is_never_given_is_pointed_out_only_on_evidence(
    label, rows, is_declared, is_warned
):
    labels = [*SENTIMENTS, label]
    victim = settled(SENTIMENTS, labels, declared=labels if is_declared else None)
    warnings = victim.warnings(SENTIMENTS, dict.fromkeys(labels, rows))
    assert [f"never answers {label!r}" in one for one in warnings] == [True] * is_warned


def test_a_warning_quotes_no_free_answer():
    victim = settled([*SENTIMENTS, "jane doe"], SENTIMENTS)
    (warning,) = victim.warnings([*SENTIMENTS, "jane doe"], dict.fromkeys(SENTIMENTS, 5))
    assert "no label of the data" in warning
    assert "jane" not in warning
