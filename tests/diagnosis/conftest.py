"""A toy world: requests, a user's paraphraser, and models with a flaw that a test chooses."""

import pytest

import advsup

THINGS = "card fare ticket refund parcel seat".split()
ROWS = [
    (f"What is the {size} {thing} today?", "ask") for thing in THINGS for size in ("new", "old")
]
ROWS += [
    (f"Cancel my {size} {thing} today.", "stop") for thing in THINGS for size in ("new", "old")
]


def _reword(texts):
    return [
        [
            text.replace("today", "this morning"),
            text.replace("new", "latest").replace("old", "former").replace("today", "now"),
        ]
        for text in texts
    ]


@pytest.fixture
def rows():
    return list(ROWS)


@pytest.fixture
def flawed():
    """Gives a model that is right unless the text holds one of these phrases."""

    def make(*phrases):
        def predict(texts):
            wrong = [any(one in text for one in phrases) for text in texts]
            asks = [text.endswith("?") != it for text, it in zip(texts, wrong, strict=True)]
            return [{"ask": 0.8, "stop": 0.2} if it else {"ask": 0.45, "stop": 0.55} for it in asks]

        return predict

    return make


@pytest.fixture
def attack(rows):
    def run(model, dataset=rows, **options):
        own = {"paraphraser": _reword, "threshold": 0, "check": lambda pairs: [True] * len(pairs)}
        return advsup.attack(model, dataset, **own | options)

    return run
