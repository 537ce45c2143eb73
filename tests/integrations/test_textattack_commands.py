"""The examples of docs/textattack.md, and the command line's other paths."""

import configparser
import csv
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/textattack.md").read_text("utf-8"), re.S)
FILES = {named[1]: code for _, code in BLOCKS if (named := re.match(r"# (\w+\.\w+)\n", code))}
EXAMPLES = [code for kind, code in BLOCKS if kind == "python" and code not in FILES.values()]
SCRIPTS = [code.replace("\\\n", "") for kind, code in BLOCKS if kind == "sh"]
INPUTS = "--model-from-file classifiers/sst_bilstm.py --dataset-from-file reviews.py"
EASY = "The film works despite its length."


def documented(start):
    return [line for script in SCRIPTS for line in script.splitlines() if line.startswith(start)]


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def assert_paraphrased(log):
    first = read_rows(log)[0]
    source, result = (re.sub(r"[][]", "", first[f"{x}_text"]) for x in ("original", "perturbed"))
    assert source == EASY != result
    assert "its length" in result
    assert 1 < float(first["num_queries"]) <= 11


@pytest.fixture(autouse=True)
def _checkout():
    for folder in ("recipes", "classifiers"):
        shutil.copytree(ROOT / folder, folder)
    for name, code in FILES.items():
        Path(name).write_text(code)


@pytest.fixture
def shell(textattack, monkeypatch):
    """Runs a line through its console script, in this process, since the import is slow."""
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "setup.cfg")
    scripts = dict(
        re.findall(r"(\S+) = (\S+)", metadata["options.entry_points"]["console_scripts"])
    )

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        pkgutil.resolve_name(scripts[sys.argv[0]])()

    return run


@pytest.fixture
def my_model():
    """A tiny transformers classifier, in the folder that the page names."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizerFast

    words = "[PAD] [UNK] [CLS] [SEP] the film works despite its length".split()
    Path("vocab.txt").write_text("\n".join(words))
    BertTokenizerFast("vocab.txt", model_max_length=32).save_pretrained("my-model")
    torch.manual_seed(0)
    config = BertConfig(len(words), 8, 1, 1, intermediate_size=8, max_position_embeddings=32)
    BertForSequenceClassification(config).save_pretrained("my-model")


def test_textattacks_own_command_runs_the_recipe_without_a_network(offline_environment, tmp_path):
    (set_up,) = (script for script in SCRIPTS if "post_install_check" in script)
    (command,) = documented("textattack ")
    moved = {"TA_CACHE_DIR", "NLTK_DATA"}
    environment = {name: value for name, value in os.environ.items() if name not in moved} | {
        "HOME": str(tmp_path),
        "HF_HUB_CACHE": offline_environment["HF_HUB_CACHE"],
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    script = f"{set_up}\n{command} --log-to-csv log.csv"
    done = subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "Downloading NLTK" not in done.stderr
    assert_paraphrased("log.csv")


def test_the_documented_attacks(shell):
    commands = documented("advsup-textattack attack")
    assert any("--transformation-from-file" in command for command in commands)
    for at, command in enumerate(commands):
        shell(f"{command} --log-to-csv {at}.csv")
        assert_paraphrased(f"{at}.csv")


def test_the_documented_augmentation(shell, capsys):
    source = {"text": EASY, "label": "good", "note": '9/10, "fine"'}
    Path("reviews.csv").write_text(f'text,label,note\n{EASY},good,"9/10, ""fine"""\n,bad,\n')
    (command,) = documented("advsup-textattack augment")
    shell(command)
    first, *paraphrases, last = read_rows("augmented.csv")

    assert (first, last) == (source, {"text": "", "label": "bad", "note": ""})
    assert 1 <= len(paraphrases) <= 2
    assert all(row != source == row | {"text": EASY} for row in paraphrases)

    with pytest.raises(SystemExit, match="2"):
        shell(f"{command} --exclude-original")
    assert "--overwrite" in capsys.readouterr().err
    assert read_rows("augmented.csv")[0] == source
    shell(f"{command} --exclude-original --overwrite")
    assert read_rows("augmented.csv") == paraphrases


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Give --input-csv"),
        ("--input-column review --output-csv out.csv", "no column named 'review'"),
        ("--input-column text --output-csv reviews.csv/out.csv", "under a file"),
        ("--input-column text --output-csv out.csv --exclude-original", "nothing was written"),
    ],
)
def test_a_bad_augmentation_gets_one_line(shell, capsys, options, message):
    Path("reviews.csv").write_text("text,label\n,bad\n")
    with pytest.raises(SystemExit, match="2"):
        shell(f"advsup-textattack augment --recipe sup --input-csv reviews.csv {options}")
    assert message in capsys.readouterr().err
    assert not Path("out.csv").exists()


def test_the_documented_training(shell, my_model):
    (command,) = documented("advsup-textattack train")
    shell(command)
    assert any(float(row["num_queries"]) > 1 for row in read_rows("trained/attack-train-2.csv"))


def test_the_python_examples(integration, my_model):
    pytest.importorskip("sentence_transformers")
    names = {}
    for example in EXAMPLES:
        exec(example, names)

    assert names["results"][0].num_queries > 1
    assert names["paraphrases"] and EASY not in names["paraphrases"]
    assert names["result"].num_queries > 1
    premise, hypothesis = names["result"].perturbed_result.attacked_text.tokenizer_input
    assert premise == names["pair"]["premise"] and hypothesis != names["pair"]["hypothesis"]
    assert any(float(row["num_queries"]) > 1 for row in read_rows("trained/attack-train-2.csv"))


def test_constraints_on_the_command_line_apply(shell):
    options = "--transformation sup --constraints edit-distance^1 --log-to-csv log.csv"
    shell(f"advsup-textattack attack {INPUTS} {options}")
    assert {float(row["num_queries"]) for row in read_rows("log.csv")} == {1}


def test_a_file_of_word_changes_keeps_textattacks_default_search(shell, capsys):
    Path("other.py").write_text("from textattack.transformations import *\nmine = WordDeletion()")
    shell(f"advsup-textattack attack {INPUTS} --transformation-from-file other.py^mine")
    printed = capsys.readouterr().out
    assert "GreedyWordSwapWIR" in printed and "WordDeletion" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--transformation-from-file absent.py", "no Python file absent.py"),
        ("--transformation-from-file reviews.py", "no transformation named 'transformation'"),
        ("--transformation-from-file reviews.py --recipe sup", "Give only one"),
        ("--transformation sup^threshold=50", "BLEU runs from 0 to 1"),
    ],
)
def test_bad_options_get_one_line(shell, capsys, options, message):
    with pytest.raises(SystemExit, match="2"):
        shell(f"advsup-textattack attack {INPUTS} {options}")
    assert message in capsys.readouterr().err
