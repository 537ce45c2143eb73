"""Examples that are listed under their intents, as in Rasa's YAML and its older Markdown."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from advsup.data import limits
from advsup.data.content import REMEDY
from advsup.data.grid import Table, is_nested
from advsup.data.layouts.flat import fields, items, objects, some_cells, text_table
from advsup.errors import AdvsupError

_OPENING = re.compile(r"""---|%YAML|["']?(version|nlu|stories|rules|responses|intents)["']?\s*:""")
_NLU = re.compile(r"""["']?nlu["']?\s*:\s*(#|\[|$)""")
# [text](entity), [text](entity:value), [text]{"entity": ...} and [text][{...}, {...}].
_ENTITY = re.compile(r"\[([^][]+)\](?:\([^()]+\)|\{[^{}]+\}|\[\s*\{[^][]+\}\s*\])")
_HEADING = re.compile(r"^## *(intent|synonym|regex|lookup): *(.*)", re.MULTILINE)


def read_yaml(path: Path, lines: Sequence[str]) -> Table | None:
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "#"), "")
    is_yaml = path.suffix.lower() in (".yml", ".yaml") and re.match(r"---|(- )?\w+:", first)
    if not (is_yaml or _OPENING.match(first)) or not any(map(_NLU.match, lines)):
        if is_yaml:
            raise AdvsupError(f"{path} is YAML, but has no `nlu` key as Rasa's data has. {REMEDY}")
        return None
    document = _parsed(path, limits.whole_text(path, lines))
    return _from_entries(path, objects(fields(document).get("nlu")))


def read_markdown(path: Path, lines: Sequence[str]) -> Table | None:
    """Read the lists of examples under headings such as `## intent:greet`."""
    first = next((line for line in lines if line.strip() and not line.startswith("<!--")), "")
    if not _HEADING.match(first):
        return None
    parts = _HEADING.split(re.sub(r"<!--[^<>]*-->", "", limits.whole_text(path, lines)))
    entries = [
        {kind: name.strip(), "examples": re.sub(r"(?m)^[ \t]*[*+]", "-", examples)}
        for kind, name, examples in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
    ]
    return _from_entries(path, entries)


def read_patterns(table: Table) -> Table | None:
    """Read a chatbot's intents.json, in which each `tag` has a list of `patterns`."""
    if "tag" not in table.names or not any(map(is_nested, some_cells(table, "patterns"))):
        return None
    rows = ((text, one["tag"]) for one in table.records() for text in items(one["patterns"]))
    return text_table(table.path, rows, table.omissions, "tag")


def _from_entries(path: Path, entries: Sequence[dict[str, Any]]) -> Table:
    intents = [entry for entry in entries if isinstance(entry.get("intent"), str)]
    rows = (
        (_ENTITY.sub(r"\1", text), entry["intent"])
        for entry in intents
        for text in _examples(entry.get("examples"))
    )
    others = len(entries) - len(intents)
    omission = f"{others:,} entries are synonyms, regular expressions or lookups, and not examples."
    return text_table(path, rows, [omission] if others else [], "intent")


def _parsed(path: Path, text: str) -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        # Otherwise the intents `yes` and `no` would be True and False.
        yaml_implicit_resolvers: dict[str, Any] = {}

    try:
        # An alias can repeat a block any number of times, and Rasa's own files have none.
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, Loader)):
            raise AdvsupError(f"{path} has a YAML alias. Write out what it stands for.")
        return yaml.load(text, Loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        cause = getattr(error, "problem", None) or getattr(error, "reason", "too deep")
        raise AdvsupError(f"{where} is not valid YAML ({cause}). Correct it.") from error


def _examples(examples: Any) -> list[str]:
    """A block with a dash before each line, or a list in which each may have metadata."""
    if isinstance(examples, str):
        texts = [line.strip().removeprefix("-") for line in examples.split("\n")]
    else:
        texts = [one.get("text", "") if isinstance(one, dict) else one for one in items(examples)]
    return [text for one in texts if (text := str(one).strip())]
