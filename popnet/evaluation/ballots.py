"""What a visitor ranks: a title, and four texts that nothing but their words can tell apart."""

import random
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import islice

from popnet.composing.shapes import VERSE_LINES
from popnet.errors import PopNetError, require_one_of
from popnet.evaluation.items import Benchmark, item_id, item_seed
from popnet.evaluation.measures import song_words
from popnet.evaluation.votes import CONTESTANTS
from popnet.lyricist import Lyricist
from popnet.song import TASKS, Section, Song, Task
from popnet.text.banned import BannedWords
from popnet.text.pronunciation import spoken_words
from popnet.text.words import split_words

# The paper asked 15 titles a task. Few titles mean that visitors share them, and wait less.
_TITLES_A_TASK = 50


@dataclass(frozen=True)
class Ballot:
    """It stays on the server. The browser gets the title and the texts."""

    item: str
    task: Task
    title: str
    authors: tuple[str, ...]
    texts: tuple[str, ...]


class BallotBox:
    def __init__(self, benchmark: Benchmark, lyricists: Mapping[str, Lyricist]) -> None:
        self._benchmark, self._lyricists = benchmark, lyricists
        self._texts = lru_cache(len(TASKS) * _TITLES_A_TASK)(self._write)

    @cached_property
    def _references(self) -> dict[Task, list[Song]]:
        return {
            task: list(
                islice(
                    filter(partial(_blends_in, task), self._benchmark.references(task)),
                    _TITLES_A_TASK,
                )
            )
            for task in TASKS
        }

    def draw(self, task: Task, ranked: Collection[str]) -> Ballot:
        require_one_of("task", task, TASKS)
        items = {f"{task}-{item_id(song)}": song for song in self._references[task]}
        left = [item for item in items if item not in ranked]
        if not left:
            raise PopNetError(f"You have ranked every {task}. Thank you!")
        rng = random.SystemRandom()
        item, authors = rng.choice(left), tuple(rng.sample(CONTESTANTS, len(CONTESTANTS)))
        texts = self._texts(items[item], task)
        return Ballot(
            item, task, items[item].title, authors, tuple(texts[name] for name in authors)
        )

    def _write(self, reference: Song, task: Task) -> dict[str, str]:
        seed = item_seed(reference, 0)
        if task == "verse":  # or its length would give it away
            reference = replace(
                reference, sections=(Section("", tuple(reference.lines[:VERSE_LINES])),)
            )
        drafts = {
            name: self._lyricists[name].write(reference.title, task=task, seed=seed)
            for name in CONTESTANTS[1:]
        }
        return {
            name: in_uniform(song) for name, song in ({"reference": reference} | drafts).items()
        }


def in_uniform(song: Song) -> str:
    """No labels, figures or punctuation, and a capital only for "I" and a line's start."""
    stanzas = ([" ".join(spoken_words(line)) for line in s.lines] for s in song.sections)
    text = "\n\n".join("\n".join(filter(None, lines)) for lines in stanzas)
    return re.sub(r"^\w|\bi\b", lambda letter: letter[0].upper(), text, flags=re.MULTILINE)


def _blends_in(task: Task, song: Song) -> bool:
    """Only a reference could swear, or have a shorter verse."""
    if task == "verse" and len(song.lines) < VERSE_LINES:
        return False
    banned = BannedWords()
    return not any(
        banned.ends_banned([word]) for word in {*song_words(song), *split_words(song.title)}
    )
