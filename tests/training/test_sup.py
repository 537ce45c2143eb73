import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import advsup
from advsup.data.loading import load_split
from advsup.errors import AdvsupError
from advsup.neural import training
from advsup.neural.recipes import apply_recipe
from advsup.sup import corpus as corpus_module
from advsup.sup.corpus import Batches, Corpus
from advsup.sup.model import Sup
from advsup.sup.settings import SupSettings
from advsup.syntax import tree_shards
from advsup.syntax.builtin_parser import BuiltinParser
from advsup.syntax.tree import read_tree
from advsup.syntax.tree_shards import read_shard
from advsup.text.tokens import letters_key

RECIPES = Path(__file__).parents[2] / "recipes" / "sup"
TINY = "sizes = {width = 16, layers = 1, syntax = 8, latent = 4, word_vector = 6}\nbatch = 4\n"
STAGE_TWO = "stage_two.epochs = 1\nevaluator.width = 8\n"
NO_STAGE_TWO = "stage_two.epochs = 0\n"
ENGLISH = [
    f"(ROOT (S (NP (NNS {who})) (VP (VBD {did}) (PP (IN despite) (NP (NN rain)))) (. .)))"
    for who in ("Dogs", "Cats", "Hens")
    for did in ("slept", "left", "sang")
]
SPANISH = [
    f"(ROOT (frase\n  {first}\n  {second}))"
    for who in ("Ana", "Luis")
    for did in ("canta", "duerme")
    for parts in [(f"(sn (np {who}))", f"(grup.verb (vm {did}))")]
    for first, second in (parts, parts[::-1])
]


