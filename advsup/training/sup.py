"""`advsup train sup`. Importing this loads torch."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from advsup.errors import AdvsupError
from advsup.files import file_hash
from advsup.neural import devices, processes, saving
from advsup.neural.recipes import apply_recipe, apply_values
from advsup.progress import notify
from advsup.sup.corpus import Corpus
from advsup.sup.model import SHIPPED, Sup
from advsup.sup.settings import SupSettings
from advsup.sup.training import History, Trainer
from advsup.sup.vocabulary import Vocabulary
from advsup.sup.word_vectors import WordTable, vector_width
from advsup.syntax import frequent
from advsup.training.sup_corpora import CorpusReader

# A model that is trained further keeps these, unless the recipe says otherwise.
_INHERITED = ("name", "longest", "constant_rate", "architecture", "sizes", "noise", "weights")
# Fine-tuning mixes in this many shards of the corpus, so that questions are not forgotten.
_REPLAYED_SHARDS = 12
_ENGLISH_LABELS = {"S", "NP", "VP"}
_SHUFFLE_WITHOUT_RULES = 0.9
_KNOWN_WORDS_WITH_VECTORS = 30_000
_FEW_STEPS = 1000


def train_sup(
    out: Path,
    recipe: str | Path | None,
    seed: int | None,
    data_dir: str | Path | None,
    *,
    corpus: str | Path | None = None,
    start_from: str | Path | None = None,
    epochs: float | None = None,
    vectors: str | Path | None = None,
    parser: str | Path = "builtin",
    cache: str | Path | None = None,
) -> dict[str, Any]:
    start = SHIPPED if start_from == "shipped" else _path(start_from)
    settings = _settings(recipe, start, seed, epochs, _path(vectors))
    chosen, cache_folder = devices.current(), _path(cache) or out / "parses"
    with processes.process_group(chosen):
        with processes.first_process_first():
            corpora = CorpusReader(cache_folder, parser, data_dir, settings.seed)
            general, domain, mixed = _read(corpora, _path(corpus), settings)
        settings = _for_labels(settings, general.census.labels, start)
        trainer = _trainer(settings, general, start, _path(vectors), out, chosen)
        if not start:
            trainer.stage_one("pre-training", general, settings.pretraining)
        if start or not corpus:
            trainer.stage_one("fine-tuning", mixed, settings.fine_tuning)
        trainer.stage_two(general, cache_folder)
        history = trainer.history
        history.sentences += len(general) if corpus or not start else 0
        if not processes.rank():
            out.mkdir(parents=True, exist_ok=True)
            frequent.save_templates(domain.census.top_templates(frequent.STORED), out)
            if history.steps < _FEW_STEPS:
                notify(
                    f"The model has had only {history.steps} steps, too few to write well. "
                    "Raise --epochs, or adapt the shipped model with --from shipped."
                )
        trainer.finish()
    return asdict(history)


def _path(name: str | Path | None) -> Path | None:
    return Path(name).expanduser() if name else None


def _settings(
    recipe: str | Path | None,
    start: Path | None,
    seed: int | None,
    epochs: float | None,
    vectors: Path | None,
) -> SupSettings:
    base = SupSettings()
    if start:
        stored = saving.read_config(start, "sup").get("settings", {})
        base = apply_values(base, {key: stored[key] for key in _INHERITED if key in stored})
    settings = apply_recipe(base, recipe)
    if start and (
        vectors or (settings.architecture, settings.sizes) != (base.architecture, base.sizes)
    ):
        raise AdvsupError(
            "With --from, the architecture, sizes and word vectors are that model's. "
            "Leave them out of the recipe and the command, or train from nothing."
        )
    changes: dict[str, Any] = {} if seed is None else {"seed": seed}
    if epochs is not None:
        if not 0 < epochs < float("inf"):
            raise AdvsupError(f"--epochs is {epochs}. Give a number above 0.")
        changes["fine_tuning" if start else "pretraining"] = {"epochs": epochs}
    if vectors:
        known_words = settings.architecture.known_words or _KNOWN_WORDS_WITH_VECTORS
        changes["architecture"] = {"known_words": known_words}
        changes["sizes"] = {"word_vector": vector_width(vectors)}
    settings = apply_values(settings, changes)
    settings.check()
    return settings


def _read(
    corpora: CorpusReader, own_file: Path | None, settings: SupSettings
) -> tuple[Corpus, Corpus, Corpus]:
    """Read three corpora: everything, the domain, and the domain with some of the rest."""
    if own_file:
        general = domain = mixed = Corpus.of(corpora.of_file(own_file), settings.longest)
    else:
        rest = Corpus.of(corpora.named(settings.corpus), settings.longest)
        domain = Corpus.of(corpora.domain(settings.domain), settings.longest)
        general, mixed = rest + domain, rest.sample(_REPLAYED_SHARDS, settings.seed) + domain
    if not len(general):
        raise AdvsupError(
            f"{own_file or 'The corpus'} has no sentence of up to {settings.longest} tokens. "
            "Give lines of text or bracketed trees, or raise `longest` in the recipe."
        )
    return general, domain, mixed


def _for_labels(settings: SupSettings, labels: set[str], start: Path | None) -> SupSettings:
    """The tree rules are written for English and the Penn Treebank's labels."""
    if not settings.architecture.rules or labels >= _ENGLISH_LABELS:
        return settings
    if start:
        raise AdvsupError(
            "That model was trained on the Penn Treebank's labels, and these trees have others. "
            "Leave out --from, to train from nothing."
        )
    notify("These are not the Penn Treebank's labels, so shuffling replaces the English rules.")
    return replace(
        settings,
        architecture=replace(settings.architecture, rules=False),
        noise=replace(settings.noise, shuffle=_SHUFFLE_WITHOUT_RULES),
    )


def _trainer(
    settings: SupSettings,
    corpus: Corpus,
    start: Path | None,
    vectors: Path | None,
    out: Path,
    device: torch.device,
) -> Trainer:
    if start:
        history = History(**saving.read_config(start, "sup").get("history", {}))
        return Trainer(Sup.load(start), settings, history, out, device, saving.fingerprint(start))
    torch.manual_seed(settings.seed)
    vocabulary = Vocabulary.of(corpus.census, settings.architecture)
    model = Sup(vocabulary, settings.sizes, settings.architecture)
    if isinstance(model.word_vectors, WordTable):
        if vectors:
            found = model.word_vectors.start_from_file(vectors)
            notify(f"{vectors.name} has vectors for {found} of {len(vocabulary.known) - 2} words.")
        else:
            model.word_vectors.start_from_pieces()
    return Trainer(model, settings, History(), out, device, file_hash(vectors) if vectors else "")
