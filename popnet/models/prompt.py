"""The one prompt format, for training and for writing. docs/architecture.md shows it whole.

    <|startoftext|> [song, genre: pop, artist: Ana, plan] Paper Moon ?? [Verse]
    8 night| We drove out to the edge of night

Without its optional header and line plans, it is the paper's. It adds no token to a vocabulary.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from popnet.song import Section, Task
from popnet.text.repeats import find_repeats
from popnet.text.syllables import count_syllables
from popnet.text.words import split_words

START, SEPARATOR, END = "<|startoftext|>", "??", "<|endoftext|>"
REPEAT = "Repeat "

_INERT = str.maketrans("[]<>|", "()   ")


@dataclass(frozen=True)
class Prompt:
    title: str
    task: Task | None = None
    genre: str = ""
    artist: str = ""
    plan: bool = False  # each line is preceded by its syllable count and last word


@dataclass(frozen=True)
class PromptFormat:
    """A model is saved with the format that it learnt."""

    titles: bool = True
    header: bool = True
    references: bool = True  # a repeated section is "[Repeat Chorus]", not its text

    def source(self, prompt: Prompt, seq2seq: bool) -> str:
        """What the LSTM's encoder reads, or what a causal model continues."""
        fields = [
            prompt.task,
            prompt.genre and f"genre: {inert(prompt.genre)}",
            prompt.artist and f"artist: {inert(prompt.artist)}",
            prompt.plan and "plan",
        ]
        header = ", ".join(field for field in fields if isinstance(field, str) and field)
        parts = [f" [{header}]"] if self.header and header else []
        parts += [f" {inert(prompt.title)}"] if self.titles else []
        text = f"{''.join(parts)} {SEPARATOR}"
        # In lower case, a title's words are the same tokens as in the lyrics that sing it.
        return text.lower() if seq2seq else START + text

    def target(self, sections: Sequence[Section], plan: bool = False) -> str:
        """The lyrics as a model writes them, up to the end token."""
        repeats = find_repeats(sections) if self.references else [False] * len(sections)
        stanzas = []
        for section, repeat in zip(sections, repeats, strict=True):
            label = [f"[{REPEAT * repeat}{section.label}]"] if section.label else []
            lines = () if repeat and label else section.lines
            stanzas.append("\n".join([*label, *(written_line(line, plan) for line in lines)]))
        return " " + "\n\n".join(stanzas)


PAPER_FORMAT = PromptFormat(header=False, references=False)
PAPER_LENGTHS: dict[Task, int] = {"line": 5, "verse": 25, "song": 300}


def inert(text: str) -> str:
    """A person's words, with nothing in them that could pass for a marker."""
    return " ".join(re.sub(r"\?+", "?", text).translate(_INERT).split())


def line_plan(syllables: int, last_word: str = "") -> str:
    """With no last word, the part of the plan that comes before it."""
    return f"{syllables} {last_word}|" if last_word else str(syllables)


def written_line(line: str, plan: bool) -> str:
    line = line.replace("|", "/")
    if not plan:
        return line
    return f"{line_plan(count_syllables(line), ''.join(split_words(line)[-1:]))} {line}"
