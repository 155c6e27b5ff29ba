"""The flags and the output that `write` and `rewrite` share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import cast

from popnet.composing.composer import DEFAULT_CANDIDATES
from popnet.decoding.draft import Draft
from popnet.exports import FORMATS, export
from popnet.lyricist import Lyricist
from popnet.request import Options


def add_writing_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="gpt2", help="gpt2 (the default), lstm, baseline, a folder or a Hub id")
    add("--seed", type=int, help="the same seed writes the same lyrics")
    add("--genre", help="such as pop, rock, country, r&b or hip-hop")
    add("--artist", help="an artist from the model's training songs")
    add("--near-rhyme", action="store_true", help="let 'time' rhyme with 'mine'")
    add("--avoid", action="append", metavar="WORD", help="a word or phrase; repeat, or use commas")
    add("--profanity", action="store_true", help="allow it; slurs are never written")
    add("--allow-copies", action="store_true", help="turn the copy guard off")
    add(
        "--candidates",
        type=int,
        help=f"tries a line: more is slower and better (default: {DEFAULT_CANDIDATES})",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--format", choices=FORMATS, help="print the lyrics for another program")
    add("--json", action="store_true", help="print each draft as a line of JSON")
    add = parser.add_argument_group("sampling").add_argument
    add("--temperature", type=float, help="higher is wilder; 0 takes the likeliest token")
    add("--top-k", type=int, help="sample from this many tokens; 0 for all")
    add("--top-p", type=float, help="sample from this share of the probability")
    add("--revision", help="of a model on the Hub")
    add("--device", help="run unquantised in torch on cpu, cuda or mps")


def load_lyricist(arguments: Namespace) -> Lyricist:
    return Lyricist.from_pretrained(
        arguments.model, revision=arguments.revision, device=arguments.device
    )


def read_options(arguments: Namespace) -> Options:
    return cast(Options, {name: getattr(arguments, name, None) for name in Options.__annotations__})


def print_drafts(drafts: Sequence[Draft], arguments: Namespace) -> None:
    if arguments.json:
        print(*(json.dumps(draft.as_json()) for draft in drafts), sep="\n")
        return
    texts = (export(d, arguments.format).rstrip() if arguments.format else d.text for d in drafts)
    print(*texts, sep="\n\n* * *\n\n")
    for draft in drafts:
        print_missed(draft)


def print_missed(draft: Draft) -> None:
    for sentence in draft.missed:
        print(f"Missed: {sentence}", file=sys.stderr)
