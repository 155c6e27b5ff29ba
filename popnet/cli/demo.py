"""popnet demo"""

import os
import sys
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--gpt2", default="gpt2", metavar="MODEL", help="a fine-tuned GPT-2 of your own")
    add("--lstm", default="lstm", metavar="MODEL", help="an LSTM of your own")
    add("--data", nargs="+", default=[], metavar="SOURCE", help="songs for the Corpus tab")
    add("--host", help="default: this machine only")
    add("--port", type=int, help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="do not open the page")


def run(arguments: Namespace) -> None:
    print("Loading the models.", file=sys.stderr)
    os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
    from popnet.demo.app import build_app, serve

    models = {"baseline": "baseline", "gpt2": arguments.gpt2, "lstm": arguments.lstm}
    serve(
        build_app(models, arguments.data), arguments.host, arguments.port, not arguments.no_browser
    )
