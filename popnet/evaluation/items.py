"""The titles and references that a dataset offers for each task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from xxhash import xxh3_64_hexdigest

from popnet.corpus.splits import SMALL_CATALOGUE, split_songs
from popnet.corpus.tasks import task_targets
from popnet.errors import PopNetError, require_one_of
from popnet.request import MAX_TITLE_CHARACTERS
from popnet.song import Song, Task

SPLITS = ("test", "validation", "all")


@dataclass(frozen=True)
class Benchmark:
    """Held-out songs in the order of a hash, so that any first few are a fair sample."""

    held_out: list[Song]
    training: list[Song]
    split: str

    @classmethod
    def of(
        cls, songs: Sequence[Song], split: str | None = None, shares: Sequence[float] = ()
    ) -> "Benchmark":
        """A small catalogue has too few test songs, so by default all of it is scored.

        `shares` are those held out for validation and for the test, if not the usual ones.
        """
        split = split or ("test" if len(songs) > SMALL_CATALOGUE else "all")
        require_one_of("split", split, SPLITS)
        splits = split_songs(songs, *shares)
        chosen = songs if split == "all" else splits[split]
        usable = [song for song in chosen if len(song.title) <= MAX_TITLE_CHARACTERS]
        return cls(sorted(usable, key=item_id), splits["train"], split)

    def references(self, task: Task, count: int | None = None) -> list[Song]:
        """A song's own line, first verse or whole text, one a song."""
        targets = ((song, task_targets(song, task)) for song in self.held_out)
        found = [replace(song, sections=target[0]) for song, target in targets if target]
        if not found:
            raise PopNetError(f"No held-out song has a {task}; try --split all, or more songs.")
        return found[:count]

    @property
    def reference_name(self) -> str:
        by_a_model = any("model-written" in song.artist for song in self.held_out)
        return "Model-written samples" if by_a_model else "Real songs"


def item_id(song: Song) -> str:
    return xxh3_64_hexdigest("\n".join([song.title, song.text]).encode(errors="replace"))


def item_seed(song: Song, seed: int) -> int:
    """It follows the song, so that a draft does not depend on which others are written."""
    return (int(item_id(song), 16) + seed) % 2**32
