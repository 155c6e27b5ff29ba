"""Collect a list of artists into a folder that `prepare` reads."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from popnet.corpus.collect.genius import GeniusSongs
from popnet.corpus.collect.genres import JSONService, audiodb_genre, musicbrainz_id
from popnet.corpus.collect.web import Answers, ServiceError
from popnet.errors import PopNetError, require_between
from popnet.storage import atomic_file
from popnet.text.words import match_key

_ANSWERS = ".answers-v1"


@dataclass(frozen=True)
class Services:
    genius_api: str = "https://api.genius.com/"
    genius_web: str = "https://genius.com/"
    musicbrainz: str = "https://musicbrainz.org/ws/2/"
    audiodb: str = "https://www.theaudiodb.com/api/v1/json/123/"  # 123 is its public key
    genius_gap_seconds: float = 0.5
    musicbrainz_gap_seconds: float = 1.1  # it allows one request a second
    audiodb_gap_seconds: float = 2.1  # it allows 30 a minute


class Collector:
    """`contact` is the address that MusicBrainz asks of its clients; without it, no genres."""

    def __init__(self, folder: Path, token: str, contact: str | None, services: Services) -> None:
        if not token.isascii() or not token.isprintable() or " " in token:
            raise PopNetError("GENIUS_ACCESS_TOKEN holds characters that no token has.")
        if folder.is_file() or (any(folder.glob("*")) and not (folder / _ANSWERS).is_dir()):
            raise PopNetError(
                f"{folder} holds files that `collect` did not write; name a new folder."
            )
        (folder / _ANSWERS).mkdir(parents=True, exist_ok=True)
        answers, s = Answers(folder / _ANSWERS), services
        self._folder, self._wants_genres = folder, bool(contact)
        self._genius = GeniusSongs(token, answers, s.genius_api, s.genius_web, s.genius_gap_seconds)
        self._musicbrainz, self._audiodb = (
            JSONService(name, root, gap_seconds, answers, contact or "")
            for name, root, gap_seconds in (
                ("MusicBrainz", s.musicbrainz, s.musicbrainz_gap_seconds),
                ("theAudioDB", s.audiodb, s.audiodb_gap_seconds),
            )
        )

    def collect(self, artists: Sequence[str], songs_per_artist: int) -> Iterator[str]:
        """Saves one file an artist, and yields a line about each."""
        require_between("songs_per_artist", songs_per_artist, 1, 5000)
        for name in artists:
            try:
                yield f"{name}: {self._collect_artist(name, songs_per_artist)}"
            except ServiceError as error:
                if error.status == 401:
                    raise PopNetError("Genius refused the token in GENIUS_ACCESS_TOKEN.") from None
                raise PopNetError(
                    f"{error} while collecting {name}. What was fetched is kept; "
                    "run the same command later to go on."
                ) from None

    def _collect_artist(self, name: str, wanted: int) -> str:
        artist = self._genius.find_artist(name)
        if artist is None:
            return "Genius has no artist of this name"
        found, without_lyrics = [], []
        for song in self._genius.songs(artist["id"]):
            if lyrics := self._genius.lyrics(song):
                found.append({"title": song["title"], "artist": artist["name"], "lyrics": lyrics})
            else:
                without_lyrics.append(song["title"])
            if len(found) == wanted:
                break
        notes = [f"{len(found)} songs"]
        if found:
            genre, note = self._genre(artist["name"], [song["title"] for song in found])
            notes += [note] if note else []
            path = self._folder / f"{match_key(artist['name'])[:40]}-{int(artist['id'])}.jsonl"
            with atomic_file(path) as file:
                file.writelines(json.dumps(s | {"genre": genre}).encode() + b"\n" for s in found)
        if without_lyrics:
            notes.append(f"no lyrics for {', '.join(map(repr, without_lyrics))}")
        return "; ".join(notes)

    def _genre(self, artist: str, titles: list[str]) -> tuple[str, str]:
        """The genre and a note on it. Songs are worth keeping while a genre service is down."""
        if not self._wants_genres:
            return "", ""
        try:
            artist_id = musicbrainz_id(self._musicbrainz, artist, titles)
            genre = audiodb_genre(self._audiodb, artist_id) if artist_id else ""
        except ServiceError as error:
            return "", f"no genre yet ({error}; run again to retry)"
        return genre, genre or "no genre is known"
