"""Figures and signs as a singer would say them."""

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"} | {
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_NUMBER = re.compile(
    r"(?P<dollars>\$)?(?P<digits>\d{1,3}(?:,\d{3})+|\d+)"
    r"(?::(?P<minutes>[0-5]\d)\b|\.(?P<decimals>\d+)|(?P<ending>st|nd|rd|th|'?s)\b)?",
    re.ASCII | re.IGNORECASE,
)
_SIGNS = str.maketrans({"&": " and ", "%": " percent "})


def spell_out(text: str) -> str:
    return _NUMBER.sub(_say, text).translate(_SIGNS)


def _say(found: re.Match[str]) -> str:
    digits, ending = found["digits"].replace(",", ""), (found["ending"] or "").lower()
    if len(digits) > 12 or (digits[0] == "0" and not found["minutes"]) or digits == "911":
        words = _digit_by_digit(digits)
    elif len(found["digits"]) == 4 and not found["dollars"] and _is_year(int(digits)):
        words = _cardinal(int(digits[:2])) + (_second_pair(digits[2:]) or ["hundred"])
    else:
        words = _cardinal(int(digits))
    words += _second_pair(found["minutes"] or "00")
    if found["decimals"]:
        words += ["point", *_digit_by_digit(found["decimals"])]
    if found["dollars"]:
        words.append("dollar" if digits == "1" else "dollars")
    elif ending in ("s", "'s"):
        words[-1] = re.sub("y$", "ie", words[-1]) + "s"
    elif ending:
        words[-1] = _ORDINALS.get(words[-1]) or re.sub("y$", "ie", words[-1]) + "th"
    return f" {' '.join(words)} "


def _is_year(number: int) -> bool:
    return 1100 <= number < 2000 or 2010 <= number < 2100


def _second_pair(digits: str) -> list[str]:
    """Of a year or a time: "oh five" in 1905 and in 3:05."""
    return ["oh"] * (digits[0] == "0") + _cardinal(int(digits)) if int(digits) else []


def _digit_by_digit(digits: str) -> list[str]:
    return ["oh" if digit == "0" and len(digits) > 1 else _SMALL[int(digit)] for digit in digits]


def _cardinal(number: int) -> list[str]:
    if number < 20:
        return [_SMALL[number]]
    if number < 100:
        words, rest = [_TENS[number // 10 - 2]], number % 10
    else:
        scale = next(scale for scale in _SCALES if scale <= number)
        words, rest = [*_cardinal(number // scale), _SCALES[scale]], number % scale
    return words + _cardinal(rest) if rest else words
