"""The flags that `evaluate`, `sweep` and `reproduce` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from popnet.locate import data_name
from popnet.song import TASKS

if TYPE_CHECKING:
    from popnet.evaluation.run import Plan
    from popnet.evaluation.store import Store


def add_evaluating_arguments(parser: ArgumentParser, output: str) -> None:
    add = parser.add_argument
    add("--data", nargs="+", default=[], metavar="SOURCE", help="default: the sample songs")
    add("--output", default=output, help="running again goes on from here (default: %(default)s)")
    add("--task", nargs="+", choices=TASKS, help="default: all three")
    add("--songs", type=int, help="titles a task (default: 100)")
    add("--seed", type=int, help="default: 0")
    add("--bertscore-model", help="roberta-large (the default), roberta-base or distilroberta-base")


def read_plan(arguments: Namespace, **fixed: Any) -> "Plan":
    from popnet.evaluation.run import Plan

    given = {name: getattr(arguments, name) for name in ("songs", "seed", "bertscore_model")}
    given |= {"tasks": arguments.task and tuple(dict.fromkeys(arguments.task))} | fixed
    data = data_name(arguments.data)
    return Plan(data=data, **{name: value for name, value in given.items() if value is not None})


def open_store(arguments: Namespace) -> "Store":
    from popnet.evaluation.store import Store

    return Store(Path(arguments.output).expanduser())
