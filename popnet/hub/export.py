"""A model as other people load it: whole, with its card, and with no path from this machine."""

import shutil
import tempfile
from pathlib import Path

from popnet.cards import Links
from popnet.errors import PopNetError
from popnet.hub.model_card import Results, write_model_card
from popnet.hub.saved import ADAPTER_FILES, FINGERPRINTS, SavedModel, save_lyric_tokens
from popnet.hub.upload import Repo, check_access, commit, create
from popnet.storage import atomic_folder


def export_model(
    saved: SavedModel,
    folder: Path,
    repo_id: str | None = None,
    links: Links | None = None,
    results: Results | None = None,
) -> None:
    """Into a folder that is new or empty.

    An adapter is merged in. It is also kept in a subfolder, since beside the full weights
    transformers would load it in their place.
    """
    from popnet.hub.weights import load_model, load_tokenizer, save_model

    if folder.is_file() or any(folder.glob("*")):
        raise PopNetError(f"{folder} is not empty; name a new folder for the model.")
    with atomic_folder(folder) as partial:
        save_model(load_model(saved), load_tokenizer(saved), partial)
        save_lyric_tokens(saved.lyric_tokens(), partial)
        if fingerprints := saved.fingerprints():
            fingerprints.save(partial / FINGERPRINTS)
        if saved.hub_base:
            (partial / "adapter").mkdir()
            for name in ADAPTER_FILES:
                shutil.copyfile(saved.folder / name, partial / "adapter" / name)
        write_model_card(saved, partial, repo_id, links or Links(), results)
        saved.info.save(partial)


def push_model(saved: SavedModel, repo: Repo) -> None:
    check_access(repo)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "model")
        export_model(saved, folder, repo.id)
        create(repo)
        commit(repo, folder)
