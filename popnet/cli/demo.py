"""popnet demo"""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import platformdirs

from popnet.cli.describing import add_space_arguments, described_space, flagged_changes


def add_arguments(parser: ArgumentParser) -> None:
    add_space_arguments(parser)
    add = parser.add_argument
    votes = platformdirs.user_data_path("popnet") / "votes.sqlite"
    add("--votes", type=Path, default=votes, metavar="FILE", help="default: %(default)s")
    add("--host", help="default: this machine only")
    add("--port", type=int, help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="do not open the page")


def run(arguments: Namespace) -> None:
    space = described_space(arguments)
    environment = {
        "models": {role: _variable(role) for role in space.models},
        **{name: _variable(name) for name in ("dataset", "votes_dataset")},
    }
    space = space.changed(environment).changed(flagged_changes(arguments))
    print("Loading the models.", file=sys.stderr)
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from popnet.demo.server import serve

    serve(space, arguments.votes, arguments.host, arguments.port, not arguments.no_browser)


def _variable(name: str) -> str | None:
    return os.environ.get(f"POPNET_{name.upper()}") or None
