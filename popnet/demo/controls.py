"""What the tabs' controls share."""

import secrets
from pathlib import Path

from popnet.errors import PopNetError

EXAMPLE_TITLES = ["Midnight Laundromat", "Call Me When It Rains", "Gasoline Summer", "Almost Home"]
# The models use every core, so writers who ran together would each only wait longer.
WRITING_QUEUE = "writing"


def asset(name: str) -> str:
    return (Path(__file__).parent / "assets" / name).read_text(encoding="utf-8")


def read_seed(text: str | None) -> int:
    try:
        return int(text) if text and text.strip() else secrets.randbelow(10**6)
    except ValueError:
        raise PopNetError("The seed must be a whole number, or empty.") from None
