"""popnet train, which the two scripts in training/ call."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import Field, fields
from typing import Any

from popnet.train.recipes import build_settings, recipe_names
from popnet.train.settings import ARCHITECTURES


def add_arguments(parser: ArgumentParser) -> None:
    architectures = parser.add_subparsers(
        dest="architecture", help="name one to give it settings; with neither, gpt2"
    )
    for name, kind in ARCHITECTURES.items():
        command = architectures.add_parser(name, argument_default=SUPPRESS)
        about = (
            f"a YAML file of settings, or one of {', '.join(recipe_names(name))}; flags override it"
        )
        command.add_argument("--recipe", help=about)
        for setting in fields(kind):
            command.add_argument(f"--{setting.name.replace('_', '-')}", **_flag(setting))


def run(arguments: Namespace) -> None:
    kind = ARCHITECTURES[arguments.architecture or "gpt2"]
    flags = {f.name: getattr(arguments, f.name) for f in fields(kind) if f.name in arguments}
    settings = build_settings(kind, getattr(arguments, "recipe", None), flags)

    from popnet.train.run import train

    train(settings)


def _flag(setting: Field[Any]) -> dict[str, Any]:
    about, allowed = setting.metadata["about"], setting.metadata["allowed"]
    if isinstance(setting.default, tuple):
        return {"help": about, "nargs": "+", "action": "extend"}
    about += "" if setting.default is None else f" (default: {setting.default})"
    if isinstance(setting.default, bool):
        return {"help": about, "action": BooleanOptionalAction}
    if allowed and not isinstance(allowed[0], str):
        return {"help": about, "type": type(allowed[0]), "metavar": "N"}
    return {"help": about, "choices": allowed}
