"""`advsup train`. Each trainer is imported when called, because it loads torch."""

from pathlib import Path
from typing import Any, Literal

from advsup.errors import AdvsupError
from advsup.neural.devices import using

# The further options of each kind, with their defaults.
OPTIONS: dict[str, dict[str, Any]] = {
    "parser": {},
    "sup": dict.fromkeys(["corpus", "start_from", "epochs", "vectors", "cache"])
    | {"parser": "builtin"},
    "classifier": {"dataset": "sst"}
    | dict.fromkeys(["text_column", "label_column", "encoding", "separator"]),
    "check": {"labels": Path("recipes/check/labels.tsv.gz")},
    "natural": {
        "wordings": Path("recipes/natural/wordings.jsonl.gz"),
        "labels": Path("recipes/check/labels.tsv.gz"),
    },
}


def train(
    kind: Literal["parser", "sup", "classifier", "check", "natural"],
    *,
    out: str | Path | None = None,
    recipe: str | Path | None = None,
    seed: int | None = None,
    data_dir: str | Path | None = None,
    device: str = "auto",
    **options: Any,
) -> dict[str, Any]:
    """Train a built-in model into `out` (default `models/<kind>`), and return its scores.

    `options` are the further ones of that kind's command. For `sup`: `corpus`, `start_from`
    (`--from`), `epochs`, `vectors`, `parser` and `cache`. For `classifier`: `dataset`,
    `text_column`, `label_column`, `encoding` and `separator`. For `check`: `labels`. For
    `natural`: `wordings` and `labels`.
    """
    if kind not in OPTIONS:
        raise AdvsupError(f"Cannot train {kind!r}. Choose one of: {', '.join(OPTIONS)}.")
    if unknown := options.keys() - OPTIONS[kind]:
        raise AdvsupError(f"Training a {kind} takes no {min(unknown)}. Leave it out.")
    folder = Path(out).expanduser() if out else Path("models") / kind
    if folder.is_file() or any(
        (folder / name).exists() for name in ("config.json", "model.safetensors")
    ):
        raise AdvsupError(f"{folder} already holds a model or a file. Choose another --out.")
    options = OPTIONS[kind] | options
    with using(device):
        if kind == "sup":
            from advsup.training.sup import train_sup

            return train_sup(folder, recipe, seed, data_dir, **options)
        if kind == "classifier":
            from advsup.training.classifier import train_on_dataset

            dataset = options.pop("dataset")
            return train_on_dataset(dataset, folder, recipe, seed, data_dir=data_dir, **options)
        if kind == "check":
            from advsup.training.check.training import train_check

            return train_check(folder, recipe, seed, data_dir, **options)
        if kind == "natural":
            from advsup.training.natural.training import train_natural

            return train_natural(folder, recipe, seed, data_dir, **options)
        from advsup.training.parser import train_parser

        return train_parser(folder, recipe, seed, data_dir)
