"""`advsup train`. Each trainer is imported when called, because it loads torch."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal

from advsup.data.corpus import HeldOut, read_corpus
from advsup.data.location import data_file
from advsup.data.sst import load_sst, training_phrases
from advsup.errors import AdvsupError
from advsup.neural.recipes import Settings, apply_recipe
from advsup.syntax import frequent
from advsup.syntax.parse_cache import parse_with_cache
from advsup.syntax.template import top_templates
from advsup.text.sentences import split_sentences

DataDir = str | Path | None
_LONGEST_TRAINING_SENTENCE = 60


def train(
    kind: Literal["parser", "sup", "classifier"],
    *,
    out: str | Path | None = None,
    recipe: str | Path | None = None,
    seed: int | None = None,
    data_dir: DataDir = None,
) -> dict[str, Any]:
    """Train a built-in model into `out` (default `models/<kind>`), and return its scores."""
    trainers = {"parser": _train_parser, "sup": _train_sup, "classifier": _train_classifier}
    if kind not in trainers:
        raise AdvsupError(f"Cannot train {kind!r}. Choose one of: {', '.join(trainers)}.")
    folder = Path(out) if out else Path("models") / kind
    if folder.is_file() or any(
        (folder / name).exists() for name in ("config.json", "model.safetensors")
    ):
        raise AdvsupError(f"{folder} already holds a model or a file. Choose another --out.")
    return trainers[kind](folder, recipe, seed, data_dir)


def _settings(defaults: Settings, recipe: str | Path | None, seed: int | None) -> Settings:
    settings = apply_recipe(defaults, recipe)
    return settings if seed is None else replace(settings, seed=seed)


def _train_parser(
    out: Path, recipe: str | Path | None, seed: int | None, data_dir: DataDir
) -> dict[str, Any]:
    from advsup.syntax.parser_training import ParserSettings, train_parser

    settings = _settings(ParserSettings(), recipe, seed)
    files = {
        name: data_file(data_dir, f"treebanks/{name}")
        for name in (*settings.train, *settings.evaluate)
    }
    return train_parser(files, out, settings)


def _train_sup(
    out: Path, recipe: str | Path | None, seed: int | None, data_dir: DataDir
) -> dict[str, Any]:
    from advsup.sup.training import SupSettings, train_stage_one
    from advsup.syntax.builtin_parser import BuiltinParser

    settings = _settings(SupSettings(), recipe, seed)
    files = {data_file(data_dir, f"corpus/{name}"): size for name, size in settings.corpus.items()}
    splits = {
        name: load_sst(name, data_dir).examples for name in ("train", "reserved", "dev", "test")
    }
    domain_texts = [example.text for example in splits.pop("train")]
    held_out = HeldOut(example.text for examples in splits.values() for example in examples)
    corpus_texts = [
        text
        for path, size in files.items()
        for text in read_corpus(path, size, held_out, settings.seed)
    ]

    def words(texts: list[str]) -> list[list[str]]:
        sentences = (one.words for text in texts for one in split_sentences(text))
        return [one for one in sentences if len(one) <= _LONGEST_TRAINING_SENTENCE]

    parser, cache = BuiltinParser.load(), out / "parses"
    domain = parse_with_cache(parser, words(domain_texts), cache, "Parsing SST")
    corpus = parse_with_cache(
        parser.in_low_precision(), words(corpus_texts), cache, "Parsing the corpus"
    )
    frequent.save_templates(top_templates(domain, frequent.STORED), out)
    train_stage_one(corpus, domain, out, settings)
    return {"corpus_sentences": len(corpus), "sst_sentences": len(domain)}


def _train_classifier(
    out: Path, recipe: str | Path | None, seed: int | None, data_dir: DataDir
) -> dict[str, Any]:
    from advsup.victims.training import ClassifierSettings, accuracy, train_classifier

    settings = _settings(ClassifierSettings(), recipe, seed)
    held_out = {name: load_sst(name, data_dir).examples for name in ("dev", "test")}
    checkpoint = out / "checkpoint.safetensors"
    classifier = train_classifier(training_phrases(data_dir), settings, checkpoint)
    scores = {f"{name}_accuracy": accuracy(classifier, rows) for name, rows in held_out.items()}
    classifier.save(out, {"settings": asdict(settings), "scores": scores})
    checkpoint.unlink(missing_ok=True)
    return scores
