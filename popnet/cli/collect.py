"""popnet collect"""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from popnet.corpus.collect.run import Collector, Services
from popnet.corpus.formats.files import open_text
from popnet.corpus.paper_artists import PAPER_SONGS_PER_ARTIST
from popnet.corpus.selection import ARTIST_GROUPS, expand
from popnet.errors import PopNetError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("artists", nargs="*", metavar="ARTIST", help="default: the paper's 75")
    add("--artists-file", type=Path, metavar="FILE", help="more artists, one a line")
    add(
        "--songs", type=int, default=PAPER_SONGS_PER_ARTIST, help="an artist (default: %(default)s)"
    )
    add("--contact", help="your e-mail address or site, which MusicBrainz needs to look up genres")
    add("--output", type=Path, default="data/collected", help="default: %(default)s")


def run(arguments: Namespace, services: Services | None = None) -> None:
    token = os.environ.get("GENIUS_ACCESS_TOKEN", "").strip()
    if not token:
        raise PopNetError("Set GENIUS_ACCESS_TOKEN to a token from https://genius.com/api-clients.")
    names = list(arguments.artists)
    if arguments.artists_file:
        names += filter(None, map(str.strip, open_text(arguments.artists_file)))
        if not names:
            raise PopNetError(f"{arguments.artists_file} names no artist.")
    collector = Collector(arguments.output, token, arguments.contact, services or Services())
    if not arguments.contact:
        print("Genres are left out; to add them, now or later, give --contact.")
    artists = list(dict.fromkeys(expand(tuple(names or ["paper"]), ARTIST_GROUPS)))
    for number, line in enumerate(collector.collect(artists, arguments.songs), 1):
        print(f"[{number}/{len(artists)}] {line}", flush=True)
    print(f"Next: popnet prepare {shlex.quote(str(arguments.output))}")
