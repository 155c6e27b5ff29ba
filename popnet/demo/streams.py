"""Drafts as the server sends them: no more often than a page needs, and not for ever."""

import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import TypeVar

from popnet.decoding.draft import Draft
from popnet.demo.limits import MAX_WRITING_SECONDS
from popnet.errors import PopNetError
from popnet.lyricist import Lyricist
from popnet.request import Options, new_seed

_SECONDS_A_FRAME = 0.1  # each frame takes a core from the models

Step = TypeVar("Step")


def paced(steps: Iterable[Step], seconds: float = MAX_WRITING_SECONDS) -> Iterator[Step]:
    """The first step, the last, and those between that come a frame apart."""
    deadline, sent_at = time.monotonic() + seconds, -float("inf")
    unsent: list[Step] = []
    for step in steps:
        unsent, now = [step], time.monotonic()
        if now > deadline:
            raise PopNetError(f"That would take over {seconds:g} seconds; ask for less at once.")
        if now - sent_at >= _SECONDS_A_FRAME:
            yield unsent.pop()
            sent_at = time.monotonic()
    yield from unsent


def side_by_side(
    lyricists: Mapping[str, Lyricist], title: str, options: Options
) -> Iterator[dict[str, Draft]]:
    """The models take a step in turn, so all advance without competing for the cores."""
    if options.get("seed") is None:
        options = options | Options(seed=new_seed())
    drafts: dict[str, Draft] = {}
    for newest in zip_longest(*(each.stream(title, **options) for each in lyricists.values())):
        drafts = drafts | {name: new for name, new in zip(lyricists, newest, strict=True) if new}
        yield drafts
