"""Where things are: the files that ship, and whether a name is a path or on the Hub."""

import re
from collections.abc import Sequence
from pathlib import Path

from popnet.errors import PopNetError
from popnet.storage import MANIFEST

PACKAGE = Path(__file__).parent
STARTER = PACKAGE / "starter"
SAMPLE_SONGS = STARTER / "sample-songs"
STARTER_REPORT = STARTER / "report.json"
# The repository keeps some files at its top, where people edit them; the wheel holds a copy.
SHIPPED = STARTER if (STARTER / "hub_cards").is_dir() else PACKAGE.parent
RECIPES = SHIPPED / "training" / "recipes"

_REPO_ID = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)


def is_on_hub(name: str) -> bool:
    """A name inside a folder that exists is a mistyped path, which the Hub need not hear of.

    But a model's folder, or this package, may share its name with an account.
    """
    if not _REPO_ID.fullmatch(name) or Path(name).exists():
        return False
    owner = Path(name).parent
    return not owner.exists() or (owner / MANIFEST).exists() or owner.samefile(PACKAGE)


def require_repo_id(name: object) -> None:
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    if not (isinstance(name, str) and _REPO_ID.fullmatch(name)):
        raise PopNetError(f"A repository on the Hub is named OWNER/NAME, not {name!r}.")
    try:
        validate_repo_id(name)
    except HFValidationError as error:
        raise PopNetError(str(error)) from error


def public_name(source: str) -> str:
    """Without the path that leads to it, since reports and cards get published."""
    return source if is_on_hub(source) else Path(source).expanduser().resolve().name


def data_name(sources: Sequence[str]) -> str:
    return ", ".join(map(public_name, sources)) or "the model-written sample songs"
