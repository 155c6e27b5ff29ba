"""Fetch files from the Hub, or from its cache."""

from collections.abc import Sequence
from pathlib import Path

from popnet.errors import PopNetError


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
