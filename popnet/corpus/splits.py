"""Split by song, with a hash, so that no song moves when others are added."""

import hashlib
from collections.abc import Iterable

from popnet.corpus.titles import title_key
from popnet.song import Song
from popnet.text.words import match_key

SPLITS = ("train", "validation", "test")
HELD_OUT_SHARE = 0.05
SMALL_CATALOGUE = 200  # songs: too few to spare both a validation and a test split

Splits = dict[str, list[Song]]


def split_position(song: Song) -> float:
    """A fixed point in [0, 1). It follows the title, so every version of a song lands together."""
    key = title_key(song.title)
    if key in ("", "untitled"):
        key = match_key(song.lines[0])
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6]) / 2**48


def split_songs(
    songs: Iterable[Song],
    validation_share: float = HELD_OUT_SHARE,
    test_share: float = HELD_OUT_SHARE,
) -> Splits:
    splits: Splits = {name: [] for name in SPLITS}
    for song in songs:
        position = split_position(song)
        held_out = "test" if position < test_share else "validation"
        splits[held_out if position < test_share + validation_share else "train"].append(song)
    return splits
