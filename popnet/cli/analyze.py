"""popnet analyze"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from popnet.cli.selecting import add_selection_arguments, read_selection
from popnet.corpus.build import build_corpus, read_generated


def add_arguments(parser: ArgumentParser) -> None:
    add_selection_arguments(parser)
    add = parser.add_argument
    add("--output", type=Path, default="corpus-report.html", help="default: %(default)s")
    add("--like", metavar="TITLE", help="list the songs nearest to this one (default: the first)")
    add("--generated", nargs="+", metavar="SOURCE", help="lyrics to lay over the corpus's charts")


def run(arguments: Namespace) -> None:
    from popnet.analysis.compare import CorpusAnalysis
    from popnet.analysis.report import check_report_path, save_report

    check_report_path(arguments.output)
    generated, notes = read_generated(arguments.generated) if arguments.generated else ([], "")
    if notes:
        print(f"Generated lyrics: {notes}")
    corpus = build_corpus(arguments.sources, read_selection(arguments))
    print(corpus.summary())
    save_report(arguments.output, CorpusAnalysis(corpus.songs), arguments.like, generated)
    print(f"The report is in {arguments.output}.")
