"""Folders of text files: a folder for each class, or texts and labels side by side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from advsup.data.content import open_content
from advsup.data.delimited import read_delimited
from advsup.data.first_row import with_header
from advsup.data.folders import contents, is_data_file, split_in, split_name
from advsup.data.grid import ReadOptions, Splits, Table
from advsup.data.layouts.flat import flat_table, text_table
from advsup.data.lines import read_lines
from advsup.errors import AdvsupError

_NO_CLASS = {"unsup", "unlabeled", "unlabelled"}
_TEXTS = re.compile(r"(?<![a-z])(texts?|sentences?|inputs?|seq\.in|data|x)(?![a-z])")
_LABELS = re.compile(r"(?<![a-z])(labels?|targets?|y)(?![a-z])")
# The two halves of a table, such as X_test.csv and y_test.csv.
_ROLE = "(x|y|texts?|labels?)"
_HALF_OF_TABLE = re.compile(rf"({_ROLE}[-_.][a-z]+|[a-z]+[-_.]{_ROLE})\.[ct]sv$", re.IGNORECASE)


def read_class_folders(folder: Path, options: ReadOptions) -> Splits | None:
    """A file for each text, in a folder named after its class, perhaps under train and test."""
    if _has_tables(folder):
        return None
    places: dict[str, Path] = {}
    for path in contents(folder):
        if (name := split_in(path.name)) and _class_folders(path):
            places[path.name if name in places else name] = path
    classes = {split_name(path.name) for path in _class_folders(folder)}
    if not places and classes and not classes & {"train", "test", "data"}:
        places = {"": folder}
    return {name: partial(_from_classes, path, options) for name, path in places.items()}


def _class_folders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    inner = (path for path in contents(folder) if path.is_dir() and "=" not in path.name)
    found = [path for path in inner if any(map(_is_document, contents(path)))]
    return found if len(found) > 1 else []


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in ("", ".txt", ".text", ".md") and path.is_file()


def _from_classes(folder: Path, options: ReadOptions) -> Table:
    classes = [path for path in _class_folders(folder) if path.name.lower() not in _NO_CLASS]
    documents = {path: list(filter(_is_document, contents(path))) for path in classes}
    # One text for a whole class is no data set, so a class's only file has a text on each line.
    is_by_line = all(len(paths) == 1 for paths in documents.values())

    def rows() -> Iterator[tuple[str, str]]:
        for label, paths in documents.items():
            for path in sorted(paths, key=_by_number):
                lines = _lines(path, options)
                texts = filter(str.strip, lines) if is_by_line else ["".join(lines)]
                yield from ((text.rstrip("\r\n"), label.name) for text in texts)

    found = sum(len(contents(path)) if path.is_dir() else 1 for path in contents(folder))
    others = found - sum(map(len, documents.values()))
    omission = f"{others:,} files are left out, as they are not text files in a class's folder."
    return text_table(folder, rows(), [omission] if others else [])


def _by_number(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)


def read_side_by_side(folder: Path, options: ReadOptions) -> Splits | None:
    """Two files whose names differ in one word, as test_text.txt and test_labels.txt do."""
    splits: Splits = {}
    for place in [folder, *(path for path in contents(folder) if path.is_dir())]:
        if place != folder and not split_in(place.name):
            continue
        files = [path for path in contents(place) if path.is_file()]
        plain = [path for path in files if not _is_table(path) or _HALF_OF_TABLE.match(path.name)]
        texts = {_other_words(_TEXTS, one): one for one in plain if not _LABELS.search(one.name)}
        if len(plain) == 2 and len(texts) == 1 and not any(map(split_in, texts)):
            texts[""] = next(iter(texts.values()))  # reviews.txt beside labels.txt
        for labels in (path for path in plain if _LABELS.search(path.name.lower())):
            words = _other_words(_LABELS, labels)
            name = split_in(place.name if place != folder else words) or words
            if words in texts:
                key = words if name in splits else name
                read = _joined if _is_table(labels) else partial(_paired, folder)
                splits[key] = partial(read, texts[words], labels, options)
    # Beside tables, two such files that name no split are notes, such as a list of the classes.
    return splits if any(map(split_in, splits)) or not _has_tables(folder) else None


def _is_table(path: Path) -> bool:
    return is_data_file(path) and ".txt" not in path.suffixes


def _has_tables(folder: Path) -> bool:
    places = [folder, *filter(Path.is_dir, [folder / "data"])]
    files = (path for place in places for path in contents(place) if is_data_file(path))
    return any(split_in(path.name) or _is_table(path) for path in files)


def _other_words(role: re.Pattern[str], path: Path) -> str:
    name = role.sub("", re.sub(r"\.txt(\.\w+)?$", "", path.name.lower()))
    return "_".join(re.findall(r"[^\W_]+", name))


def _joined(text_file: Path, label_file: Path, options: ReadOptions) -> Table:
    """Join a table of texts to a table of their labels, with or without headers."""
    texts, labels = (
        read_delimited(path, _lines(path, options), options) for path in (text_file, label_file)
    )
    texts = with_header(texts)
    # Labels have a header if the texts have one. Positions, from 1, name headless columns.
    rows = labels.rows if texts.names[0] != "1" else [labels.names, *labels.rows]
    at = len(labels.names) - 1
    are_ids_equal = (one[0] == row[0] for one, row in zip(texts.rows, rows, strict=True))
    if len(rows) != len(texts.rows) or at > 1 or (at and not all(are_ids_equal)):
        raise AdvsupError(
            f"{text_file} has {len(texts.rows):,} rows, and {label_file.name} has {len(rows):,}. "
            f"It must hold one label a row, alone or after the ids of {text_file.name} in their "
            "order. Put the texts and labels in one table."
        )
    pairs = zip(texts.records(), rows, strict=True)
    return flat_table(texts, (one | {"label": labels.text(row, at)} for one, row in pairs), [])


def _paired(folder: Path, text_file: Path, label_file: Path, options: ReadOptions) -> Table:
    texts, labels = _lines(text_file, options), _lines(label_file, options)
    counts = [
        max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
        for lines in (texts, labels)
    ]
    if max(counts) > min(len(texts), len(labels)):
        raise AdvsupError(
            f"{text_file} has {counts[0]:,} lines, but {label_file.name} has {counts[1]:,}. "
            "Give each text one line, and its label the same line of the other file."
        )
    pairs = zip(texts[: max(counts)], labels[: max(counts)], strict=True)
    table = text_table(text_file, ((text.rstrip("\r\n"), label.strip()) for text, label in pairs))
    mapping = folder / "mapping.txt"
    if not mapping.is_file():
        return table
    return replace(table, class_names={"label": _class_names(mapping, options)})


def _class_names(path: Path, options: ReadOptions) -> list[str]:
    """From lines such as `0 anger`."""
    lines = filter(str.strip, _lines(path, options))
    names = dict(re.findall(r"(?m)^\s*(\d+)[ \t,:=]+(\S.*?)\s*$", "\n".join(lines)))
    if not names or set(names) != set(map(str, range(len(names)))):
        raise AdvsupError(
            f"{path} does not name the classes 0, 1, ... Write a number and a name on each line, "
            "or move the file away."
        )
    return [names[str(number)] for number in range(len(names))]


def _lines(path: Path, options: ReadOptions) -> Sequence[str]:
    with open_content(path) as file:
        return read_lines(path, file, options.encoding)
