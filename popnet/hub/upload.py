"""Put a folder in a repository on the Hub, privately unless its owner says otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Literal

import httpx2
from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    SpaceHardware,
    constants,
    errors,
)

from popnet.errors import PopNetError
from popnet.hub.saved import FINGERPRINTS, LYRIC_TOKENS
from popnet.locate import require_repo_id
from popnet.storage import files_in

# What an earlier push may have left that would be loaded with this one. Other files stay.
_OURS = {
    "model": (
        "adapter*",
        "model*.safetensors*",
        LYRIC_TOKENS,
        FINGERPRINTS,
        "lstm.py",
    ),
    "dataset": ("line/*.parquet", "verse/*.parquet", "song/*.parquet"),
    "space": ("popnet/*", "report.json"),
}
_REFUSALS = {
    401: "The Hub does not accept your token; run `hf auth login`, or set HF_TOKEN.",
    402: "The Hub wants a paid plan for {id}. A free account's Space needs `--hardware zero-a10g`.",
    403: "Your token may not write to {id}; it needs write access, and that owner must be yours.",
    429: "The Hub asks for fewer requests; wait some minutes, and push again.",
}


@dataclass(frozen=True)
class Repo:
    id: str
    kind: Literal["model", "dataset", "space"] = "model"
    public: bool = False
    hardware: str | None = None  # of a Space

    def __post_init__(self) -> None:
        require_repo_id(self.id)
        if not isinstance(self.public, bool):
            raise PopNetError(f"public must be True or False, not {self.public!r}.")

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]

    @property
    def url(self) -> str:
        prefix = constants.REPO_TYPES_URL_PREFIXES.get(self.kind, "")
        return f"{constants.ENDPOINT}/{prefix}{self.id}"


def check_access(repo: Repo) -> bool:
    """Raises for all that can be known to be wrong before any work. Returns whether it exists."""
    with hub_errors(repo):
        _api().whoami(cache=True)  # the Hub allows few of these
        return _privacy(repo) is not None


def check_exists(repo: Repo) -> None:
    with hub_errors(repo):
        if not _api().repo_exists(repo.id, repo_type=repo.kind):
            raise PopNetError(
                f"{repo.id} is neither a folder nor a {repo.kind} that you can read on the Hub."
            )


def create(repo: Repo) -> None:
    """Or finds it, and gives a Space its hardware."""
    with hub_errors(repo):
        _api().create_repo(
            repo.id,
            repo_type=repo.kind,
            private=not repo.public,
            exist_ok=True,
            space_sdk="gradio" if repo.kind == "space" else None,
            space_hardware=SpaceHardware(repo.hardware) if repo.hardware else None,
        )
        if repo.hardware and _api().get_space_runtime(repo.id).requested_hardware != repo.hardware:
            _api().request_space_hardware(repo.id, SpaceHardware(repo.hardware))


def commit(repo: Repo, folder: Path) -> None:
    """In one commit, so that a push which is cut short leaves the repository as it was."""
    api, names = _api(), files_in(folder)
    with hub_errors(repo):
        is_private = _privacy(repo)
        stale = [
            CommitOperationDelete(name)
            for name in api.list_repo_files(repo.id, repo_type=repo.kind)
            if name not in names and any(fnmatch(name, pattern) for pattern in _OURS[repo.kind])
        ]
        added = [CommitOperationAdd(name, folder / name) for name in names]
        api.create_commit(
            repo.id, [*stale, *added], repo_type=repo.kind, commit_message="Publish with PopNet"
        )
        if repo.public and is_private:
            api.update_repo_settings(repo.id, repo_type=repo.kind, private=False)


def set_space_token(repo: Repo, token: str) -> None:
    with hub_errors(repo):
        _api().add_space_secret(repo.id, "HF_TOKEN", token)


def _privacy(repo: Repo) -> bool | None:
    """Whether it is private, if it exists. Only a Space, which holds no lyrics, is ever opened."""
    try:
        is_private = bool(_api().repo_info(repo.id, repo_type=repo.kind).private)
    except errors.RepositoryNotFoundError:
        return None
    if not (is_private or repo.public):
        raise PopNetError(
            f"The {repo.kind} {repo.id} exists and is public, and lyrics are usually in copyright. "
            "Make it private or choose another name; only what you push with --public may be open."
        )
    if is_private and repo.public and repo.kind != "space":
        raise PopNetError(
            f"The {repo.kind} {repo.id} is private, and opening it would open all its earlier "
            "versions too. Make it public in its settings on the Hub, or choose another name."
        )
    return is_private


@cache
def _api() -> HfApi:
    return HfApi()


@contextmanager
def hub_errors(repo: Repo) -> Iterator[None]:
    try:
        yield
    except errors.LocalTokenNotFoundError as error:
        raise PopNetError(
            f"Writing to {repo.id} needs a Hugging Face token with write access; "
            "run `hf auth login`, or set HF_TOKEN."
        ) from error
    # The client wraps a failed transfer in a RuntimeError, and a refused card in a ValueError.
    except (httpx2.HTTPError, ConnectionError, RuntimeError, ValueError) as error:
        cause = error.__cause__ if isinstance(error.__cause__, httpx2.HTTPError) else error
        raise PopNetError(_explain(cause, repo)) from error


def _explain(error: BaseException, repo: Repo) -> str:
    said = " ".join(str(getattr(error, "server_message", None) or error).split()).rstrip(".")
    if isinstance(error, errors.HfHubHTTPError | httpx2.HTTPStatusError):
        status = error.response.status_code
        if status in _REFUSALS:
            return _REFUSALS[status].format(id=repo.id)
        return f"The Hub answered {status} for {repo.id}: {said}. It is safe to push again."
    return f"The transfer to {repo.id} did not finish ({said}). It is safe to push again."
