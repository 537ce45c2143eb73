"""Importing TextAttack without its downloads."""

import importlib
import json
import os
from importlib.util import find_spec
from unittest.mock import patch

import pytest


@pytest.fixture(scope="session")
def offline_environment(tmp_path_factory):
    """The variables under which TextAttack finds its first-run set-up already done."""
    if not find_spec("textattack"):
        pytest.skip("needs the textattack extra")
    from huggingface_hub.constants import HF_HUB_CACHE

    folder = tmp_path_factory.mktemp("textattack")
    (folder / "post_install_check_3").touch()
    (folder / "corpora" / "stopwords").mkdir(parents=True)
    (folder / "corpora" / "stopwords" / "english").write_text("a\nthe\n")
    # TA_CACHE_DIR overwrites HF_HOME, which would hide the models that are already cached.
    return {"TA_CACHE_DIR": str(folder), "NLTK_DATA": str(folder), "HF_HUB_CACHE": HF_HUB_CACHE}


@pytest.fixture(scope="session")
def textattack(offline_environment):
    # It reads its cache folder once, and TextAttack's import would point it at an empty one.
    importlib.import_module("transformers.utils.hub")
    # patch.dict also undoes what the import itself writes to the environment.
    with patch.dict(os.environ, offline_environment):
        return importlib.import_module("textattack")


@pytest.fixture(scope="session")
def integration(textattack):
    return importlib.import_module("advsup.integrations.textattack")


@pytest.fixture
def from_table(integration, tmp_path):
    """A transformation that gives the listed paraphrases of each source."""

    def build(table):
        path = tmp_path / "paraphrases.jsonl"
        rows = [{"source": text, "paraphrase": one} for text in table for one in table[text]]
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return integration.SUPTransformation(threshold=0.0, paraphraser=f"file:{path}")

    return build
