"""An artist's most popular songs, through LyricsGenius."""

import logging
from collections.abc import Iterator
from functools import partial
from typing import Any

import lyricsgenius
from bs4 import BeautifulSoup

from popnet.corpus.collect.web import TIMEOUT_SECONDS, Answers, PoliteAdapter, ServiceError
from popnet.text.words import match_key

_SIGNS_OF_A_SONG_PAGE = ("data-lyrics-container", "LyricsPlaceholder", "__PRELOADED_STATE__")


class BlockedError(ServiceError):
    def __init__(self) -> None:
        super().__init__("Genius", 403)
        self.args = ("Genius blocked a lyrics page, as it often does for servers and VPNs",)


class Genius(lyricsgenius.Genius):
    """It must keep this name: LyricsGenius sends the token only from a class called Genius."""

    def _make_request(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        reply = super()._make_request(*args, **kwargs)
        if kwargs.get("web"):
            # LyricsGenius would take a challenge page for a song without lyrics.
            if not any(sign in reply["html"] for sign in _SIGNS_OF_A_SONG_PAGE):
                raise BlockedError
            reply["html"] = _with_blocks_apart(reply["html"])
        return reply


class GeniusSongs:
    def __init__(
        self, token: str, answers: Answers, api: str, web: str, gap_seconds: float
    ) -> None:
        self._answers = answers
        self._client = Genius(token, timeout=TIMEOUT_SECONDS, sleep_time=0, user_agent="PopNet")
        self._client.API_ROOT, self._client.WEB_ROOT = api, web
        PoliteAdapter("Genius", gap_seconds).mount_on(self._client._session)
        logging.getLogger("lyricsgenius").setLevel(logging.ERROR)  # `collect` counts these itself

    def find_artist(self, name: str) -> dict[str, Any] | None:
        """Only an artist of this very name: the nearest search hit is often someone else."""
        search = partial(self._client.search_songs, name, per_page=20)
        hits = self._answers.get(f"search {name}", search)["hits"]
        artists = (hit["result"]["primary_artist"] for hit in hits)
        return next((a for a in artists if match_key(a["name"]) == match_key(name)), None)

    def songs(self, artist_id: int) -> Iterator[dict[str, Any]]:
        """Most popular first, without the songs on which the artist is only a guest."""
        page = 1
        while page:
            ask = partial(self._client.artist_songs, artist_id, 50, page, sort="popularity")
            reply = self._answers.get(f"songs {artist_id} {page}", ask)
            yield from (
                song for song in reply["songs"] if song["primary_artist"]["id"] == artist_id
            )
            page = reply["next_page"]

    def lyrics(self, song: dict[str, Any]) -> str | None:
        """None for a song that has none. A blocked page raises, so that it is asked for again."""
        if song.get("lyrics_state", "complete") != "complete" or song.get("instrumental"):
            return None
        lyrics: str | None = self._answers.get(f"lyrics {song['id']}", partial(self._scrape, song))
        return lyrics

    def _scrape(self, song: dict[str, Any]) -> str | None:
        try:
            return self._client.lyrics(song_url=song["path"].lstrip("/"))
        except ServiceError as error:
            if error.status == 404:
                return None
            raise BlockedError if error.status == 403 else error from None


def _with_blocks_apart(html: str) -> str:
    """LyricsGenius joins a page's blocks of lyrics as they are, which can fuse two words."""
    page = BeautifulSoup(html, "html.parser")
    for block in page.select("div[data-lyrics-container]"):
        if block.contents and getattr(block.contents[-1], "name", None) != "br":
            block.append(page.new_tag("br"))
    return str(page)
