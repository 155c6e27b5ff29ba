"""The named endpoints, which docs/api.md describes. Their docstrings show on the API page.

Those that write yield the draft so far, which lets the server stop when its caller has gone.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from gradio.events import api

from popnet.corpus.drafts import read_draft
from popnet.decoding.draft import Draft
from popnet.demo.limits import (
    WRITING_QUEUE,
    check_length,
    choose,
    shown_to_visitor,
    visitor_options,
)
from popnet.demo.stage import UNCHECKED, Stage
from popnet.demo.streams import paced, side_by_side
from popnet.errors import PopNetError
from popnet.lyricist import Lyricist
from popnet.request import Options, check_title
from popnet.song import UNTITLED, Song

Json = dict[str, Any]


def add_api(stage: Stage) -> None:
    lyricists = stage.lyricists

    write = write_endpoint(partial(choose, lyricists))

    def compare(
        title: str, task: str = "verse", seed: int | None = None, options: Json | None = None
    ) -> Iterator[Json]:
        """Writes with all three models, and gives each one's draft."""
        with shown_to_visitor():
            asked = _read_options(options, task=task, seed=seed)
            for drafts in paced(side_by_side(lyricists, title, asked)):
                yield {name: draft.as_json() for name, draft in drafts.items()}

    def rewrite(
        title: str,
        lyrics: str,
        sections: list[int] | None = None,
        lines: list[int] | None = None,
        keep: list[int] | None = None,
        model: str = "gpt2",
        seed: int | None = None,
        options: Json | None = None,
    ) -> Iterator[Json]:
        """Gives new words to some sections or lines, counted from 1, or to all."""
        with shown_to_visitor():
            song, asked = _song(lyrics, title), _read_options(options, seed=seed)
            drafts = choose(lyricists, model).stream_rewrite(song, sections, lines, keep, asked)
            yield from map(Draft.as_json, paced(drafts))

    def alternatives(
        title: str,
        lyrics: str,
        line: int,
        model: str = "gpt2",
        seed: int | None = None,
        options: Json | None = None,
    ) -> list[str]:
        """Gives five other wordings of a line, counted from 1."""
        with shown_to_visitor():
            asked = _read_options(options, seed=seed)
            return choose(lyricists, model).alternatives(_song(lyrics, title), line, **asked)

    def check(lyrics: str, model: str = "gpt2") -> list[str]:
        """Lists the passages that the model's training songs hold too."""
        with shown_to_visitor():
            if not stage.may_check(choose(lyricists, model)):
                raise PopNetError(UNCHECKED)
            return lyricists[model].check(_song(lyrics, UNTITLED))

    for endpoint in (write, compare, rewrite, alternatives):
        api(endpoint, concurrency_id=WRITING_QUEUE)
    api(check)


def write_endpoint(lyricist_for: Callable[[str], Lyricist]) -> Callable[..., Iterator[Json]]:
    def write(
        title: str,
        task: str = "song",
        model: str = "gpt2",
        seed: int | None = None,
        options: Json | None = None,
    ) -> Iterator[Json]:
        """Writes a line, a verse or a song."""
        with shown_to_visitor():
            asked = _read_options(options, task=task, seed=seed)
            drafts = lyricist_for(model).stream(title, **asked)
            yield from map(Draft.as_json, paced(drafts))

    return write


def _read_options(options: object, **named: object) -> Options:
    if not isinstance(options, dict | None):
        raise PopNetError("options must map each option's name to its value.")
    if twice := named.keys() & (options or {}):
        raise PopNetError(f"Give {min(twice)} as an argument of its own, not among the options.")
    return visitor_options((options or {}) | named)


def _song(lyrics: str, title: str) -> Song:
    check_length("lyrics", lyrics)
    return read_draft(lyrics, check_title(title))
