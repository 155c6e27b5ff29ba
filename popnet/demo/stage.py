"""What the demo shows: its models, songs and votes, loaded once and shared by all visitors."""

from dataclasses import dataclass
from pathlib import Path

from popnet.corpus.build import read_songs
from popnet.evaluation.items import Benchmark, item_id
from popnet.evaluation.report import Report, load_report
from popnet.evaluation.store import digest
from popnet.evaluation.systems import NAMES, ModelSystem
from popnet.evaluation.votes import Votes
from popnet.lyricist import Lyricist
from popnet.publishing.spacefile import Space
from popnet.song import Song

UNCHECKED = "This model's training songs are private, so lyrics are not checked against them here."


@dataclass(frozen=True)
class Stage:
    space: Space
    report: Report
    systems: dict[str, ModelSystem]  # by "baseline", "gpt2" and "lstm"
    songs: list[Song]
    benchmark: Benchmark  # for scores; its lyrics never leave the server
    readable: Benchmark  # whose lyrics visitors may read
    votes: Votes

    @property
    def lyricists(self) -> dict[str, Lyricist]:
        return {role: system.lyricist for role, system in self.systems.items()}

    def may_check(self, lyricist: Lyricist) -> bool:
        """With seven words of a training song, a visitor could use the check to find the rest."""
        saved = lyricist.saved
        return self.space.show_lyrics or not saved or saved.is_starter or not saved.info.training

    @classmethod
    def load(cls, space: Space, votes: Path) -> "Stage":
        report, songs = load_report(space.report_path), read_songs(*space.dataset)
        systems = {
            role: ModelSystem(NAMES[role], name, loaded=Lyricist.from_pretrained(name))
            for role, name in space.models.items()
        }
        benchmark = Benchmark.of(songs)
        readable = Benchmark.of(read_songs()) if space.hides_lyrics else benchmark
        weights = [system.saved.weights_digest for system in systems.values()]
        contest = digest([weights, list(map(item_id, readable.held_out))])[:12]
        return cls(space, report, systems, songs, benchmark, readable, Votes(votes, contest))
