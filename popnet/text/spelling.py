"""A guess at a word's sound from its letters, for words that no dictionary has."""

import re
import unicodedata

# The first rule that matches wins.
_RULES = (
    ("é", "EY"),
    (r"(?<=[^aeiouy])le(?=s?$)", "AH L"),
    (r"(?<=[td])ed$", "IH D"),
    (r"(?<=[szx])es$|(?<=[cs]h)es$", "IH Z"),
    (r"igh|i(?=[^aeiouy]e[sd]?$)|y(?=[^aeiouy]e[sd]?$)", "AY"),
    (r"a[iy]+|a(?=[^aeiouyr]e[sd]?$)", "EY"),
    (r"e[ea]+|i[e]$|ey$|(?<=\w\w)[iy]$", "IY"),
    (r"oo+|ew|ue$|u(?=[^aeiouy]e[sd]?$)|u$", "UW"),
    (r"oa|ow$|oh+|o$|o(?=[^aeiouyr]e[sd]?$)", "OW"),
    (r"ou|ow", "AW"),
    (r"o[iy]", "OY"),
    (r"a[uw]+|o(?=r)", "AO"),
    (r"[eiu]r+(?![aeiouy])", "ER"),
    (r"a+h+|a(?=r)|o", "AA"),
    (r"(?<=\w\w)a$|u+h*", "AH"),
    (r"(?<=\w\w[^aeiouy])e(?=[sd]?$)", ""),
    (r"a+", "AE"),
    (r"e", "EH"),
    (r"y(?=[aeiou])", "Y"),
    (r"[iy]+", "IH"),
    (r"t?ch", "CH"),
    (r"sh+", "SH"),
    (r"th", "TH"),
    (r"ph", "F"),
    (r"ng", "NG"),
    (r"c(?=[eiy])", "S"),
    (r"c?k+|c+|q", "K"),
    (r"x+", "K S"),
    (r"j|d?g(?=e$)", "JH"),
    (r"h+", "HH"),
    *((f"{letter}+", letter.upper()) for letter in "bdfglmnprstvwz"),
)
_RULE = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))


def guess_phones(word: str) -> str:
    """Stressed on the last syllable but one, and never without a syllable."""
    letters = "".join(c if c == "é" else unicodedata.normalize("NFKD", c)[0] for c in word)
    rules = (_RULES[(found.lastindex or 1) - 1] for found in _RULE.finditer(letters))
    phones = " ".join(sound for _, sound in rules).split()
    vowels = [index for index, phone in enumerate(phones) if phone[0] in "AEIOU"]
    if not vowels:
        return " ".join(["AH1", *phones])
    for index in vowels:
        phones[index] += "1" if index == vowels[-2:][0] else "0"
    return " ".join(phones)