def write(path, lines):
    path.write_text(lines if isinstance(lines, str) else "\n".join(lines) + "\n", encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def no_data_folder(monkeypatch):
    monkeypatch.delenv("ADVSUP_DATA", raising=False)


@pytest.fixture
def train(tmp_path):
    def run(name="sup", recipe=TINY + NO_STAGE_TWO, lines=ENGLISH, **options):
        options.setdefault("corpus", write(tmp_path / "corpus.txt", lines))
        recipe = write(tmp_path / "recipe.toml", recipe)
        return advsup.train("sup", out=tmp_path / name, recipe=recipe, **options)

    return run


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_training_leaves_out_dev_and_test_sentences_and_gives_a_usable_model(train, tiny_sst):
    reserved = load_split("sst", "reserved", tiny_sst).examples[0].text
    for folder in ("corpus", "paraphrase"):
        (tiny_sst / folder).mkdir()
    write(tiny_sst / "paraphrase" / "paranmt.test.tsv", "source\treference\nit 's hot .\tgo now .")
    write(tiny_sst / "corpus" / "few.txt", [reserved, "It's hot.", "We left early. Go now!"])
    recipe = (
        'corpus = {"few.txt" = 9}\nbatch = 16\nsizes = {width = 32, layers = 1}\nnoise.loosen = 0\n'
        "pretraining.epochs = 1\nfine_tuning = {epochs = 30, learning_rate = 0.01}\n"
    )
    out = tiny_sst.parent / "trained"
    train(out, recipe + NO_STAGE_TWO, corpus=None, data_dir=tiny_sst)
    shards = (out / "parses").glob("*.mrg")
    seen = {letters_key("".join(tree.words())) for one in shards for tree in read_shard(one)}
    assert "weleftearly" in seen
    assert seen.isdisjoint({letters_key(reserved), "itshot", "gonow"})
    assert json.loads((out / "config.json").read_text())["format"] == 1
    [found] = advsup.paraphrase(["The plot is dull because the cast is awful."], paraphraser=out)
    assert "Because the cast is awful, the plot is dull." in [one.text for one in found]


def test_quoras_questions_are_learnt_once_each_and_without_its_test_set(train, tmp_path):
    for folder in ("corpus", "paraphrase"):
        (tmp_path / folder).mkdir()
    pairs = ["source\treference", "who won ?\twho came first ?", "who won ?\twhy is it hot ?"]
    write(tmp_path / "paraphrase" / "qqp_pos.train.tsv", pairs)
    write(tmp_path / "paraphrase" / "qqp_pos.test.tsv", [pairs[0], "why is it hot ?\twhy ?"])
    write(tmp_path / "corpus" / "quora_questions.txt", ["Who won?", "Where is it?"])
    train(recipe=TINY + "corpus = {}\ndomain = 'quora'", corpus=None, data_dir=tmp_path)
    shards = (tmp_path / "sup" / "parses").glob("*.mrg")
    seen = sorted(tree.text for one in shards for tree in read_shard(one))
    assert seen == ["where is it ?", "who came first ?", "who won ?"]


def test_raw_text_is_parsed_only_once(train, tmp_path, monkeypatch):
    text = ["We left because it rained. It was late.", "Why did they stay?"]
    assert train("first", lines=text, cache=tmp_path / "cache")["sentences"] == 3
    monkeypatch.delattr(BuiltinParser, "_parse_batch")
    assert train("second", lines=text, cache=tmp_path / "cache")["sentences"] == 3


def test_the_shipped_model_adapts_and_keeps_what_it_knew(train, tmp_path):
    train(recipe=NO_STAGE_TWO, start_from="shipped", epochs=1)
    before, after = Sup.load().state_dict(), Sup.load(tmp_path / "sup").state_dict()
    assert 0 < max((before[name] - after[name]).abs().max() for name in before) < 0.01
    [[found]] = advsup.paraphrase(
        ["The film works despite its length."],
        template="PP , NP VP .",
        paraphraser=tmp_path / "sup",
    )
    assert found.text == "Despite its length, the film works."


@pytest.mark.parametrize("path", sorted(RECIPES.glob("*.toml")), ids=lambda path: path.stem)
def test_every_recipe_trains_and_can_be_evaluated(train, tmp_path, path, monkeypatch):
    settings = apply_recipe(SupSettings(), path)
    tiny = apply_recipe(settings, write(tmp_path / "tiny.toml", TINY + "evaluator.width = 8"))
    monkeypatch.setattr("advsup.training.sup.SupSettings", lambda: tiny)
    history = train(recipe="")
    assert history["stage_two"] == (["cvae", "sc", "cr"] if settings.stage_two.epochs else [])
    pairs = write(tmp_path / "pairs.tsv", "source\treference\nDogs left.\tHens sang despite rain.")
    monkeypatch.setattr("advsup.evaluation.command._similarities", lambda outputs, _: [0.0])
    card = advsup.evaluate(pairs, paraphraser=tmp_path / "sup").summary["settings"]["card"]
    assert (card["variant"], card["shipped"]) == (settings.name, False)
    assert card["under_trained"] == (not settings.architecture.pointer)


def test_a_run_killed_in_stage_two_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    train("unbroken", TINY + STAGE_TWO)
    save = training._save

    def save_and_die(path, *rest):
        save(path, *rest)
        if "stage-2" in path.name:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_save", save_and_die)
        train("resumed", TINY + STAGE_TWO)
    train("resumed", TINY + STAGE_TWO)
    unbroken, resumed = weights(tmp_path / "unbroken"), weights(tmp_path / "resumed")
    assert all(torch.equal(unbroken[name], resumed[name]) for name in unbroken)
    assert list((tmp_path / "resumed").glob("checkpoint*")) == []


def test_trees_of_another_language_train_a_model_that_follows_their_templates(train, tmp_path):
    recipe = (
        "sizes = {width = 32, layers = 1}\npretraining = {epochs = 120, learning_rate = 0.01}\n"
    )
    train(recipe=recipe + "noise.drop_features = 0.5\n" + NO_STAGE_TWO, lines=SPANISH)
    assert "grup.verb" in Sup.load(tmp_path / "sup").vocabulary.labels
    [[found]] = advsup.paraphrase(
        ["Luis duerme"], template="(ROOT (frase (grup.verb) (sn)))", paraphraser=tmp_path / "sup"
    )
    assert found.text.lower() == "duerme luis"


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_word_vectors_start_from_a_glove_file(train, tmp_path, header):
    vectors = write(tmp_path / "glove.txt", f"{header}rain 0.5 -2\n. . . 9 9\nDogs 1 3\nRain 7 7\n")
    train(recipe=f"{TINY}{NO_STAGE_TWO}pretraining.epochs = 0", vectors=vectors)
    table = Sup.load(tmp_path / "sup").word_vectors
    assert table(["rain", "dogs"]).tolist() == [[0.5, -2], [1, 3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"corpus": "missing.txt"}, "no file missing.txt"),
        ({"lines": ["", "!!!"]}, "has no sentence"),
        ({"lines": [ENGLISH[0], "(ROOT (S (NP (NN x))"]}, "tree 2"),
        ({"device": "tpu"}, "Unknown --device"),
        ({"device": "cuda:99"}, "needs GPU 99"),
        ({"epochs": 0}, "above 0"),
        ({"start_from": "shipped"}, "that model's"),
        ({"start_from": "shipped", "recipe": "", "lines": SPANISH}, "these trees have others"),
        ({"start_from": "nowhere"}, "no saved sup model"),
        ({"recipe": "architecture.pointer = false"}, "known_words"),
        ({"recipe": "domain = 'news'"}, "domain must be"),
        ({"recipe": "architecture.tied_words = true"}, "needs pointer = false"),
        ({"recipe": "architecture.control = 'tree'\nstage_two.epochs = 1"}, "Stage 2 needs"),
        ({"recipe": "batch = 0"}, "above 0"),
        ({"dataset": "sst"}, "takes no dataset"),
    ],
)
def test_a_bad_request_names_its_cause(train, options, message):
    with pytest.raises(AdvsupError, match=message):
        train(**options)


