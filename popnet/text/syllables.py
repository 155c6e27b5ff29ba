"""Syllable counts."""

from popnet.text.pronunciation import pronounce, spoken_words


def count_syllables(line: str) -> int:
    return sum(map(word_syllables, spoken_words(line)))


def word_syllables(word: str) -> int:
    phones = pronounce(word)
    return max(1, phones.count("0") + phones.count("1") + phones.count("2"))
