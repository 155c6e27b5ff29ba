"""The `popnet` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from popnet.errors import PopNetError

_COMMANDS = {
    "write": "write a line, a verse or a song from a title",
    "rewrite": "write parts of a song again, to the same counts and rhymes",
    "check": "mark the passages that lyrics share with a model's training songs",
    "export": "print a song as ChordPro, or for a music generator",
    "demo": "serve the app",
    "push": "publish the models, the datasets and the demo to the Hugging Face Hub",
    "prepare": "clean songs and write the three datasets",
    "collect": "fetch artists' top songs from Genius",
    "analyze": "write an HTML report on a corpus",
    "train": "fine-tune GPT-2 or train the LSTM",
    "evaluate": "score models, or another system's lyrics, against held-out songs",
    "sweep": "search for the best settings on validation songs, as the paper did",
    "reproduce": "train the paper's six models and print its tables",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file gets every letter, and a console that lacks "é" does not end a run.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    parser = argparse.ArgumentParser(prog="popnet", description="Write pop lyrics from a title.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, about in _COMMANDS.items():
        command = commands.add_parser(
            name, help=about, description=f"{about[0].upper()}{about[1:]}."
        )
        if list(arguments[:1]) == [name]:
            module = import_module(f"popnet.cli.{name}")
            module.add_arguments(command)
    options = parser.parse_args(arguments)
    if options.command is None:
        parser.print_help()
        return 0
    try:
        module.run(options)
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PopNetError, OSError) as error:
        print(f"popnet: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = options.command in ("train", "collect", "evaluate", "sweep", "reproduce", "push")
        print("\nStopped." + " The same command goes on from here." * resumes, file=sys.stderr)
        return 130
    return 0
