"""What the tabs share."""

import html
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gradio as gr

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


@contextmanager
def shown_to_visitor() -> Iterator[None]:
    try:
        yield
    except PopNetError as error:
        raise gr.Error(html.escape(str(error)), print_exception=False) from None


def lyric_sheet(heading: str, about: str, text: str) -> str:
    lines = "".join(
        f"<p{' class=label' * line.startswith('[')}>{html.escape(line)}</p>"
        for line in text.splitlines()
    )
    return (
        f'<article class="sheet"><h2>{heading}</h2><p class="about">{about}</p>'
        f'<div class="lyrics">{lines}</div></article>'
    )
