"""popnet prepare"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from popnet.cli.selecting import add_selection_arguments, read_selection
from popnet.corpus.build import build_corpus
from popnet.corpus.prepared import DROPPED_FILE, check_output, save_prepared
from popnet.corpus.splits import SPLITS, split_songs
from popnet.locate import data_name


def add_arguments(parser: ArgumentParser) -> None:
    add_selection_arguments(parser)
    parser.add_argument("--output", type=Path, default="data/prepared", help="default: %(default)s")


def run(arguments: Namespace) -> None:
    check_output(arguments.output, arguments.sources)
    corpus = build_corpus(arguments.sources, read_selection(arguments))
    splits, source = split_songs(corpus.songs), data_name(arguments.sources)
    rows = save_prepared(arguments.output, splits, corpus.dropped, source)
    print(corpus.summary())
    print(f"\n{'':6}" + "".join(f"{split:>12}" for split in SPLITS))
    for task, counts in rows.items():
        print(f"{task:6}" + "".join(f"{counts[split]:>12,}" for split in SPLITS))
    print(f"\nThe datasets are in {arguments.output}.")
    if corpus.dropped:
        print(f"{arguments.output / DROPPED_FILE} lists each dropped song with its reason.")
