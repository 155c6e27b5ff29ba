"""The options of a call to a lyricist, checked once."""

import re
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from popnet.composing.brief import Brief, read_brief
from popnet.composing.composer import DEFAULT_CANDIDATES, MAX_CANDIDATES
from popnet.composing.start import Start
from popnet.decoding.settings import Decoding, preset_decoding
from popnet.errors import PopNetError, require_between, require_one_of
from popnet.hub.info import ModelInfo
from popnet.models.prompt import Prompt
from popnet.song import TASKS, Section, Task
from popnet.text.words import split_words

MAX_TITLE_CHARACTERS = 120
MAX_SEED = 2**32 - 1
MAX_AVOIDED = 500
_OF_LINES = ("form", "rhyme", "near_rhyme", "syllables", "tune", "start", "candidates")
_OF_TOKENS = ("repetition_penalty", "beams", "min_tokens", "max_tokens")
_SWITCHES = ("near_rhyme", "profanity", "allow_copies")


class Options(TypedDict, total=False):
    """The keywords of `write`, which docs/writing.md explains. None means the default."""

    task: Task | None
    seed: int | None
    genre: str | None
    artist: str | None
    form: str | Sequence[str] | None
    rhyme: str | None
    near_rhyme: bool | None
    syllables: int | str | Sequence[int] | None
    tune: str | None
    start: str | None
    avoid: str | Sequence[str] | None
    profanity: bool | None
    allow_copies: bool | None
    candidates: int | None
    preset: str | None
    temperature: float | None
    top_k: int | None
    top_p: float | None
    repetition_penalty: float | None
    beams: int | None
    min_tokens: int | None
    max_tokens: int | None


@dataclass(frozen=True, kw_only=True)
class Request:
    prompt: Prompt
    task: Task
    seed: int
    by_lines: bool  # or token by token, with no plan
    decoding: Decoding
    brief: Brief
    tune: tuple[Section, ...]
    start: Start
    avoid: tuple[str, ...]
    profanity: bool
    allow_copies: bool
    candidates: int


def read_request(title: str, options: Options, info: ModelInfo, seq2seq: bool) -> Request:
    for name in options:
        require_one_of("option", name, Options.__annotations__)
    given: dict[str, Any] = {
        name: value
        for name, value in options.items()
        if value is not None and not (name in _SWITCHES and value is False)
    }
    if wrong := [name for name in _SWITCHES if given.get(name, True) is not True]:
        raise PopNetError(f"{wrong[0]} must be True or False, not {given[wrong[0]]!r}.")
    task, seed = given.get("task", "song"), given.get("seed", new_seed())
    require_one_of("task", task, TASKS)
    require_between("seed", seed, 0, MAX_SEED)
    if task not in info.tasks:
        raise PopNetError(f"This model learnt only the {info.tasks[0]} task, not {task}.")
    genre, artist = (_checked_name(key, given.get(key, "")) for key in ("genre", "artist"))
    if (genre or artist) and not info.prompt_format.header:
        raise PopNetError("This model was not trained with genres or artists.")
    candidates = given.get("candidates", DEFAULT_CANDIDATES)
    require_between("candidates", candidates, 1, MAX_CANDIDATES)

    preset = _preset(given)
    by_lines = preset == "default"
    changes = {n: given[n] for n in ("temperature", "top_k", "top_p", *_OF_TOKENS) if n in given}
    form, rhyme, syllables = map(given.get, ("form", "rhyme", "syllables"))
    request = Request(
        prompt=Prompt(check_title(title), task, genre.lower(), artist),
        task=task,
        seed=seed,
        by_lines=by_lines,
        decoding=preset_decoding(preset, task, seq2seq, info.median_words[task]).changed(changes),
        brief=read_brief(form, rhyme, syllables, "near_rhyme" in given),
        tune=_tune(given.get("tune", ""), task),
        start=_start(given.get("start", "")),
        avoid=_avoided(given.get("avoid", ())),
        profanity="profanity" in given,
        allow_copies="allow_copies" in given,
        candidates=candidates,
    )
    if request.tune and (form or rhyme or syllables):
        raise PopNetError("A tune sets the form, the rhyme and the syllables; give it or them.")
    return request


def new_seed() -> int:
    """Short enough to copy down."""
    return secrets.randbelow(10**6)


def check_title(title: str) -> str:
    if checked := _checked_name("title", title):
        return checked
    raise PopNetError("The title is empty; give the song a name.")


def _checked_name(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise PopNetError(f"The {what} must be text, not {type(value).__name__}.")
    if len(value.strip()) > MAX_TITLE_CHARACTERS:
        raise PopNetError(
            f"The {what} has {len(value):,} characters; the limit is {MAX_TITLE_CHARACTERS}."
        )
    value = unicodedata.normalize("NFC", value)
    return "".join(c for c in " ".join(value.split()) if c.isprintable() or c == "\u200d").strip()


def _preset(given: dict[str, Any]) -> str:
    """An option that counts tokens asks for plain decoding."""
    of_lines, of_tokens = ([n for n in names if n in given] for names in (_OF_LINES, _OF_TOKENS))
    preset = str(given.get("preset", "plain" if of_tokens else "default"))
    if of_tokens and (of_lines or preset == "default"):
        rival = of_lines[0] if of_lines else "the default preset"
        raise PopNetError(f"{of_tokens[0]} is for plain decoding, and cannot go with {rival}.")
    if of_lines and preset != "default":
        raise PopNetError(f"{of_lines[0]} needs the default preset, not {preset}.")
    return preset


def _avoided(avoid: object) -> tuple[str, ...]:
    entries = [avoid] if isinstance(avoid, str) else avoid
    if not isinstance(entries, list | tuple | set) or not all(isinstance(e, str) for e in entries):
        raise PopNetError(f"avoid must be a word or a list of words, not {avoid!r}.")
    parts = (part for entry in entries for part in re.split(r"[,;\n]", entry))
    phrases = tuple(_checked_name("word to avoid", part) for part in parts if split_words(part))
    if len(phrases) > MAX_AVOIDED:
        raise PopNetError(f"That is {len(phrases):,} words to avoid; the limit is {MAX_AVOIDED}.")
    return phrases


def _start(start: Any) -> Start:
    is_short = isinstance(start, str) and len(start) < 1000
    if is_short and len(start.strip().splitlines()) < 2 and not start.lstrip().startswith("["):
        line = "".join(filter(str.isprintable, " ".join(start.split())))
        sections: tuple[Section, ...] = (Section("", (line,)),) if split_words(line) else ()
    else:
        from popnet.corpus.drafts import typed_sections

        sections = typed_sections(start)
    return Start(sections, is_closed=start.rstrip(" ").endswith("\n"))


def _tune(tune: Any, task: Task) -> tuple[Section, ...]:
    if isinstance(tune, str) and not tune.strip():
        return ()
    from popnet.corpus.drafts import read_tune

    sections = read_tune(tune)
    if task == "song":
        return sections
    verse = next((section for section in sections if section.label == "Verse"), sections[0])
    return (Section("", verse.lines if task == "verse" else verse.lines[:1]),)
