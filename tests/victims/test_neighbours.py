"""Each model file gets its own, current neighbours."""

import importlib
import os
import pickle
import sys
from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.user_code.files import from_python_file
from advsup.victims.loading import load_classifier

PREDICT = "def predict(texts):\n    {}\n    return [impl.LABEL] * len(texts)\n"
EAGER = "import impl\n" + PREDICT.format("pass")
# The file with the label, and the other files.
LAYOUTS = {
    "module": ("impl.py", {"model.py": EAGER}),
    "lazy": ("impl.py", {"model.py": PREDICT.format("import impl")}),
    "by name": (
        "impl.py",
        {
            "model.py": "import importlib\n"
            + PREDICT.format("impl = importlib.import_module('impl')")
        },
    ),
    "package": ("impl/own.py", {"model.py": EAGER, "impl/__init__.py": "from .own import LABEL"}),
    "plain folder": ("parts/impl.py", {"model.py": PREDICT.format("from parts import impl")}),
    "lazy in a neighbour": (
        "impl.py",
        {"model.py": "from serving import predict", "serving.py": PREDICT.format("import impl")},
    ),
    "added path": (
        "src/impl.py",
        {
            "model.py": "import sys, pathlib\n"
            "sys.path.insert(0, str(pathlib.Path(__file__).parent / 'src'))\n"
            + PREDICT.format("import impl")
        },
    ),
}


def write(folder, files):
    for name, source in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(source)
        os.utime(Path(folder, name), (0, 0))


def load(folder, label, layout="module"):
    holder, files = LAYOUTS[layout]
    write(folder, files | {holder: f"LABEL = {label!r}"})
    return load_classifier(f"{folder}/model.py:predict")


def answers(*models):
    return [model.predict(["A text."])[0].label for model in models]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_live_models_keep_their_own_neighbours_and_an_edit_counts(layout, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    first, second = load("v1", "one", layout), load("v2", "two", layout)
    assert answers(first, second, first, second) == ["one", "two", "one", "two"]
    assert answers(load("v1", "six", layout), first, second) == ["six", "one", "two"]


def test_the_name_follows_the_neighbours():
    names = [load("v1", label).name for label in ("one", "one", "two")]
    assert names[0] == names[1] != names[2]


def test_a_missing_neighbour_is_not_borrowed():
    load("v1", "one")
    write("v2", {"model.py": EAGER})
    with pytest.raises(AdvsupError, match="No module named 'impl'"):
        load_classifier("v2/model.py:predict")


def test_the_programs_own_namesake_is_neither_used_nor_lost(monkeypatch):
    write("program", {"impl.py": "LABEL = 'program'"})
    monkeypatch.syspath_prepend("program")
    sys.modules.pop("impl", None)
    own = importlib.import_module("impl")
    assert answers(load("v1", "one", "lazy")) == ["one"]
    assert sys.modules.pop("impl") is own


def test_an_installed_library_is_loaded_once_even_from_inside_the_folder(monkeypatch):
    write("v1/.venv/site-packages", {"some_library.py": ""})
    monkeypatch.syspath_prepend(Path("v1/.venv/site-packages").absolute())
    write("v1", {"model.py": "import some_library", "some_library.py": "raise SystemExit"})
    first, second = (from_python_file(Path("v1/model.py"), "some_library")[0] for _ in range(2))
    assert first is second is sys.modules.pop("some_library")


def test_a_model_may_ask_another_files_model():
    load("v1", "one", "lazy")
    source = "from advsup.victims.loading import load_classifier\n"
    source += "inner = load_classifier('v1/model.py:predict')\n"
    source += "def predict(texts):\n    [first] = inner.predict(texts)\n    import impl\n"
    source += "    return [first.label + impl.LABEL]"
    write("v2", {"model.py": source, "impl.py": "LABEL = 'two'"})
    model = load_classifier("v2/model.py:predict")
    assert answers(model, model) == ["onetwo", "onetwo"]


def test_what_a_neighbour_defines_can_be_pickled():
    write("v1", {"model.py": "from impl import clean", "impl.py": "def clean(): pass"})
    clean, _ = from_python_file(Path("v1/model.py"), "clean")
    assert pickle.loads(pickle.dumps(clean)) is clean
