"""Everything that a recipe can set. The defaults are the shipped model's; see recipes/sup/."""

from dataclasses import dataclass, field

from advsup.errors import AdvsupError

_CORPUS = {
    "rotten_tomatoes.txt.gz": 18_000,
    "subj.txt": 3_000,
    "imdb.txt.gz": 12_000,
    "news_1b.txt.gz": 5_000,
    "yelp.txt.gz": 6_000,
    "quora_questions.txt": 16_000,
    "masc.train.mrg.gz": 20_000,
}


@dataclass(frozen=True)
class Architecture:
    # Copy words from the source, or write each from the latent vector as the paper does.
    pointer: bool = True
    # Learn from the English tree rules, and so learn to decline a template.
    rules: bool = True
    # What the decoder is told: "template", "tree" (SUP-F) or "none" (the VAE).
    control: str = "template"
    # "tree" is the paper's encoder; "sequence" is SIVAE's autoencoder of the brackets.
    syntax_encoder: str = "tree"
    # As in the VAE and SIVAE. SUP's decoder starts from zero.
    latent_starts_decoder: bool = False
    # How many words get a trained vector. With 0, words are read as MiniLM's frozen pieces.
    known_words: int = 0
    # Without the pointer: keep those vectors as they start, and score the next word with them.
    tied_words: bool = False

    def check(self) -> None:
        if self.control not in {"template", "tree", "none"}:
            fault = 'control must be "template", "tree" or "none"'
        elif self.syntax_encoder not in {"tree", "sequence"}:
            fault = 'syntax_encoder must be "tree" or "sequence"'
        elif not self.pointer and (self.rules or not self.known_words):
            fault = "without the pointer, known_words must be above 0 and rules must be false"
        elif self.pointer and self.tied_words:
            fault = "tied_words needs pointer = false"
        elif self.pointer and (
            self.control == "none" or self.syntax_encoder != "tree" or self.latent_starts_decoder
        ):
            fault = (
                "the pointer needs the tree encoder, a control, and a decoder that starts from zero"
            )
        else:
            return
        raise AdvsupError(f"In the recipe's [architecture], {fault}.")


@dataclass(frozen=True)
class Sizes:
    width: int = 192
    layers: int = 2
    syntax: int = 96
    latent: int = 64
    dropout: float = 0.1
    word_vector: int = 300


@dataclass(frozen=True)
class Noise:
    """These say how often each kind of lesson is drawn, and how much of a sentence is hidden."""

    shuffle: float = 0.08
    # The share of lessons that are rough rewrites.
    loosen: float = 0.33
    undo_rule: float = 0.35
    drop_function_word: float = 0.15
    drop_features: float = 0.05
    word_dropout: float = 0.0


@dataclass(frozen=True)
class LossWeights:
    """All but `fit` are the paper's."""

    reconstruction: float = 5.0
    kl: float = 0.3
    bag_of_words: float = 0.5
    syntax_control: float = 2.5
    cycle: float = 1.0
    fit: float = 5.0
    kl_midpoint: int = 2500
    kl_slope: float = 0.001


@dataclass(frozen=True)
class Phase:
    epochs: float
    learning_rate: float


@dataclass(frozen=True)
class StageTwo(Phase):
    # The other template is drawn uniformly from this many of the most frequent.
    templates: int = 40
    temperature: float = 1.0


@dataclass(frozen=True)
class EvaluatorSettings(Phase):
    width: int = 128


@dataclass(frozen=True)
class SupSettings:
    # The model's row in a report.
    name: str = "SUP-T"
    # How many lines to draw from each file of the data folder's corpus/, or treebanks/ for trees.
    corpus: dict[str, int] = field(default_factory=_CORPUS.copy)
    # The training sentences that join the corpus, and that fine-tuning is on: "sst" or "quora".
    domain: str = "sst"
    longest: int = 50
    batch: int = 64
    # Plain Adam at a constant rate, as in the paper, in place of AdamW with warm-up and decay.
    constant_rate: bool = False
    pretraining: Phase = Phase(4.0, 2e-3)
    fine_tuning: Phase = Phase(2.0, 3e-4)
    evaluator: EvaluatorSettings = EvaluatorSettings(1.0, 3e-3)
    stage_two: StageTwo = StageTwo(0.0, 1e-4)
    architecture: Architecture = Architecture()
    sizes: Sizes = Sizes()
    noise: Noise = Noise()
    weights: LossWeights = LossWeights()
    seed: int = 0

    def check(self) -> None:
        self.architecture.check()
        if self.domain not in {"sst", "quora"}:
            raise AdvsupError('In the recipe, domain must be "sst" or "quora".')
        if self.stage_two.epochs and self.architecture.control != "template":
            raise AdvsupError(
                'Stage 2 needs control = "template". Set that, or stage_two.epochs = 0.'
            )
        sizes = self.sizes
        needed = (self.batch, self.longest, self.stage_two.templates, self.stage_two.temperature)
        if not all((*needed, sizes.width, sizes.layers, sizes.syntax, sizes.latent)):
            raise AdvsupError(
                "In the recipe, batch, longest, the sizes, and stage 2's templates and "
                "temperature must be above 0."
            )
        if sizes.width % 2:
            raise AdvsupError("In the recipe, sizes.width must be even.")
