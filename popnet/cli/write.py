"""popnet write"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from popnet.cli.writing import (
    add_writing_arguments,
    load_lyricist,
    print_drafts,
    print_missed,
    read_options,
)
from popnet.decoding.draft import Draft
from popnet.decoding.settings import PRESETS
from popnet.request import check_title
from popnet.song import TASKS


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("title", nargs="?", default="Paper Moon Motel", help="default: %(default)s")
    add("--task", choices=TASKS, help="default: song")
    add("--form", help="such as 'verse chorus verse chorus bridge chorus'; 'verse:8' has 8 lines")
    add("--rhyme", help="such as ABAB, or 'verse:XAXA chorus:AABB'; X need not rhyme")
    add("--syllables", help="such as 8,6,8,6, or 8 for every line")
    add("--tune", metavar="FILE", help="lyrics whose form, syllables and rhyme scheme to borrow")
    add("--start", metavar="TEXT", help="the first words, lines or sections")
    add("--count", type=int, default=1, help="write this many drafts")
    add_writing_arguments(parser)
    add = parser.add_argument_group("decoding token by token, with no plan").add_argument
    add("--preset", choices=PRESETS, help="'plain' just samples; 'paper' is the PopNet paper's")
    add("--repetition-penalty", type=float, help="above 1 discourages tokens already used")
    add("--beams", type=int, help="search with this many beams; 0 samples")
    add("--min-tokens", type=int)
    add("--max-tokens", type=int)


def run(arguments: Namespace) -> None:
    title, options = check_title(arguments.title), read_options(arguments)
    if arguments.tune:
        from popnet.corpus.drafts import read_draft_file

        options["tune"] = read_draft_file(arguments.tune).text
    lyricist = load_lyricist(arguments)
    if arguments.count != 1 or arguments.json or arguments.format or lyricist.searches(**options):
        print_drafts(lyricist.write_many(title, arguments.count, **options), arguments)
    else:
        _print_as_written(lyricist.stream(title, **options))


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
    print_missed(draft)
