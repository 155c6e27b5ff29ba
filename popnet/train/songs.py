"""The songs that a run trains and validates on."""

import math

from popnet.corpus.build import read_songs
from popnet.corpus.selection import Selection
from popnet.corpus.splits import split_position, split_songs
from popnet.corpus.tasks import task_targets
from popnet.errors import PopNetError
from popnet.song import Song
from popnet.train.settings import Settings

_ENOUGH_TO_VALIDATE = 20


def training_songs(settings: Settings) -> tuple[list[Song], list[Song]]:
    """Training songs and validation songs, with the split that `popnet prepare` makes.

    A hash may give a small catalogue no validation song, or half of them, so there the first
    tenth in hash order validates and the rest train.
    """
    selection = Selection(
        settings.artists, settings.genres, settings.songs_per_artist, settings.languages
    )
    songs = [
        song
        for song in read_songs(*settings.data, selection=selection)
        if any(task_targets(song, task) for task in settings.tasks)
    ]
    if len(songs) < 2:
        raise PopNetError(
            f"Training needs at least 2 songs, one of them to hold out, and found {len(songs)}."
        )
    songs.sort(key=split_position)
    if len(songs) <= 10 * _ENOUGH_TO_VALIDATE:
        held_out = math.ceil(len(songs) / 10)
        return songs[held_out:], songs[:held_out]
    splits = split_songs(songs, settings.validation_share, settings.test_share)
    for name in ("train", "validation"):
        if not splits[name]:
            raise PopNetError(f"No song is left for {name}; change validation_share or test_share.")
    return splits["train"], splits["validation"][: settings.max_validation_songs]
