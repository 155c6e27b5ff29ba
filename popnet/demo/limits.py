"""What one visitor may ask of the server, through the page or the API."""

import html
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import gradio as gr

from popnet.errors import PopNetError, require_between, require_one_of
from popnet.request import Options

MAX_WAITING = 16  # requests in the queue
MAX_WAITING_A_PAGE = 4
MAX_UNREAD_MESSAGES = 1000  # for one page
MAX_SESSIONS = 300  # whose ballot and Compare drafts are remembered
MAX_CANDIDATES = 16
MAX_TEXT_CHARACTERS = 10_000
MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES = 1_000_000, 500
MAX_REQUEST_BYTES = 1_500_000  # an upload, in base 64
MAX_WRITING_SECONDS, MAX_SCORING_SECONDS = 120, 600
# The models use every core, so writers who ran together would each only wait longer.
WRITING_QUEUE = "writing"
# Apart, so that writers need not wait for an evaluation to end.
SCORING_QUEUE = "scoring"

# Without `allow_copies`, which would let a visitor draw out the training lyrics.
_OPTIONS = (
    *("task", "seed", "genre", "artist", "form", "rhyme", "near_rhyme", "syllables", "tune"),
    *("start", "avoid", "profanity", "candidates", "preset", "temperature", "top_p"),
)

Item = TypeVar("Item")


def visitor_options(options: Mapping[str, Any]) -> Options:
    for name, value in options.items():
        require_one_of("option", name[:40], _OPTIONS)
        check_length(name, value)
    if options.get("candidates") is not None:
        require_between("candidates", options["candidates"], 1, MAX_CANDIDATES)
    return cast(Options, options)


def choose(models: Mapping[str, Item], name: object) -> Item:
    """A visitor picks among the owner's models, and never names one to load."""
    require_one_of("model", name, models)
    return models[str(name)]


def check_length(name: str, value: object) -> None:
    if len(str(value)) > MAX_TEXT_CHARACTERS:
        raise PopNetError(f"The {name} may have at most {MAX_TEXT_CHARACTERS:,} characters.")


@contextmanager
def shown_to_visitor() -> Iterator[None]:
    try:
        yield
    except PopNetError as error:
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from None
