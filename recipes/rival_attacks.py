"""Builds TextAttack's own word and character attacks, as far as they run offline on a CPU."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from textattack import Attack
from textattack.constraints.overlap import LevenshteinEditDistance
from textattack.constraints.pre_transformation import RepeatModification, StopwordModification
from textattack.constraints.semantics.sentence_encoders import SentenceEncoder
from textattack.goal_functions import UntargetedClassification
from textattack.models.wrappers import ModelWrapper
from textattack.search_methods import GreedyWordSwapWIR
from textattack.shared.utils import device, set_seed
from textattack.transformations import (
    CompositeTransformation,
    WordSwap,
    WordSwapMaskedLM,
    WordSwapNeighboringCharacterSwap,
    WordSwapRandomCharacterDeletion,
    WordSwapRandomCharacterInsertion,
    WordSwapRandomCharacterSubstitution,
    WordSwapWordNet,
)
from torch.nn import functional

from advsup.attacks.per_template import PerTemplateAttack
from advsup.attacks.trial import Trial
from advsup.errors import AdvsupError
from advsup.evaluation.similarity import embed
from advsup.hub import load_pretrained
from advsup.neural import pieces
from advsup.paraphrase.bleu import sentence_bleu
from advsup.paraphrase.candidate import Candidate
from advsup.paraphrase.steps import aligned_step

MASKED_MODEL = "distilbert/distilbert-base-uncased"
_MASKED_CANDIDATES = 20
_NEIGHBOURS = 8
_LEAST_SIMILARITY = 0.8
# A transformation, its constraints, and how the words are ranked.
Parts = tuple[Any, list[Any], str]


class _MaskedSwap(WordSwapMaskedLM):
    def _encode_text(self, text: list[str]) -> Any:
        """Pad to the longest text, where TextAttack pads every text to 512 pieces."""
        options = {"truncation": True, "padding": True, "return_tensors": "pt"}
        return self._lm_tokenizer(text, max_length=self.max_length, **options).to(device)


class _Similarity(SentenceEncoder):
    """Uses S-BERT in place of the Universal Sentence Encoder, which needs TensorFlow."""

    def encode(self, sentences: list[str]) -> Any:
        distinct = list(dict.fromkeys(sentences))
        vectors = dict(zip(distinct, embed(distinct), strict=True))
        return torch.stack([vectors[one] for one in sentences])


class _WordNetSwap(WordSwapWordNet):
    def __init__(self) -> None:
        """Skip TextAttack's download of the multilingual data, which English does not need."""
        from nltk.corpus import wordnet

        try:
            wordnet.ensure_loaded()
        except LookupError as error:
            raise AdvsupError(
                "WordNet's data is not installed. Run `python -m nltk.downloader wordnet`."
            ) from error
        self.language = "eng"


class _NeighbourSwap(WordSwap):
    """Swaps a word for those nearest to it among MiniLM's piece vectors."""

    def __init__(self) -> None:
        super().__init__()
        known = pieces.tokenizer().get_vocab()
        self._words = sorted(word for word in known if word.isascii() and word.isalpha())
        self._rows = {word: at for at, word in enumerate(self._words)}
        vectors = pieces.standard_vectors(torch.device("cpu"))
        self._vectors = functional.normalize(vectors[[known[word] for word in self._words]])

    def _get_replacement_words(self, word: str) -> list[str]:
        if (at := self._rows.get(word.lower())) is None:
            return []
        nearest = (self._vectors @ self._vectors[at]).topk(_NEIGHBOURS + 1).indices[1:]
        words = [self._words[one] for one in nearest.tolist()]
        return [one.capitalize() for one in words] if word.istitle() else words


def _masked_lm() -> Parts:
    """Build BAE-R with a smaller model, fewer candidates and no part-of-speech tagger."""
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model = load_pretrained(AutoModelForMaskedLM, MASKED_MODEL)
    model.config.model_type = "bert"  # TextAttack knows these word pieces only by that name
    swap = _MaskedSwap(
        masked_language_model=model,
        tokenizer=load_pretrained(AutoTokenizer, MASKED_MODEL),
        max_candidates=_MASKED_CANDIDATES,
        min_confidence=0.0,
    )
    return swap, [_Similarity(_LEAST_SIMILARITY, window_size=15)], "delete"


def _deepwordbug() -> Parts:
    swaps = [
        WordSwapNeighboringCharacterSwap(),
        WordSwapRandomCharacterSubstitution(),
        WordSwapRandomCharacterDeletion(),
        WordSwapRandomCharacterInsertion(),
    ]
    return CompositeTransformation(swaps), [LevenshteinEditDistance(30)], "unk"


def _wordnet() -> Parts:
    """Build PWWS's swaps without its ranking, which can use up the whole budget."""
    return _WordNetSwap(), [], "unk"


def _embedding() -> Parts:
    """Build TextFooler's swaps without its counter-fitted vectors or its constraints."""
    return _NeighbourSwap(), [], "delete"


RIVALS: dict[str, Callable[[], Parts]] = {
    "masked-lm": _masked_lm,
    "deepwordbug": _deepwordbug,
    "wordnet": _wordnet,
    "embedding": _embedding,
}


def build_rival(name: str, model: ModelWrapper, budget: int) -> Attack:
    """Build an attack with scikit-learn's stop words, so that no result depends on NLTK's data."""
    transformation, constraints, ranking = RIVALS[name]()
    constraints += [RepeatModification(), StopwordModification(ENGLISH_STOP_WORDS)]
    # TextAttack counts the source as a query.
    goal = UntargetedClassification(model, query_budget=budget + 1)
    return Attack(goal, constraints, transformation, GreedyWordSwapWIR(ranking))


@dataclass(frozen=True)
class RivalAttack(PerTemplateAttack):
    """Offers the text on which `rival` ended as the one candidate. Both must ask the same model."""

    name: str
    rival: Attack

    def candidates(self, trials: Sequence[Trial]) -> list[list[Candidate]]:
        return list(map(self._last_text, trials))

    def _last_text(self, trial: Trial) -> list[Candidate]:
        goal, source = self.rival.goal_function, trial.outcome.text
        set_seed(self.settings.seed)
        self.rival.clear_cache()
        text = self.rival.attack(source, int(goal.model([source])[0].argmax())).perturbed_text()
        trial.outcome.queries = goal.num_queries - 1
        candidate = Candidate.of(text, [aligned_step(self.name, source, text)])
        candidate.bleu = sentence_bleu(source, text)
        return [candidate] if text != source else []
