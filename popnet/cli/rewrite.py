"""popnet rewrite"""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from popnet.cli.writing import add_writing_arguments, load_lyricist, print_drafts, read_options
from popnet.corpus.drafts import read_draft_file
from popnet.errors import PopNetError
from popnet.text.words import sings


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", help="a song, or - for standard input; the file is not changed")
    add("--title", help="default: the file's own, or its name")
    numbers = {"type": int, "nargs": "+", "action": "extend", "default": [], "metavar": "N"}
    for flag, about in (
        ("--section", "rewrite these sections, counted from 1 (default: all)"),
        ("--line", "rewrite these sung lines, counted from 1"),
        ("--keep", "lock these sung lines"),
    ):
        add(flag, help=about, **numbers)  # type: ignore[arg-type]
    add("--alternatives", type=int, metavar="N", help="print five other wordings of line N")
    add_writing_arguments(parser)


def run(arguments: Namespace) -> None:
    if arguments.alternatives is not None and (
        arguments.section or arguments.line or arguments.keep
    ):
        raise PopNetError(
            "--alternatives names its own line; leave out --section, --line and --keep."
        )
    song = read_draft_file(arguments.file)
    song = replace(song, title=arguments.title or song.title)
    if not (arguments.title or sings(" ".join(song.lines), song.title)):
        print(f"The lyrics never sing {song.title!r}; --title names their hook.", file=sys.stderr)
    lyricist, options = load_lyricist(arguments), read_options(arguments)
    if arguments.alternatives is not None:
        lines = lyricist.alternatives(song, arguments.alternatives, **options)
        print(json.dumps(lines) if arguments.json else "\n".join(lines))
        return
    draft = lyricist.rewrite(
        song, sections=arguments.section, lines=arguments.line, keep=arguments.keep, **options
    )
    print_drafts([draft], arguments)
