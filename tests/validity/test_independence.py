import ast
from pathlib import Path

import advsup.validity


def test_a_check_imports_no_paraphraser():
    imported = set()
    for path in Path(advsup.validity.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported |= {f"{node.module}.{alias.name}" for alias in node.names}
    packages = {name.split(".")[1] for name in imported if name.startswith("advsup.")}
    assert "text" in packages
    assert packages.isdisjoint({"paraphrase", "sup", "syntax", "english"})
