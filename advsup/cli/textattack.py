"""Starts the `advsup-textattack` command."""

import sys

from advsup.errors import AdvsupError
from advsup.progress import notify


def main() -> None:
    try:
        from advsup.integrations.textattack.command_line import run

        run(sys.argv[1:])
    except AdvsupError as error:
        notify(f"Error: {error}")
        sys.exit(2)