@pytest.mark.parametrize(
    ("text", "message"),
    [("rain 1 2\ndogs 1\n", "line 2"), ("rain one\n", "line 1"), ("zzz 1 2", "no word of")],
)
def test_a_bad_vector_file_names_its_fault(train, tmp_path, text, message):
    with pytest.raises(AdvsupError, match=message):
        train(vectors=write(tmp_path / "glove.txt", text))


def test_an_epoch_holds_each_tree_once_and_reads_a_few_shards_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(tree_shards, "SHARD_SIZE", 5)
    trees = [read_tree(f"(S (NN w{number}) (NN x))") for number in range(500)]
    corpus = Corpus.of(list(tree_shards.store_in_shards(iter(trees), tmp_path)), 9)
    batches, read = Batches(corpus, 1, 8, seed=0), []
    monkeypatch.setattr(
        corpus_module, "read_shard", lambda path: read.append(path) or read_shard(path)
    )
    batches[0]
    assert 1 < len(read) <= 16
    seen = [tree for step in range(len(batches)) for tree in batches[step]]
    assert sorted(map(str, seen)) == sorted(map(str, trees))
    assert len(Batches(corpus, 0.5, 8, seed=0)) == (len(batches) + 1) // 2


def test_two_processes_under_torchrun_share_the_batches_and_agree(tmp_path):
    script = write(
        tmp_path / "script.py",
        """
import os, sys, torch
from advsup.cli.main import main
from advsup.sup.training import Trainer

finish, lessons, sizes = Trainer.finish, Trainer._lesson_losses, []
def count(self, common, trees, rng):
    sizes.append(len(trees))
    return lessons(self, common, trees, rng)
def dump(self):
    torch.save((self.model.state_dict(), sizes), f"{os.environ['RANK']}.pt")
    finish(self)
Trainer.finish, Trainer._lesson_losses = dump, count
main()
""",
    )
    corpus, recipe = (
        write(tmp_path / "trees.mrg", ENGLISH[:8]),
        write(tmp_path / "r", TINY + STAGE_TWO),
    )
    launch = (
        "-m torch.distributed.run --nproc-per-node 2 --local-addr 127.0.0.1 --rdzv-backend c10d"
    )
    command = [sys.executable, *launch.split(), "--rdzv-endpoint", "127.0.0.1:0", script]
    done = subprocess.run(
        [*command, "train", "sup", "--corpus", corpus, "--recipe", recipe, "--out", "sup"],
        cwd=tmp_path,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["stage_two"] == ["cvae", "sc", "cr"]
    (first, sizes), (second, _) = (torch.load(tmp_path / f"{rank}.pt") for rank in (0, 1))
    assert set(sizes) == {2}
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert all(
        torch.equal(first[name].half(), one) for name, one in weights(tmp_path / "sup").items()
    )
