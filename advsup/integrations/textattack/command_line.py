"""Runs TextAttack's own commands, with SUP among their choices and `--transformation-from-file`.

TextAttack has no plug-ins. It looks a name up in a table and evaluates the dotted path that it
finds, so a new component needs a row in the table and a place in the `textattack` package.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

import textattack
from textattack import attack_args, augment_args
from textattack.commands import TextAttackCommand
from textattack.commands.attack_command import AttackCommand
from textattack.commands.augment_command import AugmentCommand
from textattack.search_methods import GreedyWordSwapWIR
from textattack.shared.utils import ARGS_SPLIT_TOKEN, load_module_from_file
from textattack.transformations import Transformation

from advsup.errors import AdvsupError
from advsup.integrations.textattack.augment_file import augment_file
from advsup.integrations.textattack.augmenter import SUPAugmenter
from advsup.integrations.textattack.recipe import SUPAttack
from advsup.integrations.textattack.search import OneStepSearch
from advsup.integrations.textattack.transformation import SUPTransformation

_TRANSFORMATIONS = attack_args.BLACK_BOX_TRANSFORMATION_CLASS_NAMES


def run(arguments: Sequence[str]) -> None:
    _register(_TRANSFORMATIONS, "sup", SUPTransformation)
    _register(attack_args.SEARCH_METHOD_CLASS_NAMES, "one-step", OneStepSearch)
    _register(attack_args.ATTACK_RECIPE_NAMES, "sup", SUPAttack)
    _register(augment_args.AUGMENTATION_RECIPE_NAMES, "sup", SUPAugmenter)
    options = _parser().parse_args(arguments)
    command = vars(options).pop("func")
    if isinstance(command, AttackCommand):
        _choose_components(options)
    if isinstance(command, AugmentCommand) and options.recipe == "sup" and not options.interactive:
        augment_file(textattack.AugmenterArgs(**vars(options)))
    else:
        command.run(options)


def _register(table: dict[str, str], name: str, build: Callable[..., object]) -> None:
    setattr(textattack, build.__name__, build)
    table[name] = f"textattack.{build.__name__}"


def _parser() -> ArgumentParser:
    parser = ArgumentParser("advsup-textattack", description="TextAttack's commands, with SUP.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in TextAttackCommand.__subclasses__():
        command.register_subcommand(commands)
    attack = commands.choices["attack"]
    attack.add_argument(
        "--transformation-from-file",
        help="A `.py` file that defines `transformation`. Use `<path>^<name>` for another name.",
    )
    # The defaults are filled in later, when it is known what was given.
    attack.set_defaults(transformation=None, search_method=None)
    return parser


def _choose_components(options: Namespace) -> None:
    sources = {
        "--transformation-from-file": (file := vars(options).pop("transformation_from_file")),
        "--transformation": options.transformation,
        "--recipe": options.attack_recipe,
        "--attack-from-file": options.attack_from_file,
    }
    if len(given := [flag for flag, value in sources.items() if value]) > 1:
        raise AdvsupError(f"{' and '.join(given)} each choose the transformation. Give only one.")

    defaults = textattack.CommandLineAttackArgs
    options.transformation = options.transformation or defaults.transformation
    by_word = options.transformation.partition(ARGS_SPLIT_TOKEN)[0] != "sup"
    if file:
        loaded = _load_transformation(file)

        def transformation_from_file() -> Transformation:
            return loaded

        _register(_TRANSFORMATIONS, "from-file", transformation_from_file)
        options.transformation = "from-file"
        by_word = GreedyWordSwapWIR().check_transformation_compatibility(loaded)
    if not options.search_method:
        options.search_method = defaults.search_method if by_word else "one-step"


def _load_transformation(source: str) -> Transformation:
    file, _, name = source.partition(ARGS_SPLIT_TOKEN)
    path, name = Path(file).expanduser(), name or "transformation"
    if path.suffix != ".py" or not path.is_file():
        raise AdvsupError(f"There is no Python file {file}. Check --transformation-from-file.")
    transformation = getattr(load_module_from_file(str(path)), name, None)
    if not isinstance(transformation, Transformation):
        raise AdvsupError(
            f"{file} defines no transformation named {name!r}. "
            f"Add a line such as `{name} = SUPTransformation()`."
        )
    return transformation
