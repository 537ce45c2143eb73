import random
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

import advsup
from advsup.errors import AdvsupError
from advsup.neural.seq2seq import Seq2Seq
from advsup.paraphrase.loading import load_paraphrasers
from advsup.paraphrase.natural import generator
from advsup.paraphrase.natural.branching import likely_swaps
from advsup.paraphrase.natural.phrase_writer import PhraseWriter, Request, Written
from advsup.syntax.template import Template
from advsup.training.check import sets
from advsup.training.natural.templates import template_lessons
from advsup.training.natural.wordings import Wording, write_wordings

WORDS = "the film room was is big large small tiny very".split()
TEXTS = ["the film was big", "the room is very small"]


@pytest.fixture
def tiny_t5():
    """A seeded T5 with one piece for each word."""
    pieces = ["<pad>", "</s>", "<unk>", *(f"▁{word}" for word in WORDS)]
    tokenizer = Tokenizer(models.WordLevel({it: at for at, it in enumerate(pieces)}, "<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "$A </s>", special_tokens=[("</s>", 1)]
    )
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    names = ["input_ids", "attention_mask"]
    wrapped = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_input_names=names, **special
    )
    wrapped.save_pretrained("tiny")
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
    config = T5Config(len(pieces), **sizes, decoder_start_token_id=0, tie_word_embeddings=True)
    T5ForConditionalGeneration(config).save_pretrained("tiny")
    return str(Path("tiny").absolute())


def test_an_edits_confidence_is_the_models_probability_of_it(tiny_t5):
    network = Seq2Seq(tiny_t5, torch.device("cpu"))
    found = likely_swaps(network, TEXTS, TEXTS, least=0.002, width=16)
    assert sum(map(len, found)) > 10
    for text, swaps in zip(TEXTS, found, strict=True):
        source = network.tokenizer(text, return_tensors="pt").input_ids
        for swap in swaps:
            changed = text[: swap.start] + swap.replacement + text[swap.end :]
            ids = network.tokenizer(changed, return_tensors="pt").input_ids
            chances = network.model(source, labels=ids).logits.softmax(-1).gather(2, ids[..., None])
            # Its own pieces, and the one with which it takes up the sentence again.
            first = len(text[: swap.start].split())
            expected = chances[0, first : first + len(swap.replacement.split()) + 1].prod().item()
            assert swap.confidence == pytest.approx(expected, abs=1e-4) and expected >= 0.002


def test_training_teaches_the_written_wordings(tiny_t5, tiny_sst):
    for name in (*sets.WHOLE_SETS, sets.NATURAL, "corpus/own.txt"):
        (tiny_sst / name).parent.mkdir(exist_ok=True)
        (tiny_sst / name).write_text("\n".join(TEXTS) if "own" in name else "source\n")
    wordings = [
        Wording("corpus/own.txt", 0, TEXTS[0], 13, 16, "large", "written"),
        Wording("corpus/own.txt", 0, TEXTS[0], 13, 16, "small", "bad"),
        Wording("corpus/own.txt", 1, TEXTS[1], 12, 22, "tiny", "written"),
    ]
    write_wordings(Path("wordings.jsonl"), wordings)
    Path("labels.tsv").write_text("")
    Path("recipe.toml").write_text(f"base = '{tiny_t5}'\nepochs = 120\nlearning_rate = 0.02")
    files = {"wordings": "wordings.jsonl", "labels": "labels.tsv", "recipe": "recipe.toml"}
    assert advsup.train("natural", out="mine", data_dir=tiny_sst, **files)["training pairs"] == 2
    [trained] = load_paraphrasers("natural:mine")
    best = [max(found, key=lambda one: one.confidence) for found in trained.swaps(TEXTS)]
    assert [one[:3] for one in best] == [(13, 16, "large"), (12, 22, "tiny")]


def test_training_on_templates_leaves_out_test_questions_and_pairs_that_differ(tiny_t5, tiny_sst):
    files = dict.fromkeys((*sets.WHOLE_SETS, sets.NATURAL), "source\n")
    rows = [
        "source\treference",
        "how can i learn french ?\thow do i learn french ?",
        "who won the cup ?\twho lost the war ?",
        "why is it so hot ?\twhy is it this hot ?",
    ]
    files["paraphrase/qqp_pos.train.tsv"] = "\n".join(rows)
    files["paraphrase/qqp_pos.test.tsv"] = f"{rows[0]}\nwhy is it so hot ?\twhen ?\n"
    for name, text in files.items():
        (tiny_sst / name).parent.mkdir(exist_ok=True)
        (tiny_sst / name).write_text(text)
    asked = Template.read("(SBARQ(WHADVP)(SQ)(.))")
    assert sorted(template_lessons(0, tiny_sst, random.Random(0))) == [
        (Request("how can i learn french?", asked), ["how", "do i learn french", "?"]),
        (Request("how do i learn french?", asked), ["how", "can i learn french", "?"]),
    ]
    Path("recipe.toml").write_text(f"base = '{tiny_t5}'\ntemplates = true")
    advsup.train("natural", out="mine", data_dir=tiny_sst, recipe="recipe.toml")
    [trained] = load_paraphrasers("natural:mine")
    assert trained.follows_templates and trained.card["sentences"] == 2


