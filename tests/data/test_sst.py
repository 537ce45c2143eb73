"""`datasets` reads a local folder that has a hub data set's name, so no test needs the hub."""

import json
import re
import socketserver
import threading
from pathlib import Path

import pytest

from advsup import AdvsupError
from advsup.data import sst
from advsup.data.location import data_file
from advsup.data.sst import load_sst, training_phrases
from advsup.files import read_lines
from advsup.text.tokens import letters_key

NOUNS = ["Film", "Plot", "Cast", "Score", "Script", "Ending"]


@pytest.fixture
def datasets(monkeypatch, tmp_path):
    import datasets

    monkeypatch.delenv("ADVSUP_DATA", raising=False)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    return datasets


@pytest.fixture
def hub(datasets, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def write(name, split, column, rows):
        Path(name).mkdir(parents=True, exist_ok=True)
        lines = [json.dumps({column: text.lower(), "label": label}) for text, label in rows]
        Path(name, f"{split}.jsonl").write_text("\n".join(lines))

    return write


def write_trees(split, trees):
    Path("data/sst").mkdir(parents=True, exist_ok=True)
    Path(f"data/sst/{split}.txt").write_text("\n".join(trees))


def keys(examples):
    return {letters_key(example.text) for example in examples}


def test_trees_give_binary_labels_and_ordinary_spelling():
    write_trees(
        "dev",
        [
            "(1 (2 It) (1 (1 (2 is) (1 n't)) (2 .)))",
            "(2 (2 So) (2 so))",
            "(4 (4 Great) (2 (2 -LRB-) (2 (2 really) (2 -RRB-))))",
        ],
    )
    examples = load_sst("dev", "data").examples
    assert [(one.id, one.text, one.label) for one in examples] == [
        (0, "It isn't.", "negative"),
        (1, "Great (really)", "positive"),
    ]


@pytest.mark.parametrize("line", ["(1 (2 It) (1 is)", "It is fine\t1", "(3 (2 A) (3 b)) c"])
def test_other_files_are_not_taken_for_trees(line):
    write_trees("dev", ["(3 (2 A) (3 b))", line])
    with pytest.raises(AdvsupError, match="line 2 is not a sentiment tree"):
        load_sst("dev", "data")


def test_the_hub_gives_the_same_spelling_and_records_its_name(hub):
    hub(sst.HUB_SENTENCES, "validation", "text", [("it is n't -lrb- yet -rrb- .", 0), ("a", -1)])
    split = load_sst("dev")
    assert [(one.text, one.label) for one in split.examples] == [("it isn't (yet).", "negative")]
    assert split.source == "SetFit/sst2"


def test_both_sources_withhold_the_phrases_that_only_reserved_sentences_hold(hub, monkeypatch):
    monkeypatch.setattr(sst, "RESERVED_SENTENCES", 2)
    write_trees("train", [f"(4 (3 (3 {noun}) (2 's)) (4 (3 good) (2 .)))" for noun in NOUNS])
    sentences = [(f"{noun} 's good .", 1) for noun in NOUNS]
    parts = [(text, 1) for noun in NOUNS for text in (noun, f"{noun} 's", "good", "good .")]
    hub(sst.HUB_SENTENCES, "train", "text", sentences)
    hub(sst.HUB_PHRASES, "train", "sentence", sentences + parts)

    reserved = load_sst("reserved", "data").examples
    assert len(reserved) == 2
    assert keys(load_sst("reserved").examples) == keys(reserved)
    kept = [noun for noun in NOUNS if not any(noun in one.text for one in reserved)]
    expected = {f"{noun}{rest}".lower() for noun in kept for rest in ("", "'s", "'s good.")}
    for source in ("data", None):
        assert {one.text.lower() for one in training_phrases(source)} == expected | {
            "good",
            "good.",
        }


def test_a_hub_that_does_not_answer_is_tried_once(datasets, monkeypatch):
    calls = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *call: calls.append(call)) as hanging_up:
        threading.Thread(target=hanging_up.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{hanging_up.server_address[1]}"
        monkeypatch.setattr(datasets.config, "HF_ENDPOINT", address)
        was_offline = datasets.config.HF_HUB_OFFLINE
        with pytest.raises(AdvsupError, match="could not be downloaded.*ADVSUP_DATA"):
            load_sst("dev")
        hanging_up.shutdown()
    assert len(calls) == (0 if was_offline else 1)
    assert was_offline == datasets.config.HF_HUB_OFFLINE


@pytest.fixture(scope="module")
def published(data_dir):
    return {name: load_sst(name, data_dir).examples for name in sst.SPLITS}


def test_the_published_splits(published):
    sizes = {name: len(examples) for name, examples in published.items()}
    assert sizes == {"train": 6120, "reserved": 800, "dev": 872, "test": 1821}
    assert keys(published["reserved"]).isdisjoint(keys(published["train"]))
    assert not any("-LRB-" in one.text or " n't" in one.text for one in published["dev"])


def test_lower_case_tokens_in_another_order_reserve_the_same_sentences(data_dir, published, hub):
    trees = [line for line in read_lines(data_file(data_dir, "sst/train.txt")) if line[1] != "2"]
    rows = [(" ".join(re.sub(r"\(\d|\)", "", tree).split()), int(tree[1] > "2")) for tree in trees]
    hub(sst.HUB_SENTENCES, "train", "text", rows[::-1])
    assert keys(load_sst("reserved").examples) == keys(published["reserved"])
