"""The options that `attack` and `augment` share, declared and checked once."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, TypeVar

from advsup.data.loading import Dataset, is_named
from advsup.errors import AdvsupError
from advsup.paraphrase.bleu import check_threshold
from advsup.paraphrase.kept_terms import KeepChoice, KeptTerms
from advsup.paraphrase.loading import ParaphraserChoice
from advsup.paraphrase.noise import read_noises
from advsup.runs.folder import Run
from advsup.runs.marks import Marks
from advsup.syntax.frequent import check_top_k
from advsup.validity.loading import CheckChoice
from advsup.victims.loading import Model, load_classifier
from advsup.victims.protocol import Classifier
from advsup.victims.querying import read_label_map

Call = TypeVar("Call", bound=Callable[..., Any])
EFFORTS: dict[str, dict[str, Any]] = {
    "paper": {"paraphraser": "sup"},
    "quick": {"paraphraser": "sup,rules,lexical,phrases", "budget": 50},
    "full": {"paraphraser": "sup,rules,lexical,phrases,natural", "budget": 200},
}
_OF_THE_TASK = """dataset model prompt split text_column label_column context_column multi_label
    label_map encoding separator data_dir""".split()


@dataclass(frozen=True, eq=False, repr=False)  # a model's address may hold a password
class AttackSettings:
    """Each field is an argument of `advsup.attack`, and the command's option of that name."""

    model: Model = "bilstm"
    dataset: Dataset = None
    _: KW_ONLY
    split: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    context_column: str | None = None
    multi_label: bool = False
    prompt: str | Path | None = None
    encoding: str | None = None
    separator: str | None = None
    label_map: str | Mapping[str, str] | None = None
    effort: str | None = None
    paraphraser: ParaphraserChoice = None
    parser: str | Path = "builtin"
    top_k: int | None = None
    threshold: float | None = None
    budget: int | None = None
    keep: KeepChoice = None
    noise: str | Sequence[str] | None = None
    check: CheckChoice = "builtin"
    verdicts: str | Path | Marks | None = None
    baseline: str | Path | Run | None = None
    judge: Model | None = None
    limit: int | None = None
    seed: int = 0
    data_dir: str | Path | None = None
    out: str | Path | None = None
    device: str = "auto"
    ray: bool | str | None = None

    def __post_init__(self) -> None:
        for name, value in self._effort_parts().items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, value)
        # From here on the parts speak for the effort, and the terms and marks for their files.
        object.__setattr__(self, "effort", None)
        object.__setattr__(self, "keep", KeptTerms.read(self.keep))
        object.__setattr__(self, "verdicts", self.marks)
        read_noises(self.noise)
        check_top_k(self.templates_tried)
        check_threshold(self.least_bleu)
        read_label_map(self.label_map)
        if self.budget is not None and (type(self.budget) is not int or self.budget < 1):
            raise AdvsupError(
                f"--budget is {self.budget!r}. Give a whole number from 1, or leave it out."
            )
        if self.limit is not None and self.limit < 1:
            raise AdvsupError(f"--limit is {self.limit}. Give 1 or more, or leave it out.")
        if self.prompt and not (isinstance(self.model, str) and self.model.startswith("chat:")):
            raise AdvsupError("--prompt is for a chat model. Give --model chat:MODEL@URL too.")
        if not isinstance(self.ray, bool | str | None):
            raise AdvsupError(f"ray is {self.ray!r}. Give True, False or a cluster's address.")

    def _effort_parts(self) -> dict[str, Any]:
        effort = self._default_effort if self.effort is None else self.effort
        if not isinstance(effort, str) or effort not in EFFORTS:
            raise AdvsupError(f"Unknown effort {effort!r}. Choose {', '.join(EFFORTS)}.")
        return EFFORTS[effort]

    @property
    def _default_effort(self) -> str:
        """SST is the paper's experiment, and whoever chooses a part chooses from that one's."""
        parts = self.paraphraser, self.top_k, self.threshold, self.budget
        is_chosen = any(part is not None for part in parts)
        return "paper" if is_chosen or is_named(self.dataset, "sst") else "quick"

    def load_model(self, model: Model = None) -> Classifier:
        """Load the model under attack, or another that is to be read in the same way."""
        return load_classifier(
            self.model if model is None else model, self.prompt, self.multi_label
        )

    @property
    def flags(self) -> list[str]:
        """Spell the data and the model as a command would, without an object or an address."""
        words = []
        for name in _OF_THE_TASK:
            value, flag = getattr(self, name), f"--{name.replace('_', '-')}"
            if isinstance(value, str | Path) and "://" not in str(value):
                words += [flag, str(value)]
            elif value is True:
                words.append(flag)
            elif name in ("dataset", "model") or isinstance(value, Mapping):
                words += [flag, name.upper()]
        return words

    @property
    def templates_tried(self) -> int:
        return 10 if self.top_k is None else self.top_k

    @property
    def kept_terms(self) -> KeptTerms:
        return KeptTerms.read(self.keep)

    @property
    def marks(self) -> Marks:
        return Marks.read(self.verdicts)

    @property
    def noises(self) -> tuple[str, ...]:
        return read_noises(self.noise)

    @property
    def least_bleu(self) -> float:
        """In a search, the check takes the place of the BLEU filter unless a threshold is given."""
        if self.threshold is None:
            return 0.5 if self.budget is None else 0.0
        return float(self.threshold)

    @property
    def label_pairs(self) -> dict[str, str]:
        return read_label_map(self.label_map)

    @property
    def local_device(self) -> str:
        """A cluster's workers must have the GPUs, but the node that runs the command need not."""
        return "auto" if self.ray and self.device == "cuda" else self.device

    @property
    def has_only_names(self) -> bool:
        """Whether a run may be found again by its settings. A function's name does not say what it
        computes, so a run that was given one resumes only through `out`."""
        listed = (
            self.paraphraser if isinstance(self.paraphraser, list | tuple) else [self.paraphraser]
        )
        return all(isinstance(one, str | Path) for one in (self.model, self.check, *listed))


def taking(settings: type) -> Callable[[Call], Call]:
    """Show the fields of a settings class in place of `**options`, as `help` lists a function."""

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        own = {it.name: it for it in signature.parameters.values() if it.kind != it.VAR_KEYWORD}
        merged = dict(inspect.signature(settings).parameters) | own
        function.__signature__ = signature.replace(parameters=list(merged.values()))
        return function

    return decorate
