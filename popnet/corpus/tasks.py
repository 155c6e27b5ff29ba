"""What each of the paper's three tasks learns from a song (PopNet paper, section 4.1)."""

from collections import Counter

from popnet.song import Section, Song, Task
from popnet.text.repeats import fresh_sections
from popnet.text.words import sings, split_words

# Anything longer is a stanza whose line breaks were lost.
MAX_LINE_WORDS = 30


def task_targets(song: Song, task: Task) -> list[tuple[Section, ...]]:
    """The most frequent line, each unique verse, or the whole song."""
    if task == "song":
        return [song.sections]
    if task == "line":
        line = most_frequent_line(song)
        return [(Section("", (line,)),)] if line else []
    verses = [s for s in song.sections if s.label == "Verse" and len(s.lines) > 1]
    return [(Section("", verse.lines),) for verse in fresh_sections(verses)]


def most_frequent_line(song: Song) -> str | None:
    """Case and punctuation aside. A tie goes to a line that sings the title, then the first."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for line, count in Counter(song.lines).items():
        words = split_words(line)
        if len(words) <= MAX_LINE_WORDS:
            key = " ".join(words)
            spellings.setdefault(key, line)
            counts[key] += count
    most = max(counts.values(), default=0)
    tied = [spellings[key] for key, count in counts.items() if count == most]
    return max(tied, key=lambda line: sings(line, song.title), default=None)
