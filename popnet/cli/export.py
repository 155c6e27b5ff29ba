"""popnet export"""

from argparse import ArgumentParser, Namespace

from popnet.corpus.drafts import read_draft_file
from popnet.exports import FORMATS, export


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a song, or - for standard input")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: %(default)s")


def run(arguments: Namespace) -> None:
    print(export(read_draft_file(arguments.file), arguments.format), end="")
