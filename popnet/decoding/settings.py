"""How tokens are chosen, and the named presets."""

from dataclasses import dataclass, replace
from typing import Any

from popnet.errors import require_between, require_one_of
from popnet.models.prompt import PAPER_LENGTHS
from popnet.song import Task

LINE_TEMPERATURE = 0.8
PRESETS = ("default", "plain", "paper")
MAX_TOKENS = 4000
MAX_LINE_TOKENS = 100
MAX_BEAMS = 16


@dataclass(frozen=True, kw_only=True)
class Decoding:
    min_tokens: int
    max_tokens: int
    temperature: float = 1.0  # 0 always takes the likeliest token
    top_k: int = 50  # 0 keeps every token
    top_p: float = 1.0
    repetition_penalty: float = 1.0  # Keskar et al. (2019), as transformers applies it
    loop_penalty: float = 0.0  # nats, for each time that a token has already followed its three
    references: bool = True  # whether "[Repeat Chorus]" may stand for a section
    beams: int = 0  # 0 samples; more searches
    target_tokens: int = 0  # beam search charges for ending before this

    def __post_init__(self) -> None:
        require_between("max_tokens", self.max_tokens, 1, MAX_TOKENS)
        require_between("min_tokens", self.min_tokens, 0, self.max_tokens)
        require_between("temperature", self.temperature, 0.0, 5.0)
        require_between("top_k", self.top_k, 0, 1_000_000)
        require_between("top_p", self.top_p, 0.0, 1.0)
        require_between("repetition_penalty", self.repetition_penalty, 0.1, 10.0)
        require_between("beams", self.beams, 0, MAX_BEAMS)

    def changed(self, changes: dict[str, Any]) -> "Decoding":
        """A length that the caller sets moves the preset's other one out of its way."""
        low, high = changes.get("min_tokens"), changes.get("max_tokens")
        if isinstance(high, int) and low is None:
            changes = changes | {"min_tokens": min(self.min_tokens, high // 2)}
        if isinstance(low, int) and high is None:
            changes = changes | {"max_tokens": min(max(self.max_tokens, 2 * low), MAX_TOKENS)}
        return replace(self, **changes)


def preset_decoding(preset: str, task: Task, seq2seq: bool, median_words: int) -> Decoding:
    """The default's are for one line. Plain lengths follow the model's training songs."""
    require_one_of("preset", preset, PRESETS)
    if preset == "default":
        return Decoding(
            min_tokens=0, max_tokens=MAX_LINE_TOKENS, temperature=LINE_TEMPERATURE, top_k=100
        )
    if preset == "plain":
        return Decoding(
            min_tokens=median_words * 2 // 3,
            max_tokens=min(MAX_TOKENS, 40 + 3 * median_words),
            temperature=0.9,
            loop_penalty=1.5,
        )
    # PopNet paper, 4.3. It does not give its beam width or the penalty that its search chose.
    # Its models write every section out; allowed references, a search fills its length with them.
    length = PAPER_LENGTHS[task]
    paper = Decoding(min_tokens=0, max_tokens=40 + 3 * length, references=False)
    if seq2seq:
        return replace(paper, beams=5, target_tokens=length)
    return replace(paper, min_tokens=length, repetition_penalty=1.02)
