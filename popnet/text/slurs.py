"""Slurs that real lyrics hold, and that no draft may."""

import re

from popnet.text.words import split_words

_SLUR = re.compile(
    r"(?:sand)?n[i1]gg(?!l)\w*|niga[sz]?|wigg(?:a|er)[sz]?|fag(?:s|g\w*|ots?)?|dykes?"
    r"|trann(?:y|ies)|kikes?|spi(?:c|ck)s?|chinks?|gooks?|coons?|wetbacks?|beaners?|pakis?|japs?"
    r"|(?:rag|towel)heads?|darkies?|retard(?:s|ed)?"
)


def ends_in_slur(text: str) -> bool:
    return any(_SLUR.fullmatch(word.partition("'")[0]) for word in split_words(text)[-1:])
