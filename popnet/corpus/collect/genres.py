"""An artist's genre from theAudioDB, found by MusicBrainz id as in Lau's thesis (section 3.2)."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import requests

from popnet import __version__
from popnet.corpus.collect.web import TIMEOUT_SECONDS, Answers, PoliteAdapter, ServiceError
from popnet.corpus.titles import plain_title
from popnet.text.words import match_key

_TITLES_TO_ASK = 3


class JSONService:
    def __init__(
        self, name: str, root: str, gap_seconds: float, answers: Answers, contact: str
    ) -> None:
        self._name, self._root, self._answers = name, root, answers
        self._session = PoliteAdapter(name, gap_seconds).mount_on(requests.Session())
        self._session.headers["User-Agent"] = f"PopNet/{__version__} ( {contact} )"

    def get(self, path: str, parameters: dict[str, str]) -> dict[str, Any]:
        def ask() -> Any:
            response = self._session.get(
                self._root + path, params=parameters, timeout=TIMEOUT_SECONDS
            )
            try:
                return response.json() if response.content else {}
            except ValueError:
                raise ServiceError(self._name, response.status_code) from None

        return dict(self._answers.get(f"{self._name} {path} {parameters}", ask))


def musicbrainz_id(musicbrainz: JSONService, artist: str, titles: Sequence[str]) -> str | None:
    """Of all artists with this name, the one credited with most of these songs."""
    songs = " OR ".join(f"recording:{_quoted(plain_title(t))}" for t in titles[:_TITLES_TO_ASK])
    query = {"query": f"artist:{_quoted(artist)} AND ({songs})", "fmt": "json"}
    ids = Counter(
        credit["artist"]["id"]
        for recording in musicbrainz.get("recording", query).get("recordings", [])
        for credit in recording.get("artist-credit", [])
        if match_key(artist) in map(match_key, (credit["artist"]["name"], credit.get("name", "")))
    )
    return str(ids.most_common(1)[0][0]) if ids else None


def audiodb_genre(audiodb: JSONService, artist_id: str) -> str:
    """Its style, such as "Rock/Pop", is the thesis's music type; its genre is usually finer."""
    artists = audiodb.get("artist-mb.php", {"i": artist_id}).get("artists") or [{}]
    return str(artists[0].get("strGenre") or artists[0].get("strStyle") or "")


def _quoted(text: str) -> str:
    """As a Lucene phrase, so that a name stays text."""
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
