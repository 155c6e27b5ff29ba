"""The songs that a run trains and validates on."""

import math

from popnet.corpus.build import read_songs
from popnet.corpus.selection import Selection, parse_columns
from popnet.corpus.splits import SMALL_CATALOGUE, split_position, split_songs
from popnet.corpus.tasks import task_targets
from popnet.errors import PopNetError
from popnet.song import Song
from popnet.train.settings import Settings


def selected_songs(settings: Settings) -> list[Song]:
    selection = Selection(
        settings.artists,
        settings.genres,
        settings.songs_per_artist,
        settings.languages,
        columns=parse_columns(settings.column),
    )
    return read_songs(*settings.data, selection=selection)


def training_songs(settings: Settings) -> tuple[list[Song], list[Song]]:
    """Training songs and validation songs, with the split that `popnet prepare` makes.

    A small catalogue has too few held-out songs to divide, and the hash may give it none. There,
    they all validate, made up to a tenth with the next songs in hash order.
    """
    songs = [
        song
        for song in selected_songs(settings)
        if any(task_targets(song, task) for task in settings.tasks)
    ]
    if len(songs) < 2:
        raise PopNetError(
            f"Training needs at least 2 songs, one of them to hold out, and found {len(songs)}."
        )
    songs.sort(key=split_position)
    splits = split_songs(songs, settings.validation_share, settings.test_share)
    if len(songs) <= SMALL_CATALOGUE:
        held_out = max(len(songs) - len(splits["train"]), math.ceil(len(songs) / 10))
        held_out = min(held_out, len(songs) // 2)
        return songs[held_out:], songs[:held_out]
    for name in ("train", "validation"):
        if not splits[name]:
            raise PopNetError(f"No song is left for {name}; change validation_share or test_share.")
    return splits["train"], splits["validation"][: settings.max_validation_songs]
