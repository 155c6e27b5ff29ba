"""Stop a push that forgot its flags from putting the defaults over an owner's own work."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from popnet.downloads import download
from popnet.errors import PopNetError
from popnet.hub.upload import Repo
from popnet.publishing.spacefile import SPACEFILE, Space, read_spacefile
from popnet.storage import MANIFEST, read_manifest

_REMEDY = "Name yours again, in flags or in the Spacefile, or add --overwrite."


def check_same_origin(repo: Repo, staged: Path) -> None:
    """For a starter model or the sample songs."""
    stored = download(repo.id, repo.kind, [MANIFEST])
    if (stored / MANIFEST).exists() and _origin(stored, repo) != _origin(staged, repo):
        stock = "the sample songs" if repo.kind == "dataset" else "a starter model"
        raise PopNetError(f"This would put {stock} over what {repo.id} holds. {_REMEDY}")


def check_keeps_settings(repo: Repo, space: Space) -> None:
    path = download(repo.id, repo.kind, [SPACEFILE]) / SPACEFILE
    if path.exists():
        old, new, default = map(_settings, (read_spacefile(path), space, Space()))
        # Hiding lyrics again loses nothing.
        lost = [key for key in old if old[key] != new[key] == default[key] and key != "show_lyrics"]
        if lost:
            raise PopNetError(f"This would reset {', '.join(lost)} in {repo.id}. {_REMEDY}")


def _origin(folder: Path, repo: Repo) -> object:
    manifest = read_manifest(folder, repo.kind)
    return manifest.get("source") or manifest.get("training", {}).get("run_id")


def _settings(space: Space) -> dict[str, Any]:
    settings = asdict(space)
    return dict(settings.pop("models")) | settings
