"""What a visitor ranks: a title, and four texts that nothing but their words can tell apart."""

import random
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from popnet.composing.shapes import VERSE_LINES
from popnet.errors import PopNetError, require_one_of
from popnet.evaluation.items import Benchmark, item_id, item_seed
from popnet.evaluation.votes import CONTESTANTS
from popnet.lyricist import Lyricist
from popnet.song import TASKS, Section, Song, Task
from popnet.text.banned import BannedWords
from popnet.text.pronunciation import spoken_words
from popnet.text.words import song_words, split_words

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
        self._texts: dict[str, dict[str, str]] = {}  # by item and author

    def draw(self, task: Task, ranked: Collection[str]) -> Iterator[Ballot | None]:
        """None after each line that a model has yet to write, and last the ballot."""
        require_one_of("task", task, TASKS)
        usable = filter(partial(_blends_in, task), self._benchmark.references(task))
        items = {f"{task}-{item_id(song)}": song for song in islice(usable, _TITLES_A_TASK)}
        left = [item for item in items if item not in ranked]
        if not left:
            raise PopNetError(f"You have ranked every {task}. Thank you!")
        rng = random.SystemRandom()
        item, authors = rng.choice(left), tuple(rng.sample(CONTESTANTS, len(CONTESTANTS)))
        reference = items[item]
        if item not in self._texts:
            songs, seed = {"reference": _as_ranked(reference, task)}, item_seed(reference, 0)
            for name in CONTESTANTS[1:]:
                for draft in self._lyricists[name].stream(reference.title, task=task, seed=seed):
                    songs[name] = draft
                    yield None
            self._texts[item] = {name: in_uniform(song) for name, song in songs.items()}
        texts = tuple(self._texts[item][name] for name in authors)
        yield Ballot(item, task, reference.title, authors, texts)


def _as_ranked(reference: Song, task: Task) -> Song:
    """A verse is cut to the models' length, or that would give it away."""
    verse = (Section("", tuple(reference.lines[:VERSE_LINES])),)
    return replace(reference, sections=verse) if task == "verse" else reference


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
