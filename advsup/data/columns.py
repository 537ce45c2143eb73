"""Which column holds the texts, and which the labels."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from advsup.data.cells import (
    are_classes,
    are_terms,
    column_values,
    is_prose,
    mean_words,
    name_words,
    recur,
)
from advsup.data.grid import Table, column_key, listed
from advsup.data.spool import mapped
from advsup.errors import AdvsupError

TEXT_NAMES = ("text", "sentence", "review")
LABEL_NAMES = ("label", "sentiment", "class")
# Weaker signs, which count only if one column shows them.
_TEXT_WORDS = {*TEXT_NAMES, "texts", "content", "body", "message", "comment", "tweet", "utterance"}
_TEXT_WORDS |= {"question", "query", "input", "document"}
_LABEL_WORDS = {*LABEL_NAMES, "labels", "target", "category", "intent", "topic", "polarity", "y"}
KNOWN_NAMES = _TEXT_WORDS | _LABEL_WORDS
USUAL_NAMES = {*TEXT_NAMES, *LABEL_NAMES, "labels", "target", "category", "intent", "topic"}
# Words that are at home in a header, though they do not say what the column is for.
HEADER_WORDS = KNOWN_NAMES | set(
    "id name type kind tag tags code score rating stars mood emotion feedback remark remarks note "
    "notes answer answers response responses description title summary subject headline phrase "
    "post sms email prompt reviews sentences comments messages tweets questions queries data value "
    "utterances verbatim column col field customer user guest raw clean result outcome area "
    "theme department".split()
)
_TRUTH_WORDS = {"gold", "true", "truth", "actual", "expected", "human"}
PREDICTION_WORDS = {"pred", "preds", "predict", "predicted", "prediction", "predictions", "hat"}
PREDICTION_WORDS |= {"yhat", "ypred", "suggestion", "suggested", "guess", "inferred", "model"}
PREDICTION_WORDS |= {"confidence", "probability", "prob", "proba", "llm", "classifier"}
# The other half of a pair of texts, and prose that only accompanies a text.
_PAIR_WORDS = {"text", "sentence", "question", "query", "premise", "hypothesis", "passage"}
_PAIR_WORDS |= {"context", "answer", "claim", "evidence", "paragraph", "document", "prompt"}
_PAIR_WORDS |= {"response", "reply", "pair"}
_TITLE_WORDS = {"title", "summary", "subject", "headline"}
_ASIDE_WORDS = {*_TITLE_WORDS, "note", "notes", "comment", "comments", "name", "address"}
_ASIDE_WORDS |= {"source", "original", "raw", "clean", "cleaned", "reason", "explanation"}
_ASIDE_WORDS |= {"rationale", "description", "remark", "remarks", "translation", "translated"}
_ASIDE_WORDS |= {"en", "fr", "de", "es", "pt", "english", "french", "german", "spanish"}
# A ticket or a review is classified before it is answered. A question and its answer are a pair.
_MESSAGE_WORDS = {"text", "body", "message", "review", "content"}
_REPLY_WORDS = {"reply", "response", "answer", "resolution"}
NO_COLUMN = "none"

Values = Sequence[Sequence[str]]


def find_columns(table: Table, text: str | None, label: str | None) -> tuple[int, int | None]:
    """Their positions. A table may have no labels."""
    if table.text_column is not None:
        text = table.text_column if text is None else text
        label = (table.label_column or NO_COLUMN) if label is None else label
    unlabelled = label is not None and label.lower() == NO_COLUMN
    label_at = None if label is None or unlabelled else column_at(table, label, "--label-column")
    values = column_values(table)
    if text is None:
        text_at = _text_column(table, values, label_at)
        _refuse_pair(table, values, text_at, label_at)
    else:
        text_at = column_at(table, text, "--text-column")
    if text_at == label_at:
        raise AdvsupError("--text-column and --label-column are the same column. Name two.")
    return text_at, _label_column(table, values, text_at) if label is None else label_at


def without_columns(table: Table, hidden: Collection[int | None]) -> Table:
    """Blank some columns, so that none is taken for the texts or the labels."""

    def blanked(cells: Sequence[Any]) -> list[Any]:
        return ["" if at in hidden else cell for at, cell in enumerate(cells)]

    return (
        replace(table, names=blanked(table.names), rows=mapped(blanked, table.rows))
        if hidden
        else table
    )


def columns_taken(table: Table, text_at: int, label_at: int | None, labels: str = "") -> str:
    """A sentence that says which columns are read, and which other prose is not."""
    names, values = table.unique_names(), column_values(table)
    labels = labels or ("no labels" if label_at is None else f"labels from {names[label_at]!r}")
    unread = [names[at] for at in _other_prose(values, text_at, label_at)]
    return (
        f"{table.path}: {len(table.rows):,} row{'s' * (len(table.rows) > 1)}, with texts from the "
        f"column {names[text_at]!r} and {labels}."
    ) + f" The prose under {listed(unread)} is not read." * bool(unread)


def are_header_words(cells: Iterable[str]) -> bool:
    return all(name_words(cell) & HEADER_WORDS for cell in cells if cell.strip())


def column_at(table: Table, name: str, option: str) -> int:
    names = table.unique_names()
    at = names.index(name) if name in names else table.find(name)
    if at is None and name.isdecimal() and 1 <= int(name) <= len(names):
        at = int(name) - 1
    if at is None:
        raise AdvsupError(
            f"{table.path} has no column {name!r}. Give {option} one of {listed(names)}."
        )
    return at


def _text_column(table: Table, values: Values, label_at: int | None) -> int:
    at = table.find(*TEXT_NAMES)
    # A column called `Review` may only number the reviews.
    if at is not None and at != label_at and not "".join(values[at]).isdigit():
        return at
    others = [at for at in _in_use(table, values) if at != label_at and mean_words(values[at])]
    prose = [at for at in others if is_prose(values[at])]
    named = _named(table, others, _TEXT_WORDS)
    varied = [at for at in prose if not are_classes(values[at], fewest=1)]
    worded = [at for at in others if at not in _named(table, others, _LABEL_WORDS)]
    found = [at for at in prose if at in named] or varied or prose or named or worded
    found = [at for at in found if at not in _named(table, found, _TITLE_WORDS)] or found
    if len(found) > 1 and not prose and not named:
        found = [at for at in found if not recur(values[at])] or found
    if len(found) != 1:
        raise AdvsupError(
            f"Cannot tell which column of {table.path} holds the texts. Give --text-column one "
            f"of {_choices(table, found or range(len(table.names)))}."
            + " If the model reads two, the other is its --context-column."
            * (len(prose) > 1)
        )
    return found[0]


def _refuse_pair(table: Table, values: Values, text_at: int, label_at: int | None) -> None:
    """Half of a pair of texts says little about the pair's label."""
    words = set(column_key(" ".join(values[text_at])).split())
    are_questions = 2 * sum(one.endswith("?") for one in values[text_at]) > len(values[text_at])
    is_message = name_words(table.names[text_at]) & _MESSAGE_WORDS and not are_questions
    asides = _ASIDE_WORDS | _LABEL_WORDS | (_REPLY_WORDS if is_message else set())
    for at in _other_prose(values, text_at, label_at):
        name, own = name_words(table.names[at]), values[at]
        are_sentences = 2 * sum(one.endswith((".", "?", "!")) for one in own) > len(own)
        is_half = name & _PAIR_WORDS or are_sentences or mean_words(own) >= 6
        is_aside = name & asides or 2 * len(own) < len(values[text_at])
        # As a copy in lower case, or without stop words, has.
        has_same_words = words >= set(column_key(" ".join(own)).split())
        is_copy = has_same_words and not name & (_PAIR_WORDS - {"text"})
        if is_half and not is_aside and not is_copy:
            raise AdvsupError(
                f"{table.path} has two columns of texts, {_choices(table, [text_at, at])}. If the "
                "model reads both, one is its --context-column. To use one alone, name it with "
                "--text-column."
            )


