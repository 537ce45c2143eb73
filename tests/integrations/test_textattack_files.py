"""The files that users copy, and the import in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from advsup.victims.loading import load_classifier

ROOT = Path(__file__).parents[2]
IMPORT = """
from advsup import AdvsupError
try:
    import advsup.integrations.textattack
except AdvsupError as error:
    print(error)
"""


def python(*arguments, environment=None):
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | (environment or {}),
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_bilstm_file_is_the_shipped_model_and_needs_no_textattack(monkeypatch):
    monkeypatch.setitem(sys.modules, "textattack", None)
    monkeypatch.setitem(sys.modules, "advsup.integrations.textattack", None)
    texts = ["A wonderful film.", "A dull, lifeless film."]
    from_file = load_classifier(f"{ROOT / 'classifiers' / 'sst_bilstm.py'}:predict").predict(texts)
    assert from_file == load_classifier("bilstm").predict(texts)
    assert [one.label for one in from_file] == ["positive", "negative"]


def test_a_missing_extra_gives_one_line():
    (line,) = python("-c", "import sys; sys.modules['textattack'] = None" + IMPORT).splitlines()
    assert "pip install '.[textattack]'" in line


def test_missing_stop_words_give_one_line(offline_environment):
    hide = "import nltk; nltk.data.path.clear()"
    (line,) = python("-c", hide + IMPORT, environment=offline_environment).splitlines()
    assert "nltk.downloader stopwords" in line
