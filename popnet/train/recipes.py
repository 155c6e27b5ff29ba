"""Recipes: a run's settings as YAML, under the flags that override them."""

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from popnet.errors import PopNetError
from popnet.locate import RECIPES
from popnet.settings_file import read_settings_file
from popnet.train.settings import Settings


def recipe_names(architecture: str) -> list[str]:
    return sorted(path.stem for path in RECIPES.glob(f"*-{architecture}.yaml"))


def build_settings(kind: type[Settings], recipe: str | None, flags: dict[str, Any]) -> Settings:
    values = (_read_recipe(recipe) if recipe else {}) | flags
    known = {setting.name: setting for setting in fields(kind)}
    for name, value in values.items():
        if name not in known:
            raise PopNetError(f"{recipe} has the unknown setting {name!r}; --help lists them.")
        allowed = known[name].metadata["allowed"]
        if isinstance(known[name].default, tuple):
            values[name] = tuple(map(str, value if isinstance(value, list) else [value]))
        elif isinstance(value, str) and allowed and isinstance(allowed[0], float):
            with suppress(ValueError):
                values[name] = float(value)  # YAML 1.1 reads 1e-3 as text
    return kind(**values)


def _read_recipe(recipe: str) -> dict[str, Any]:
    path = Path(recipe) if Path(recipe).is_file() else RECIPES / f"{recipe}.yaml"
    if not path.is_file():
        raise PopNetError(f"{recipe} is neither a file nor one of {', '.join(recipe_names('*'))}.")
    return read_settings_file(path)