def _label_column(table: Table, values: Values, text_at: int) -> int | None:
    others = [at for at in _in_use(table, values) if at != text_at]
    true = [at for at in _named(table, others, _TRUTH_WORDS) if not is_prose(values[at])]
    predicted = _named(table, others, PREDICTION_WORDS)
    others = [at for at in others if at in true or at not in predicted]
    if (usual := table.find(*LABEL_NAMES)) is not None and usual != text_at:
        # Beside the true labels, `label` may be what a model answered.
        rivals = [at for at in true if values[at] != values[usual]]
        found = [usual, *(at for at in rivals if set(values[at]) & set(values[usual]))]
    else:
        named = _named(table, others, _LABEL_WORDS)
        classes = [at for at in others if _has_classes(table, at, values[at])]
        declared = [at for at in others if table.names[at] in table.class_names]
        true = [at for at in true if at in named or at in classes]
        classes = [at for at in classes if at not in _named(table, others, _TITLE_WORDS)] or classes
        # In a few rows, five stars need not recur.
        rated = _named(table, others, {"rating", "stars", "score"})
        rated = [at for at in rated if set(values[at]) <= set("012345") and not recur(values[at])]
        found = declared or sorted({*named, *true}) or sorted({*classes, *rated})
    if len(found) > 1:
        raise AdvsupError(
            f"Cannot tell which column of {table.path} holds the labels. Give --label-column "
            f"one of {_choices(table, found)}, or {NO_COLUMN}."
        )
    return found[0] if found else None


def _in_use(table: Table, values: Values) -> list[int]:
    """A few cells under no name are strays, and no column."""
    most = max(map(len, values), default=0)
    return [
        at
        for at, own in enumerate(values)
        if own and (table.names[at].strip() or 2 * len(own) > most)
    ]


def _other_prose(values: Values, *taken: int | None) -> list[int]:
    others = (at for at, own in enumerate(values) if own and at not in taken)
    return [at for at in others if is_prose(values[at]) and not are_classes(values[at], fewest=1)]


def _named(table: Table, among: Sequence[int], words: set[str]) -> list[int]:
    return [at for at in among if words & name_words(table.names[at])]


def _choices(table: Table, positions: Sequence[int]) -> str:
    return listed([table.names[at] or str(at + 1) for at in positions])


def _has_classes(table: Table, at: int, values: Sequence[str]) -> bool:
    """In two columns, one class will do, and in a few rows it need not recur."""
    if len(table.names) == 2 and len(table.rows) < 6:
        return column_key(table.names[at]) not in {"", "id", "idx", "index", "unnamed 0"}
    is_headless, are_intents = (
        table.names[at].isdigit(),
        2 * sum("_" in one for one in values) > len(values),
    )
    if len(table.names) == 2 and (is_headless or are_intents) and are_terms(values):
        return not name_words(table.names[at]) & {"id", "user", "username", "author", "name"}
    return are_classes(values, fewest=0 if len(table.names) == 2 else 2)
