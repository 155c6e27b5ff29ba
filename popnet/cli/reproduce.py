"""popnet reproduce"""

from argparse import ArgumentParser, Namespace

from popnet.cli.evaluating import add_evaluating_arguments, open_store, read_plan


def add_arguments(parser: ArgumentParser) -> None:
    add_evaluating_arguments(parser, "reports/paper")
    add = parser.add_argument
    add("--artists", nargs="+", help="default: the paper's 75")
    add("--max-minutes", type=float, help="a training budget for each of the six models")


def run(arguments: Namespace) -> None:
    from popnet.evaluation.paper import reproduce

    plan = read_plan(arguments)
    given = {name: getattr(arguments, name) for name in ("data", "artists", "max_minutes", "seed")}
    flags = {name: value for name, value in given.items() if value is not None}
    print(reproduce(plan, flags, open_store(arguments)))
    print(f"These tables, the full report and the six models are in {arguments.output}.")
