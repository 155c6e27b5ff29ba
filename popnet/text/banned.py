"""Words that a draft may not hold: slurs always, profanity unless asked for, and a user's own."""

import re
from collections.abc import Sequence

import Stemmer

from popnet.text.pronunciation import has_dropped_g, in_dictionary
from popnet.text.words import split_words

_SLUR = re.compile(
    r"(?:sand)?n[i1]gg(?!l)\w*|niga[sz]?|wigg(?:a|er)[sz]?|fag(?:s|g\w*|ots?)?|dykes?"
    r"|trann(?:y|ies)|kikes?|spi(?:c|ck)s?|chinks?|gooks?|coons?|wetbacks?|beaners?|pakis?|japs?"
    r"|(?:rag|towel)heads?|darkies?|retard(?:s|ed)?"
)
_PROFANITY = re.compile(
    r"\w*(?:fuc?k|shit|bitch)\w*|m[ou]th(?:er|a)f\w*|(?:dumb|jack|bad|fat)?(?:ass|arse)(?:es|holes?)?"
    r"|cunts?|puss(?:y|ies)|(?:dick|cock)(?:s|heads?|suck\w*)?|tit(?:s|ties|ty)?|whores?|slut\w*"
    r"|hoes?|bastards?|piss(?:ed|es|ing?)?|(?:god)?dam(?:n|ned|n?m?it)|twats?|wank\w*|cum(?:ming?)?"
    r"|blowjobs?|jizz|dildos?"
)


def is_slur(word: str) -> bool:
    return bool(_SLUR.fullmatch(word.partition("'")[0]))


def _lacks_g(word: str) -> bool:
    return word.endswith("in") and (has_dropped_g(word) or not in_dictionary(word))


class BannedWords:
    """One call's bans. To avoid "love" is to avoid "loved" and "lovin'" too, but not "glove"."""

    def __init__(self, avoid: Sequence[str] = (), profanity: bool = False) -> None:
        self._profanity = profanity
        self._stemmer = Stemmer.Stemmer("english")  # which threads may not share
        self._phrases = {self._stems(split_words(phrase)): phrase for phrase in avoid}
        self._lengths = {len(stems) for stems in self._phrases}

    def ends_banned(self, words: Sequence[str]) -> bool:
        if not words:
            return False
        profane = not self._profanity and _PROFANITY.fullmatch(words[-1].partition("'")[0])
        return bool(profane) or is_slur(words[-1]) or self._avoided_at_end(words) is not None

    def avoided_in(self, words: Sequence[str]) -> str | None:
        found = (self._avoided_at_end(words[: end + 1]) for end in range(len(words)))
        return next(filter(None, found), None)

    def _avoided_at_end(self, words: Sequence[str]) -> str | None:
        found = (self._phrases.get(self._stems(words[-length:])) for length in self._lengths)
        return next(filter(None, found), None)

    def _stems(self, words: Sequence[str]) -> tuple[str, ...]:
        with_g = [word + "g" * _lacks_g(word) for word in words]
        return tuple(self._stemmer.stemWords(with_g))
