"""Find what a user names: a path on this machine, or a repository on the Hub."""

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


def download(
    repo_id: str,
    repo_type: str,
    patterns: Sequence[str],
    revision: str | None = None,
) -> Path:
    """The folder that holds the repository's matching files; offline, the cached one."""
    from huggingface_hub import errors, snapshot_download

    try:
        folder = snapshot_download(
            repo_id, repo_type=repo_type, revision=revision, allow_patterns=list(patterns)
        )
    except errors.RevisionNotFoundError as error:
        raise PopNetError(f"{repo_id} has no revision {revision!r}.") from error
    except (
        errors.LocalEntryNotFoundError,
        errors.HfHubHTTPError,
        errors.HFValidationError,
    ) as error:
        refused = (
            isinstance(error.__cause__, errors.HfHubHTTPError)
            and error.__cause__.response.is_client_error
        )
        if isinstance(error, errors.LocalEntryNotFoundError) and not refused:
            problem = "is not on this machine, and the Hugging Face Hub cannot be reached"
        else:
            problem = f"is neither a folder nor a {repo_type} that you can read on the Hub"
        raise PopNetError(f"{repo_id} {problem}.") from error
    return Path(folder)


def cached_folder(repo_id: str, files: Sequence[str]) -> Path | None:
    """The model's folder in the Hub's cache, if all of `files` are in it."""
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(repo_id, name) for name in files]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def dataset_bytes(repo_id: str, patterns: Sequence[str]) -> int:
    """The size of a download; 0 if the Hub does not say, in which case `download` tells why."""
    from huggingface_hub import errors, snapshot_download

    try:
        files = snapshot_download(
            repo_id, repo_type="dataset", allow_patterns=list(patterns), dry_run=True
        )
    except (errors.DryRunError, errors.HfHubHTTPError, errors.HFValidationError):
        return 0
    return sum(file.file_size or 0 for file in files)
