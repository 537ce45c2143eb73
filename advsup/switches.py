"""Environment variables that turn a feature off."""

import os


def is_switched_off(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in {"off", "0", "false", "no", "none"}