def test_the_phrase_writer_writes_what_it_was_taught_with_the_probability_that_it_learnt(tiny_t5):
    network = Seq2Seq(tiny_t5, torch.device("cpu"))
    # The tiny model can tell labels apart only if it has their pieces.
    two, three = Template("S", ("film ", "was ")), Template("S", ("big ", "film ", "was "))
    lessons = [
        (Request(TEXTS[1], two), ["the room", "is tiny"]),
        (Request(TEXTS[1], three), ["very small", "is", "the room"]),
        (Request(TEXTS[0], two), ["the film", "was very very large"]),
    ]
    writer, model = PhraseWriter(network), network.model.requires_grad_()
    model.shared.requires_grad_(False)
    optimiser = torch.optim.Adam(model.parameters(), 0.003)
    for _ in range(120):
        optimiser.zero_grad()
        writer.loss(lessons).backward()
        optimiser.step()

    requests = [request for request, _ in lessons]
    for lesson, written in zip(lessons, writer.write(requests), strict=True):
        assert written.text == " ".join(lesson[1])
        scored = len(written.text.split()) + len(lesson[1])
        assert -written.log_probability == pytest.approx(
            scored * writer.loss([lesson]).item(), abs=1e-3
        )
    [other, long] = writer.write(
        [requests[0]._replace(detour=1, rank=1), Request("big " * 200, two)]
    )
    assert other.text.startswith("the room ") and other.text.split()[2] != "is" and long is None


def test_an_output_counts_only_in_its_template_and_insisting_searches_further(monkeypatch):
    written = {
        (0, 0): Written("why did anna leave ?", -1),
        (0, 1): Written("did anna leave ?", -2),
        (1, 1): Written("has anna gone ?", -4),
        (2, 1): Written("has anna left ?", -3),
    }
    monkeypatch.setattr(PhraseWriter, "__init__", lambda *_: None)
    monkeypatch.setattr(PhraseWriter, "write", lambda _, some: [written.get(it[2:]) for it in some])
    monkeypatch.setattr(generator, "load_generator", lambda *_: SimpleNamespace(network=None))
    templates = ["(SBARQ(WHADVP)(SQ)(.))", "NP VP ."]
    [[found]] = advsup.paraphrase(["Did Anna leave?"], template=templates, paraphraser="natural-t")
    assert found.text == "Why did Anna leave?"

    [model] = load_paraphrasers("natural-t")
    texts = ["Did Anna leave ?", "Has he gone ?", "Did he go ?"]
    source, *exemplars = model.parser.parse([one.split() for one in texts])
    assert model.imitate([source] * 2, exemplars, insist=False) == [None, None]
    insisted = model.imitate([source] * 2, exemplars, insist=True)
    # The one output in the second template is a copy, so the likeliest stands.
    assert [leaves[-2].word for leaves in insisted] == ["left", "leave"]


def test_the_shipped_model_turns_a_question_into_the_kind_that_is_asked_for():
    asked = "What is the best way to learn Spanish?"
    [[found]] = advsup.paraphrase(
        [asked], template="(SBARQ(WHADVP)(SQ)(.))", paraphraser="natural-t"
    )
    assert found.text.startswith("How ") and "learn Spanish" in found.text


def test_a_users_model_goes_through_the_same_code(tiny_t5, follow_steps):
    [own] = load_paraphrasers(f"hf:{tiny_t5}")
    [found] = own.every_paraphrase(TEXTS[:1], [])
    assert found and own.name.startswith("hf:tiny@")
    assert all(follow_steps(TEXTS[0], one.steps) == one.text for one in found)


def test_a_model_that_cannot_write_is_refused():
    with pytest.raises(AdvsupError, match="no encoder-decoder"):
        load_paraphrasers("hf:cross-encoder/nli-deberta-v3-xsmall")


def test_a_second_run_reads_the_cache_and_loads_no_model(tiny_t5, cache_folder, monkeypatch):
    [own] = load_paraphrasers(f"hf:{tiny_t5}")
    first = own.every_paraphrase(TEXTS, [])
    monkeypatch.setattr(generator, "load_generator", None)
    assert own.every_paraphrase(TEXTS, []) == first
