"""popnet evaluate"""

from argparse import ArgumentParser, Namespace
from typing import cast

from popnet.cli.evaluating import add_evaluating_arguments, open_store, read_plan
from popnet.decoding.settings import PRESETS
from popnet.errors import PopNetError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    many = {"nargs": "+", "action": "extend", "default": []}
    for flag, name, about in (
        ("--model", "MODEL", "default: baseline, gpt2 and lstm, unless --lyrics is given"),
        ("--lyrics", "FILE", "another system's lyrics, each under its held-out song's title"),
        ("--metrics", "NAME", "default: all of them"),
    ):
        add(flag, metavar=name, help=about, **many)  # type: ignore[arg-type]
    add_evaluating_arguments(parser, "reports/evaluation")
    add("--split", help="test (the default), validation, or all (the default up to 200 songs)")
    add("--preset", choices=PRESETS, help="how the models decode (default: default)")
    add("--allow-copies", action="store_true", help="turn the copy guard off")


def run(arguments: Namespace) -> None:
    from popnet.corpus.build import read_songs
    from popnet.evaluation.items import Benchmark
    from popnet.evaluation.report import table, task_heading, warnings
    from popnet.evaluation.run import System
    from popnet.evaluation.saving import evaluate
    from popnet.evaluation.systems import NAMES, FileSystem, ModelSystem
    from popnet.locate import public_name
    from popnet.markdown import markdown_table
    from popnet.request import Options

    if arguments.lyrics and len(arguments.task or ["song"]) > 1:
        raise PopNetError("A file of lyrics holds one task; name it alone with --task.")
    arguments.task = arguments.task or (["song"] if arguments.lyrics else None)
    benchmark = Benchmark.of(read_songs(*arguments.data), arguments.split)
    plan = read_plan(arguments, split=benchmark.split, metrics=tuple(arguments.metrics) or None)
    given = {name: getattr(arguments, name) for name in ("preset", "allow_copies")}
    options = cast(Options, {name: value for name, value in given.items() if value})
    systems: list[System] = [
        ModelSystem(NAMES.get(model) or public_name(model), model, options)
        for model in dict.fromkeys(arguments.model or (() if arguments.lyrics else NAMES))
    ]
    systems += map(FileSystem.read, arguments.lyrics)
    report = evaluate(plan, benchmark, systems, open_store(arguments))
    for task, scored in report["tasks"].items():
        print(f"{task_heading(task, scored)}\n")
        print(markdown_table(list(table(scored["rows"]))), *warnings(scored["rows"]), "", sep="\n")
    print(f"The report, its charts and the drafts are in {arguments.output}.")
