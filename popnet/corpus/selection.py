"""Which songs a corpus keeps."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from popnet.corpus.formats.columns import FIELDS
from popnet.corpus.language import known_languages, song_language
from popnet.corpus.paper_artists import PAPER_ARTISTS
from popnet.corpus.record import NotASongError
from popnet.errors import PopNetError, require_between, require_one_of
from popnet.song import Song
from popnet.text.words import match_key

GENRE_GROUPS = {"country-pop": ("country", "pop", "rock", "manufactured pop", "folk")}  # Lau 4.3
ARTIST_GROUPS = {"paper": PAPER_ARTISTS}

# A file of this many songs was scraped, so its oddities are accidents. In a smaller one, a song
# of twelve words or one long paragraph is what its writer meant.
SCRAPE_SONGS = 500
SCRAPED_MIN_WORDS = 30
_PROSE_LINE_WORDS = 40
_GUESTS = re.compile(r" (?:(?i:feat\.?|ft\.|featuring)|with) .*")


@dataclass(frozen=True)
class Selection:
    """The options of `popnet prepare`, which docs/corpus.md explains."""

    artists: tuple[str, ...] = ()
    genres: tuple[str, ...] = ()
    songs_per_artist: int | None = None
    languages: tuple[str, ...] = ("en",)
    min_words: int | None = None
    max_words: int = 1500
    keep_asides: bool = False
    keep_duplicates: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("artists", "genres", "languages"):
            if isinstance(getattr(self, name), str):
                raise PopNetError(f"{name} must be a list, such as [{getattr(self, name)!r}].")
        for name in ("songs_per_artist", "min_words", "max_words"):
            if getattr(self, name) is not None:
                require_between(name, getattr(self, name), 1, 1_000_000)
        for name in self.columns:
            require_one_of("field", name, FIELDS)
        for language in set(self.languages) - {"en", "all"}:
            require_one_of("language", language, ["all", *known_languages()])

    def check_names(self, song: Song) -> None:
        """Raises `NotASongError` for a song that is not wanted, as `check_lyrics` does."""
        if self.artists and self._artist_keys.isdisjoint(
            [artist_key(song), match_key(song.artist)]
        ):
            raise NotASongError("other artist")
        genres = map(match_key, [song.genre, *re.split("[/,;]", song.genre)])
        if self.genres and self._genre_keys.isdisjoint(genres):
            raise NotASongError("other genre", song.genre)

    def check_lyrics(self, song: Song, scraped: bool) -> None:
        line_words = [line.count(" ") + 1 for line in song.lines]
        words = sum(line_words)
        if words > self.max_words:
            raise NotASongError("too long", f"{words:,} words")
        if words < (self.min_words or (SCRAPED_MIN_WORDS if scraped else 1)):
            raise NotASongError("too short", f"{words} words")
        in_paragraphs = sum(count for count in line_words if count > _PROSE_LINE_WORDS)
        if scraped and 2 * in_paragraphs > words and song.text.count(". ") > words / 40:
            raise NotASongError("prose", "paragraphs of sentences")
        if "all" not in self.languages and (language := song_language(song)) not in self.languages:
            raise NotASongError("other language", language)

    def over_quota(self, songs: list[Song]) -> list[bool]:
        """An artist's first songs stay, since collections list the best known first."""
        counts: Counter[str] = Counter()
        over = []
        for key in map(artist_key, songs):
            counts[key] += 1
            over.append(counts[key] > (self.songs_per_artist or len(songs)))
        return over

    @cached_property
    def _artist_keys(self) -> set[str]:
        return {match_key(name) for name in expand(self.artists, ARTIST_GROUPS)}

    @cached_property
    def _genre_keys(self) -> set[str]:
        return {match_key(name) for name in expand(self.genres, GENRE_GROUPS)}


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    if any("=" not in pair for pair in pairs):
        raise PopNetError('Write --column as FIELD=NAME, such as --column lyrics="Song text".')
    return dict(pair.split("=", 1) for pair in pairs)


def artist_key(song: Song) -> str:
    return match_key(_GUESTS.sub("", song.artist))


def expand(names: tuple[str, ...], groups: Mapping[str, tuple[str, ...]]) -> list[str]:
    return [member for name in names for member in groups.get(name, (name,))]
