"""Which language a whole song is in. Single lines are too short to judge."""

import py3langid

from popnet.song import Song
from popnet.text.pronunciation import in_dictionary
from popnet.text.words import split_words

_MIN_SHARE_IN_DICTIONARY = 0.85
_MIN_DISTINCT_WORDS = 12


def song_language(song: Song) -> str:
    """An ISO 639 code. Chants and slang mislead a classifier, so English words speak first."""
    text = "\n".join(dict.fromkeys(song.lines))
    words = set(split_words(text))
    if len(words) < _MIN_DISTINCT_WORDS and text.isascii():
        return "en"
    if sum(map(in_dictionary, words)) >= _MIN_SHARE_IN_DICTIONARY * len(words):
        return "en"
    language = str(py3langid.classify(text.lower())[0])
    return "en" if language == "pcm" else language  # it hears slang as Nigerian Pidgin


def known_languages() -> list[str]:
    return sorted(language for language, _ in py3langid.rank("la"))
