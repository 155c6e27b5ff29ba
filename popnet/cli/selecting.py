"""The arguments that name songs and choose among them, for `prepare` and `analyze`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields

from popnet.corpus.selection import Selection, parse_columns


def add_selection_arguments(parser: ArgumentParser) -> None:
    about = "files, folders or Hub datasets (default: the sample songs)"
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help=about)
    add = parser.add_argument_group("which songs", argument_default=SUPPRESS).add_argument
    names = {"nargs": "+", "action": "extend", "metavar": "NAME"}
    add("--artists", **names, help="only these; 'paper' is the paper's 75")  # type: ignore[arg-type]
    add("--genres", **names, help="only these, or the group 'country-pop'")  # type: ignore[arg-type]
    add("--languages", **names, help="ISO 639 codes, or 'all' (default: en)")  # type: ignore[arg-type]
    add("--songs-per-artist", type=int, metavar="N", help="each artist's first N")
    add(
        "--min-words",
        type=int,
        metavar="N",
        help="default: 30 in files of 500 songs or more, else 1",
    )
    add("--max-words", type=int, metavar="N", help=f"default: {Selection.max_words}")
    add("--keep-asides", action="store_true", help="keep (backing vocals) in brackets")
    add("--keep-duplicates", action="store_true", help="keep every copy and version of a song")
    add(
        "--column",
        dest="columns",
        action="append",
        metavar="FIELD=NAME",
        help="the column that holds the title, lyrics, artist or genre",
    )


def read_selection(arguments: Namespace) -> Selection:
    given = {f.name: getattr(arguments, f.name) for f in fields(Selection) if f.name in arguments}
    columns = parse_columns(given.pop("columns", []))
    given = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
    return Selection(**given, columns=columns)
