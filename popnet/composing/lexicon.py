"""A vocabulary, indexed once by how each token sounds, so that a step masks it cheaply."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from popnet.decoding.candidate import TokenKinds
from popnet.text.pronunciation import dictionary, pronounce
from popnet.text.rhyme import Sound, sound_of
from popnet.text.runs import word_codes
from popnet.text.syllables import word_syllables

Mask = NDArray[np.bool_]

# Letters and the plainest punctuation: no figures, brackets, dashes, stars or capitals in a row.
_LYRICAL = re.compile(r" ?(?!.*[A-Z]{2})(?:'?[^\W\d_]+|[',])|',")
_WEAK_ENDINGS = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but nor of my your our their its i he she they than as if cause with
        i'm i'll i've i'd you're you'll you've we're we'll we've he's she's it's that's there's
        they're gonna wanna gotta into onto from at just very every such while when til till""",
    )
)
_SHORT_WORDS = frozenset(re.findall(r"\w+", "am be by do go in is it me no oh on so to up us we"))
# Their other sense sounds different, so a reader may not hear the rhyme.
_TWO_SOUNDS = frozenset(
    ("bass", "bow", "close", "does", "lives", "minute", "row", "sow", "use", "abuse", "excuse")
)
_COMMON_TOKENS = 10_000  # BPE numbers its tokens by frequency


def can_end_line(word: str) -> bool:
    return word not in _WEAK_ENDINGS


class Lexicon:
    def __init__(self, kinds: TokenKinds) -> None:
        self.vocabulary, self.texts = kinds.vocabulary, kinds.texts
        size, known = len(self.texts), dictionary()
        self.lyrical: Mask = np.fromiter(map(bool, map(_LYRICAL.fullmatch, self.texts)), bool, size)
        self.is_word: Mask = kinds.is_word
        self.is_break: Mask = np.zeros(size, bool)
        self.is_break[[kinds.end_id, *(t for t in kinds.breaks if self.texts[t].isspace())]] = True
        self.stops: Mask = self.is_break | np.array(
            [text in (".", "?", "!") for text in self.texts]
        )
        self.clitics: Mask = self.lyrical & np.array([text[:1] == "'" for text in self.texts])
        self.opens_word = self.is_word & np.array([text[:1] == " " for text in self.texts])
        self.codes = word_codes([text.lower().replace(" ", "") for text in self.texts])

        # A line may be planned to end on any word that is one token and has one sound.
        self.words = {
            text[1:]: token
            for token, text in enumerate(self.texts)
            if text[1:] in known and text[0] == " " and len(text) > 2 and self.lyrical[token]
        }
        self.syllables = np.zeros(size, np.int8)  # 0 where only the decoded line can tell
        self.sounds = np.zeros((len(Sound._fields), size), np.int32)  # 0 for all but the endings
        self._ids: dict[str, int] = {}
        for word, token in self.words.items():
            phones = pronounce(word)
            self.syllables[token] = word_syllables(word)
            plain = phones == known[word] and word not in _TWO_SOUNDS
            is_fragment = len(word) < 3 and word not in _SHORT_WORDS
            if plain and can_end_line(word) and word.isalpha() and not is_fragment:
                self.sounds[:, token] = [
                    self._ids.setdefault(part, len(self._ids) + 1) for part in sound_of(word)
                ]
        self.endings: Mask = self.sounds[0] > 0
        # For a perfect and for a near rhyme: how many common words have each token's sound.
        self.company = [
            np.bincount(sounds[:_COMMON_TOKENS], minlength=len(self._ids) + 1)[sounds]
            for sounds in self.sounds[:2]
        ]

    def rhyming(self, word: str, near: bool) -> Mask:
        """The endings that rhyme with `word`, less those that only say it again ("tonight")."""
        perfect, nearly, onset = (self._ids.get(part, -1) for part in sound_of(word))
        same: Mask = self.sounds[0] == perfect
        rhyming: Mask = same | (self.sounds[1] == nearly) if near else same
        repeats: Mask = same & (self.sounds[2] == onset)
        return rhyming & ~repeats

    def common_rhymes(self, word: str, near: bool) -> int:
        return int(np.count_nonzero(self.rhyming(word, near)[:_COMMON_TOKENS]))

    def tokens_of(self, words: Iterable[str]) -> list[int]:
        return [self.words[word] for word in words if word in self.words]
