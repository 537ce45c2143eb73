"""The calls that can run on Ray. They join an experiment to its executor."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from advsup.attacks.attack import attack as _attack
from advsup.data.loading import Dataset
from advsup.errors import AdvsupError
from advsup.retraining.command import AugmentRun
from advsup.retraining.command import augment as _augment
from advsup.retraining.training_rows import DEFAULT_ROWS
from advsup.runs.folder import Run
from advsup.victims.loading import Model

AnyRun = TypeVar("AnyRun", bound=Run)


def attack(
    model: Model = "bilstm",
    dataset: Dataset = None,
    *,
    split: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    threshold: float | None = None,
    budget: int | None = None,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    label_map: str | Mapping[str, str] | None = None,
    fail_above: float | None = None,
    junit: str | Path | None = None,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
    ray: bool | str | None = False,
) -> Run:
    """Attack `model` with one paraphrase for each of the top-k templates, and save the run.

    With `budget`, search instead, asking about at most that many paraphrases of an example.
    `threshold` defaults to 0.5, or to 0 in a search.

    The arguments are the options of `advsup attack`. `model` and `judge` may also be Python
    objects, and `dataset` a list, a DataFrame or a Dataset; it defaults to the sources of a
    replay, or else to `demo`. With `fail_above`, the run's `passed` says whether it passed.
    `ray` is a Ray cluster's address, or True for the open Ray session or else a new local cluster.
    """
    return _call(_attack, **locals())


def augment(
    model: Model = "bilstm",
    dataset: Dataset = "sst",
    *,
    threshold: float | None = None,
    budget: int | None = None,
    search_rows: int = DEFAULT_ROWS,
    runs: int = 3,
    method: str | None = None,
    data_only: bool = False,
    data_format: str | None = None,
    save_model: str | Path | None = None,
    recipe: str | Path | None = None,
    split: str | None = None,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    label_map: str | Mapping[str, str] | None = None,
    paraphraser: str | Path = "sup",
    parser: str | Path = "builtin",
    top_k: int = 10,
    judge: Model | None = None,
    limit: int | None = None,
    seed: int = 0,
    data_dir: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
    ray: bool | str | None = False,
) -> AugmentRun:
    """Train `model` without and with paraphrases, for each of `runs` seeds, and attack both.

    The arguments are the options of `advsup augment`. The model that is passed in is not changed.
    With `budget`, the attacks search, and so does the paraphrasing of `search_rows` training rows.
    With `data_only`, or a model that cannot be trained, only the augmented file is written.
    `ray` is as for `attack`. The cluster paraphrases the training rows; the rest is local.
    """
    return _call(_augment, **locals())


def _call(
    experiment: Callable[..., AnyRun], ray: bool | str | None, device: str, **options: Any
) -> AnyRun:
    if ray is False or ray is None:
        return experiment(device=device, **options)
    if not isinstance(ray, bool | str):
        raise AdvsupError(f"ray is {ray!r}. Give True, False or a cluster's address.")
    from advsup.integrations.ray import RayExecutor

    executor = RayExecutor("local" if ray is True else ray, device)
    # The workers must have GPUs, but the node that the command runs on need not.
    return experiment(device="auto" if device == "cuda" else device, executor=executor, **options)
