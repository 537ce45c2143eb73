import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_function_that_the_page_on_the_paper_names_exists():
    page = (ROOT / "docs" / "paper.md").read_text(encoding="utf-8")
    names = re.findall(r"`([a-z_]+)\.([\w.]+)`", page)
    assert len(names) > 20
    for module, name in names:
        assert callable(attrgetter(name)(import_module(f"advsup.sup.{module}")))
