"""From songs to token sequences that fit a model's context."""

import random
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from popnet.corpus.tasks import task_targets
from popnet.models.prompt import Prompt, PromptFormat
from popnet.models.vocabulary import Vocabulary
from popnet.song import Section, Song, Task, sung_lines
from popnet.text.repeats import fresh_sections

# A whole song already holds its lines and verses, so a model of all three tasks needs only
# enough of the short ones to learn where they stop.
_SHORT_TASK_SHARE = 0.25
_TASK_DROPPED, _GENRE_DROPPED, _ARTIST_DROPPED = 0.1, 0.5, 0.6
_MAX_CONTEXT_TOKENS = 1024

Lesson = tuple[Prompt, tuple[Section, ...]]


@dataclass(frozen=True, slots=True)
class Example:
    source: list[int]
    context: list[int]  # the end of the previous window: read, but not scored
    target: list[int]

    def __len__(self) -> int:
        return len(self.source) + len(self.context) + len(self.target)


@dataclass(frozen=True)
class ExampleMaker:
    vocabulary: Vocabulary
    prompt_format: PromptFormat
    seq2seq: bool
    max_tokens: int

    def __call__(self, lessons: Sequence[Lesson]) -> list[Example]:
        sources = [self.prompt_format.source(prompt, self.seq2seq) for prompt, _ in lessons]
        targets = [self.prompt_format.target(sections, prompt.plan) for prompt, sections in lessons]
        encoded = zip(*map(self.vocabulary.encode_all, (sources, targets)), strict=True)
        return [window for source, target in encoded for window in self.windows(source, target)]

    def windows(self, source: list[int], target: list[int]) -> Iterator[Example]:
        """Each window starts with the title, and each token is scored once."""
        source, target = source[-self.max_tokens // 2 :], [*target, self.vocabulary.end_id]
        room, start = self.max_tokens - len(source), 0
        while start < len(target):
            context = target[max(0, start - room // 4) : start]
            yield Example(source, context, target[start : start + room - len(context)])
            start += room - len(context)


def context_tokens(config: Mapping[str, Any]) -> int:
    """Next to no song is longer than GPT-2's context, so no model trains on more at once."""
    limit = config.get("n_positions") or config.get("max_position_embeddings")
    return int(min(limit or _MAX_CONTEXT_TOKENS, _MAX_CONTEXT_TOKENS))


def plain_lessons(songs: Sequence[Song], task: Task) -> list[Lesson]:
    """Each song under the prompt that a bare title gets."""
    return [(Prompt(s.title, task), target) for s in songs for target in task_targets(s, task)]


def epoch_lessons(
    songs: Sequence[Song], tasks: Sequence[Task], plan_share: float, rng: random.Random
) -> list[Lesson]:
    """Header fields are dropped at random, so that a model writes with or without them."""
    lessons = []
    for song in songs:
        for task in tasks:
            targets = task_targets(song, task)
            if task != "song" and "song" in tasks:
                wanted = targets and rng.random() < _SHORT_TASK_SHARE
                targets = [rng.choice(targets)] if wanted else []
            for target in targets:
                prompt = Prompt(
                    song.title,
                    None if task == "song" and rng.random() < _TASK_DROPPED else task,
                    "" if rng.random() < _GENRE_DROPPED else song.genre,
                    "" if rng.random() < _ARTIST_DROPPED else song.artist,
                    rng.random() < plan_share,
                )
                lessons.append((prompt, target))
    return lessons


def median_words(songs: Sequence[Song], task: Task) -> int:
    targets = (fresh_sections(sections) for _, sections in plain_lessons(songs, task))
    lengths = [len(" ".join(sung_lines(sections)).split()) for sections in targets]
    return round(statistics.median(lengths or [0]))
