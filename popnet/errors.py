"""What PopNet raises for a problem its user can fix."""

from collections.abc import Collection


class PopNetError(Exception):
    """Its message is a sentence fit to show as it is, without a traceback."""


class NoWordsError(PopNetError):
    """A model wrote nothing, which an evaluation counts and does not stop for."""


def require_one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise PopNetError(f"Unknown {name} {value!r}; choose from {', '.join(choices)}.")


def require_between(name: str, value: object, low: float, high: float) -> None:
    """Whole-number bounds ask for a whole number."""
    whole = isinstance(low, int)
    number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
    if not (number and low <= value <= high):  # type: ignore[operator]
        kind = "a whole number" if whole else "a number"
        raise PopNetError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")
