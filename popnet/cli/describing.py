"""The flags that `demo` and `push` share, which override the Spacefile."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from popnet.errors import PopNetError
from popnet.publishing.spacefile import SPACEFILE, Space, read_spacefile


def add_space_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--gpt2", metavar="MODEL", help="a fine-tuned GPT-2 of your own")
    add("--lstm", metavar="MODEL", help="an LSTM of your own")
    add("--data", nargs="+", metavar="SOURCE", help="songs to score, analyse and rank")
    add(
        "--show-lyrics",
        action="store_true",
        default=None,
        help="let visitors read those songs in the Rank tab",
    )
    add("--report", metavar="FILE", help="a report.json from `popnet evaluate`")
    add("--votes-dataset", metavar="REPO", help="a private Hub dataset that keeps the votes")
    add("--spacefile", type=Path, metavar="FILE", help=f"default: ./{SPACEFILE}, if it is there")


def described_space(arguments: Namespace) -> Space:
    path = arguments.spacefile or Path(SPACEFILE)
    if arguments.spacefile and not path.is_file():
        raise PopNetError(f"There is no file {path}.")
    return read_spacefile(path) if path.is_file() else Space()


def flagged_changes(arguments: Namespace) -> dict[str, Any]:
    return {
        "models": {"gpt2": arguments.gpt2, "lstm": arguments.lstm},
        "dataset": arguments.data,
        **{name: getattr(arguments, name) for name in ("show_lyrics", "report", "votes_dataset")},
    }
