"""popnet sweep"""

from argparse import ArgumentParser, Namespace
from typing import cast

from popnet.cli.evaluating import add_evaluating_arguments, open_store, read_plan


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("what", choices=("decoding", "lstm"), help="GPT-2's decoding, or the LSTM's training")
    add_evaluating_arguments(parser, "reports/sweep")
    add = parser.add_argument_group("decoding").add_argument
    add("--model", default="gpt2", help="default: %(default)s")
    add("--by", choices=("bertscore", "unigram_perplexity"), default="bertscore")
    add = parser.add_argument_group("lstm").add_argument
    add("--recipe", default="paper-lstm", help="the other settings (default: %(default)s)")
    add("--steps", type=int, nargs="+", default=[200, 500, 1000], help="default: 200 500 1000")


def run(arguments: Namespace) -> None:
    from popnet.corpus.build import read_songs
    from popnet.evaluation.items import Benchmark
    from popnet.evaluation.sweeps import SWEEP_METRICS, sweep_decoding, sweep_lstm
    from popnet.train.recipes import build_settings
    from popnet.train.settings import LSTMSettings

    plan = read_plan(arguments, split="validation", metrics=SWEEP_METRICS)
    if arguments.what == "decoding":
        benchmark = Benchmark.of(read_songs(*arguments.data), plan.split)
        print(sweep_decoding(arguments.model, plan, benchmark, arguments.by, open_store(arguments)))
    else:
        flags = {"data": arguments.data, "seed": plan.seed}
        settings = cast(LSTMSettings, build_settings(LSTMSettings, arguments.recipe, flags))
        print(sweep_lstm(settings, plan.tasks, tuple(arguments.steps), open_store(arguments)))
    print(f"\nThe rest is in {arguments.output}.")
