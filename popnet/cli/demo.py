"""popnet demo"""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import platformdirs

from popnet.locate import STARTER_REPORT


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--gpt2", default="gpt2", metavar="MODEL", help="a fine-tuned GPT-2 of your own")
    add("--lstm", default="lstm", metavar="MODEL", help="an LSTM of your own")
    add("--data", nargs="+", default=[], metavar="SOURCE", help="songs to rank, score and analyse")
    add("--report", type=Path, default=STARTER_REPORT, help="a report.json for the Metrics tab")
    votes = platformdirs.user_data_path("popnet") / "votes.sqlite"
    add("--votes", type=Path, default=votes, help="default: %(default)s")
    add("--host", help="default: this machine only")
    add("--port", type=int, help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="do not open the page")


def run(arguments: Namespace) -> None:
    print("Loading the models.", file=sys.stderr)
    os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
    from popnet.demo.app import build_app, serve

    models = {"baseline": "baseline", "gpt2": arguments.gpt2, "lstm": arguments.lstm}
    app = build_app(models, arguments.data, arguments.report, arguments.votes)
    serve(app, arguments.host, arguments.port, not arguments.no_browser)
