"""Runs the examples of the manual that ask for it, by words after a code fence's language.

    ```csv file=rows.csv    is written to that file
    ```sh test              is run a line at a time; each must exit with 0, or with `status=N`
    ```python test          is run, and then each `test_` function that it defines
    ```text output          each of its lines must be in what the last example printed

`test data` runs only where ADVSUP_DATA is set. A page's examples run in order, in one empty folder
that has `classifiers/` and `recipes/`, and share their Python variables.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from collections import namedtuple
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r"^ *```(\S*)(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)
Block = namedtuple("Block", "language marks body line")


def marked_blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(
            found[1],
            dict(word.partition("=")[::2] for word in found[2].split()),
            textwrap.dedent(found[3]),
            text.count("\n", 0, found.start()) + 1,
        )
        for found in FENCE.finditer(text)
        if found[2].strip()
    ]


def run_line(line, command):
    """A plain `advsup` command runs in this process, which has the models loaded already."""
    words = list(shlex.shlex(line, punctuation_chars=True))
    if words[0] == "advsup" and "$" not in line and not any(w[0] in "|&;<>*" for w in words):
        status, out, err = command(*shlex.split(line, comments=True)[1:])
        return status, out + err
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        line, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    return done.returncode, done.stdout + done.stderr


def run_shell(block, command, where):
    printed = ""
    for line in map(str.strip, block.body.replace("\\\n", " ").splitlines()):
        if line and not line.startswith("#"):
            status, output = run_line(line, command)
            assert status == int(block.marks.get("status", 0)), f"{where}: {line}\n{output}"
            printed += output
    return printed


def run_python(block, page, variables):
    exec(compile("\n" * block.line + block.body, str(page), "exec"), variables)
    for name in [name for name in variables if name.startswith("test_")]:
        variables.pop(name)()


@pytest.fixture
def run_page(command, capsys, monkeypatch):
    def run(page):
        monkeypatch.syspath_prepend(Path.cwd())
        for name in ("classifiers", "recipes"):
            shutil.copytree(ROOT / name, name)
        printed, variables = "", {"__name__": "__main__"}
        for block in marked_blocks(page):
            where, marks = f"{page.name}, line {block.line}", block.marks
            assert set(marks) <= {"file", "test", "status", "data", "output"}, where
            if "file" in marks:
                Path(marks["file"]).parent.mkdir(parents=True, exist_ok=True)
                Path(marks["file"]).write_text(block.body, encoding="utf-8")
            if "data" in marks and not os.environ.get("ADVSUP_DATA"):
                printed = None
            elif "test" in marks and block.language == "python":
                run_python(block, page, variables)
                printed = "".join(capsys.readouterr())
            elif "test" in marks:
                printed = run_shell(block, command, where)
            elif "output" in marks and printed is not None:
                for line in block.body.splitlines():
                    assert " ".join(line.split()) in " ".join(printed.split()), (
                        f"{where}\n{printed}"
                    )

    yield run
    for name, module in list(sys.modules.items()):  # two pages may each write a model.py
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(Path.cwd())):
            del sys.modules[name]


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if marked_blocks(page)
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(run_page, page):
    run_page(page)


@pytest.mark.parametrize(
    "text",
    [
        "```sh test\nadvsup atack\n```",
        "```sh test status=1\nadvsup --version\n```",
        "```sh test\necho one | cat\n```\n```text output\ntwo\n```",
        "```python test\ndef test_it():\n    assert 1 > 2\n```",
        "```sh tset\nadvsup --version\n```",
    ],
)
def test_a_wrong_example_is_caught(run_page, text):
    Path("page.md").write_text(text)
    with pytest.raises(AssertionError):
        run_page(Path("page.md"))
