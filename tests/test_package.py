import ast
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import advsup

ROOT = Path(advsup.__file__).parent
# A package imports only from those before it. The shared bases may use `text`, which is first.
ORDER = """version credentials errors text progress access files isolation memory switches
cache_file cache hub neural address chat
data user_code english syntax sup victims paraphrase validity runs attacks diagnosis checking
training retraining evaluation rating reporting integrations api cli""".split()
HEAVY = {"torch", "transformers", "datasets", "scipy", "sklearn", "numpy", "textattack", "stanza"}
HEAVY |= {"ray", "openai"}


def imports():
    """(file, its package, a module that it imports), for imports inside functions too."""
    for path in sorted(ROOT.rglob("*.py")):
        relative = path.relative_to(ROOT)
        package = relative.parts[0].removesuffix(".py")
        if package in {"__init__", "__main__"}:
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((relative, package, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                parent = ".".join(("advsup", *relative.parts[:-1]))
                module = resolve_name("." * node.level + (node.module or ""), parent)
                yield from ((relative, package, f"{module}.{alias.name}") for alias in node.names)


def test_imports_go_one_way():
    upward = [
        f"{file} imports {module}"
        for file, package, module in imports()
        if module.startswith("advsup.")
        and module.split(".")[1] not in ORDER[: ORDER.index(package) + 1]
        and file != Path("integrations/pytest.py")  # like the command, it is a caller of the API
        and module != "advsup.reporting.page.for_notebook"  # a notebook asks the run itself
    ]
    assert upward == []


def test_only_integrations_import_other_frameworks():
    frameworks = {"textattack", "ray", "pytest"}
    importers = {package for _, package, module in imports() if module.split(".")[0] in frameworks}
    assert importers <= {"integrations"}


def test_importing_and_asking_for_help_load_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "advsup", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "advsup" in loaded
    assert loaded & HEAVY == set()
    assert "attack" in done.stdout
    assert list(Path().iterdir()) == []


def test_every_public_name_exists_and_is_documented():
    names = set(advsup.__all__) - {"__version__"}
    assert names >= {"AdvsupError", "attack", "paraphrase"}
    assert all(callable(one := getattr(advsup, name)) and one.__doc__ for name in names)


@pytest.mark.parametrize("folder", ["advsup", "recipes", "classifiers"])
def test_every_import_of_our_own_names_a_file(folder):
    """mypy passes over a module that it cannot find, and many imports wait inside functions."""
    for script in (ROOT.parent / folder).rglob("*.py"):
        for name in re.findall(r"^ *(?:from|import) (advsup[\w.]*)", script.read_text(), re.M):
            path = ROOT.parent.joinpath(*name.split("."))
            assert (path / "__init__.py").exists() or path.with_suffix(".py").exists(), script
