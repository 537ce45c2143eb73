"""What the cache saves the experiments, and that it changes none of their results."""

import json
import shutil

import pytest

import advsup
from advsup.attacks.templates import training_templates
from advsup.data.loading import load_split
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.sup import SupParaphraser
from advsup.sup.model import SHIPPED
from advsup.syntax.cached_parser import CachedParser
from advsup.syntax.frequent import shipped_templates
from advsup.syntax.parsers import load_parser

TEXTS = [
    "We left early because the soup was cold.",
    "I think that we waited an hour despite our booking. The view is lovely, but it is dear!",
    "The café (near -LRB- the dock) closed after the storm 🙂",
    "Fine.",
]


@pytest.fixture
def work(monkeypatch):
    """The names of the models that were given anything to do."""
    done = set()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(self, items, *rest):
            done.update([name] if items else [])
            return original(self, items, *rest)

        monkeypatch.setattr(owner, name, watched)

    watch(type(load_parser()), "parse")
    watch(SupParaphraser, "rewrite")
    return done


def every_paraphrase():
    paraphrasers = load_paraphrasers("sup,rules,lexical")
    return [one.every_paraphrase(TEXTS, shipped_templates(20)) for one in paraphrasers]


def paraphrases():
    return advsup.paraphrase(TEXTS, paraphraser="sup,rules,lexical")


def templates():
    return training_templates(load_split(TEXTS), "builtin")


def trees():
    return CachedParser(load_parser()).parse([["(", "-LRB-", "a\\/b", "&amp;"], ["Go"]])


@pytest.mark.parametrize("job", [every_paraphrase, paraphrases, templates, trees])
def test_warm_cold_and_no_cache_agree_and_a_warm_one_runs_no_model(job, work, request):
    without = job()
    request.getfixturevalue("cache_folder")
    work.clear()
    assert (job(), "parse" in work) == (without, True)
    work.clear()
    assert (job(), work) == (without, set())


def test_a_second_model_reuses_the_paraphrases(cache_folder, work):
    first = advsup.attack(lambda texts: ["good"] * len(texts), TEXTS)
    assert work == {"parse", "rewrite"}
    work.clear()
    second = advsup.attack(lambda texts: ["bad"] * len(texts), TEXTS)
    assert work == set()
    old, new = (
        [(one.text, one.template) for outcome in run.examples for one in outcome.paraphrases]
        for run in (first, second)
    )
    assert old == new != []


@pytest.mark.parametrize("change", [{"top_k": 3}, {"insist": True}, {"paraphraser": "other"}])
def test_other_settings_reuse_only_the_parses(cache_folder, work, tmp_path, change):
    config = shutil.copytree(SHIPPED, tmp_path / "other") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"note": "edited"}))
    advsup.paraphrase(TEXTS[:1], top_k=2)
    work.clear()
    advsup.paraphrase(TEXTS[:1], **{"top_k": 2} | change)
    assert work == {"rewrite"}


def test_another_parser_reuses_nothing(cache_folder, work, monkeypatch):
    advsup.paraphrase(TEXTS[:1])
    work.clear()
    monkeypatch.setattr(load_parser(), "name", "builtin@retrained")
    advsup.paraphrase(TEXTS[:1])
    assert work == {"parse", "rewrite"}
