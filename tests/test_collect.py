"""The real clients, against loopback servers that follow the services' documented replies."""

import time
from argparse import Namespace
from itertools import pairwise

import pytest
from support import serve

from popnet import PopNetError, read_songs
from popnet.cli import collect
from popnet.corpus.collect.run import Services
from popnet.corpus.paper_artists import PAPER_ARTISTS

TOKEN = "a-secret-token"
ANA, NAMESAKE = {"id": 7, "name": "Ana"}, {"id": 8, "name": "Ana Tribute"}


class World:
    """Song 1 has Ana as a guest, and song 2 has no lyrics."""

    def __init__(self, songs):
        self.songs, self.requests, self.troubles = songs, [], {}

    def __call__(self, request):
        path, query, headers = request.path, request.query, request.headers
        self.requests.append((path, time.monotonic(), query, headers))
        if self.troubles.get(path):
            return self.troubles[path].pop()
        if path.startswith("/api/") and headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"error": "invalid_token"}, {}
        return 200, self.reply(path, query), {}

    def reply(self, path, query):
        if path == "/api/search":
            return {
                "response": {"hits": [{"result": {"primary_artist": a}} for a in (NAMESAKE, ANA)]}
            }
        if path == "/api/artists/7/songs":
            assert query["sort"] == "popularity"
            page = int(query["page"])
            listed = [
                {
                    "id": n,
                    "title": self.songs[n].title,
                    "path": f"/song-{n}",
                    "primary_artist": NAMESAKE if n == 1 else ANA,
                }
                for n in range(3 * page - 3, 3 * page)
            ]
            return {"response": {"songs": listed, "next_page": 2 if page == 1 else None}}
        if path == "/web/song-2":
            return b'<div class="LyricsPlaceholder__Container">This song is an instrumental</div>'
        if path.startswith("/web/"):
            lines = self.songs[int(path[-1])].text.split("\n")
            blocks = ("<br/>".join(part) for part in (lines[:2], lines[2:]))
            return "".join(f'<div data-lyrics-container="true">{b}</div>' for b in blocks).encode()
        if path == "/mb/recording":
            credits = ([{"artist": {"id": i, "name": "Ana"}}] for i in ("other", "ours", "ours"))
            return {"recordings": [{"artist-credit": credit} for credit in credits]}
        return {
            "artists": [{"strGenre": "Folk", "strStyle": None}] if query["i"] == "ours" else None
        }

    def times(self, path):
        return [when for asked, when, *_ in self.requests if asked == path]


@pytest.fixture
def world(songs, tmp_path, monkeypatch):
    monkeypatch.setenv("GENIUS_ACCESS_TOKEN", TOKEN)
    world = World(songs)
    with serve(world) as url:
        services = Services(
            *(f"{url}/{root}/" for root in ("api", "web", "mb", "db")), 0.002, 0.02, 0
        )

        def run(artists=("ana",), contact="me@example.org"):
            options = {"artists_file": None, "songs": 3, "output": tmp_path / "out"}
            collect.run(Namespace(artists=artists, contact=contact, **options), services)
            return read_songs(tmp_path / "out")

        world.run = run
        yield world


def test_top_songs_with_the_right_namesakes_genre(world, songs, capsys, tmp_path):
    found = world.run(["ana", "Nobody"])
    assert [(s.title, s.text) for s in found] == [
        (songs[n].title, songs[n].text) for n in (0, 3, 4)
    ]
    assert {(song.artist, song.genre) for song in found} == {("Ana", "folk")}
    out = capsys.readouterr().out
    assert f"no lyrics for {songs[2].title!r}" in out and "Nobody: Genius has no artist" in out
    files = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(TOKEN in text for text in [out, *files])
    for path, _, _, headers in world.requests:
        assert ("Authorization" in headers) == path.startswith("/api/")
        assert "me@example.org" in headers["User-Agent"] or not path.startswith("/mb/")


def test_a_second_run_asks_nothing_again(world):
    first = world.run()
    world.requests.clear()
    assert world.run() == first and not world.requests


def test_it_backs_off_when_a_service_is_busy(world):
    world.troubles = {
        "/api/search": [(429, {}, {"Retry-After": 1})],
        "/mb/recording": [(503, {}, {})] * 2,
    }
    assert world.run()[0].genre == "folk"
    for path, least in (("/api/search", [1]), ("/mb/recording", [0.04, 0.08])):
        gaps = [after - before for before, after in pairwise(world.times(path))]
        assert all(gap >= wait for gap, wait in zip(gaps, least, strict=True))


@pytest.mark.parametrize("status", [403, 200])
def test_a_blocked_page_stops_the_run_and_is_asked_for_again(world, status):
    world.troubles = {"/web/song-3": [(status, b"<title>Just a moment...</title>", {})]}
    with pytest.raises(PopNetError, match="blocked a lyrics page"):
        world.run()
    assert len(world.run()) == 3 and len(world.times("/web/song-0")) == 1


def test_songs_are_kept_while_a_genre_service_is_down(world, capsys):
    world.troubles = {"/db/artist-mb.php": [(503, {}, {})] * 6}
    assert world.run()[0].genre == "" and "theAudioDB answered 503" in capsys.readouterr().out
    assert world.run()[0].genre == "folk"


def test_a_missing_or_wrong_token(world, monkeypatch):
    monkeypatch.setenv("GENIUS_ACCESS_TOKEN", "wrong")
    with pytest.raises(PopNetError, match="refused the token"):
        world.run()
    monkeypatch.delenv("GENIUS_ACCESS_TOKEN")
    with pytest.raises(PopNetError, match="Set GENIUS_ACCESS_TOKEN"):
        world.run()


def test_the_default_is_the_papers_artists(world, capsys):
    with pytest.raises(PopNetError, match="No songs"):
        world.run([], contact=None)
    assert [query["q"] for _, _, query, _ in world.requests] == list(PAPER_ARTISTS)
    assert "[75/75]" in capsys.readouterr().out
