"""The binary Stanford Sentiment Treebank, from its tree files or from the hub."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from advsup.data.examples import Example, Split
from advsup.data.hub import load_from_hub
from advsup.data.location import VARIABLE, data_file, data_root
from advsup.errors import AdvsupError
from advsup.files import read_lines
from advsup.text.detokenise import detokenise
from advsup.text.tokens import letters_key, split_words

LABELS = ("negative", "positive")
SPLITS = ("train", "reserved", "dev", "test")
RESERVED_SENTENCES = 800
HUB_SENTENCES = "SetFit/sst2"
HUB_PHRASES = "stanfordnlp/sst2"
_NODE = re.compile(r"\(([0-4]) |\)|[^() ]+")
_POLARITY = {"0": "negative", "1": "negative", "3": "positive", "4": "positive"}

Row = tuple[str, str | None]


def load_sst(split: str, data_dir: str | Path | None = None) -> Split:
    """`reserved` is 800 training sentences that no shipped model sees; `train` is the rest."""
    if split not in SPLITS:
        raise AdvsupError(f"SST has no split {split!r}. Choose one of: {', '.join(SPLITS)}.")
    published = "train" if split == "reserved" else split
    if data_root(data_dir):
        source, rows = "trees", [phrases[-1] for phrases in _read_trees(data_dir, published)]
    else:
        hub_split = "validation" if published == "dev" else published
        source, rows = HUB_SENTENCES, _read_hub(HUB_SENTENCES, hub_split, "text")
    labelled = [(detokenise(text), label) for text, label in rows if label]
    examples = [Example(at, text, label) for at, (text, label) in enumerate(labelled)]
    if published == "train":
        reserved = _reserved_keys(example.text for example in examples)
        wanted = split == "reserved"
        examples = [row for row in examples if (letters_key(row.text) in reserved) == wanted]
    return Split("sst", split, source, examples)


def training_phrases(data_dir: str | Path | None = None) -> list[Example]:
    """The distinct labelled phrases of the training trees, less those of reserved sentences."""
    reserved = {letters_key(example.text) for example in load_sst("reserved", data_dir).examples}
    if data_root(data_dir):
        trees = _read_trees(data_dir, "train")
        kept = (tree for tree in trees if letters_key(detokenise(tree[-1][0])) not in reserved)
        rows = [(detokenise(text), label) for tree in kept for text, label in tree]
    else:
        rows = _hub_phrases()
    distinct = {text: label for text, label in rows if label and letters_key(text) not in reserved}
    return [Example(at, text, label) for at, (text, label) in enumerate(distinct.items())]


def _hub_phrases() -> list[Row]:
    """The hub's phrases do not name their sentence: drop those that only reserved ones hold."""
    withheld = set(_word_runs(load_sst("reserved")))
    withheld.difference_update(_word_runs(load_sst("train")))
    rows = (
        (detokenise(text), label) for text, label in _read_hub(HUB_PHRASES, "train", "sentence")
    )
    return [(text, label) for text, label in rows if letters_key(text) not in withheld]


def _word_runs(split: Split) -> Iterator[str]:
    """The `letters_key` of every run of whole words in the split's sentences."""
    for example in split.examples:
        words = re.findall(r"[^\W_]+", " ".join(split_words(example.text.lower())))
        for start in range(len(words)):
            yield from accumulate(words[start:])


def _reserved_keys(texts: Iterable[str]) -> set[str]:
    """Chosen by a hash of the letters, so that every source of SST reserves the same sentences."""
    keys = [letters_key(text) for text in texts]
    seen_once = {key for key, count in Counter(keys).items() if count == 1}
    # Copies of SST disagree on how they spell accents.
    eligible = (key for key in seen_once if key.isascii())
    return set(
        sorted(eligible, key=lambda key: hashlib.sha256(key.encode()).digest())[:RESERVED_SENTENCES]
    )


def _read_trees(data_dir: str | Path | None, split: str) -> Iterator[list[Row]]:
    """Each tree's phrases with their labels. The last one is the sentence."""
    path = data_file(data_dir, f"sst/{split}.txt")
    for number, line in enumerate(read_lines(path), 1):
        words: list[str] = []
        opened: list[tuple[int, str]] = []
        phrases: list[Row] = []
        for match in _NODE.finditer(line):
            if match[1]:
                opened.append((len(words), match[1]))
            elif match[0] == ")" and opened:
                start, sentiment = opened.pop()
                phrases.append((" ".join(words[start:]), _POLARITY.get(sentiment)))
            else:
                words.append(match[0])
        if opened or not phrases or phrases[-1][0] != " ".join(words):
            raise AdvsupError(
                f"{path}, line {number} is not a sentiment tree. "
                "Use the files of trainDevTestTrees_PTB.zip, unchanged."
            )
        yield phrases


def _read_hub(name: str, split: str, column: str) -> list[Row]:
    try:
        rows = load_from_hub(name, split=split)
    except (OSError, ValueError) as error:
        raise AdvsupError(
            f"SST could not be downloaded ({name} on the Hugging Face hub). Connect to the "
            f"internet, or set {VARIABLE} or --data-dir to a folder that holds sst/dev.txt, "
            "sst/test.txt and sst/train.txt."
        ) from error
    names = dict(enumerate(LABELS))  # -1 marks a hidden label
    return [(text, names.get(at)) for text, at in zip(rows[column], rows["label"], strict=True)]
