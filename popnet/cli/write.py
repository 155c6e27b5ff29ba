"""popnet write"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import cast

from popnet.decoding.draft import Draft
from popnet.decoding.settings import PRESETS
from popnet.lyricist import Lyricist, Options, check_title
from popnet.song import TASKS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("title", nargs="?", default="Paper Moon Motel", help="default: %(default)s")
    add("--task", choices=TASKS, help="default: song")
    add("--model", default="gpt2", help="gpt2 (the default), lstm, baseline, a folder or a Hub id")
    add("--seed", type=int, help="the same seed writes the same lyrics")
    add("--genre", help="such as pop, rock, country, r&b or hip-hop")
    add("--artist", help="an artist from the model's training songs")
    add("--count", type=int, default=1, help="write this many drafts at once")
    add("--json", action="store_true", help="print each draft as a line of JSON")
    add = parser.add_argument_group("decoding").add_argument
    add("--preset", choices=PRESETS, help="'paper' decodes as the PopNet paper does")
    add("--temperature", type=float, help="higher is wilder; 0 takes the likeliest token")
    add("--top-k", type=int, help="sample from this many tokens; 0 for all")
    add("--top-p", type=float, help="sample from this share of the probability")
    add("--repetition-penalty", type=float, help="above 1 discourages tokens already used")
    add("--beams", type=int, help="search with this many beams; 0 samples")
    add("--min-tokens", type=int)
    add("--max-tokens", type=int)
    add("--revision", help="of a model on the Hub")
    add("--device", help="run unquantised in torch on cpu, cuda or mps")


def run(arguments: Namespace) -> None:
    title = check_title(arguments.title)
    lyricist = Lyricist.from_pretrained(
        arguments.model, revision=arguments.revision, device=arguments.device
    )
    options = cast(Options, {name: getattr(arguments, name) for name in Options.__annotations__})
    if arguments.count == 1 and not arguments.json and not lyricist.searches(**options):
        _print_as_written(lyricist.stream(title, **options))
        return
    drafts = lyricist.write_many(title, arguments.count, **options)
    if arguments.json:
        fields = ("title", "task", "seed", "text", "lines")
        print(*(json.dumps({name: getattr(d, name) for name in fields}) for d in drafts), sep="\n")
    else:
        print(*(draft.text for draft in drafts), sep="\n\n* * *\n\n")


def _print_as_written(drafts: Iterator[Draft]) -> None:
    """A line at a time: the last one may still grow, or go, and so may a label just above it."""
    printed = 0
    for draft in drafts:
        settled = draft.text.split("\n")[:-1]
        while settled and settled[-1][:1] in ("", "["):
            settled.pop()
        for line in settled[printed:]:
            print(line, flush=True)
        printed = max(printed, len(settled))
    for line in draft.text.split("\n")[printed:]:
        print(line, flush=True)
