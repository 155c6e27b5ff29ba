"""What the demo shows: its models and its songs, loaded once and shared by all visitors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from popnet.corpus.build import read_songs
from popnet.evaluation.items import Benchmark
from popnet.evaluation.systems import NAMES, ModelSystem, public_name
from popnet.lyricist import Lyricist
from popnet.song import Song


@dataclass(frozen=True)
class Stage:
    lyricists: dict[str, Lyricist]  # by "baseline", "gpt2" and "lstm"
    systems: dict[str, ModelSystem]
    songs: list[Song]
    data_name: str
    split: str
    benchmark: Benchmark

    @classmethod
    def load(cls, models: Mapping[str, str], data: Sequence[str]) -> "Stage":
        songs = read_songs(*data)
        lyricists = {role: Lyricist.from_pretrained(name) for role, name in models.items()}
        systems = {
            role: ModelSystem(NAMES[role], name, loaded=lyricists[role])
            for role, name in models.items()
        }
        split = Benchmark.usual_split(songs)
        name = ", ".join(map(public_name, data)) or "the sample songs"
        return cls(lyricists, systems, songs, name, split, Benchmark.of(songs, split))
