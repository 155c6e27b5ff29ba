"""Find a model's files by name, folder or Hub id, without loading its weights."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from popnet.downloads import cached_folder, download
from popnet.errors import PopNetError
from popnet.hub.info import ModelInfo
from popnet.locate import STARTER, is_on_hub
from popnet.models.vocabulary import Vocabulary
from popnet.storage import digest_files
from popnet.text.fingerprints import Fingerprints

GPT2 = "openai-community/gpt2"
NAMED_MODELS: dict[str, str | Path] = {
    "gpt2": STARTER / "gpt2",
    "lstm": STARTER / "lstm",
    "baseline": GPT2,
}
ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_FILES = (ADAPTER_CONFIG, "adapter_model.safetensors")
LYRIC_TOKENS = "lyric_tokens.json"
FINGERPRINTS = "fingerprints.npz"

_ESSENTIAL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
# No code and no pickle is ever fetched.
_MODEL_FILES = [
    *("popnet.json", "config.json", LYRIC_TOKENS, "generation_config.json"),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", FINGERPRINTS),
    *("model*.safetensors", "model.safetensors.index.json", *ADAPTER_FILES),
]


@dataclass(frozen=True)
class SavedModel:
    folder: Path
    base: Path  # the folder with the full weights: `folder` itself, unless that is an adapter
    base_name: str  # how another machine would find `base`
    config: dict[str, Any]
    info: ModelInfo

    @property
    def is_adapter(self) -> bool:
        return self.base != self.folder

    @property
    def hub_base(self) -> str | None:
        """The Hub id of the model that this adapts, if it is an adapter and that has one."""
        return (
            self.base_name if self.is_adapter and not Path(self.base_name).is_absolute() else None
        )

    @cached_property
    def weights_digest(self) -> str:
        folders = dict.fromkeys([self.base, self.folder])
        return digest_files(path for f in folders for path in sorted(f.glob("*.safetensors")))

    @property
    def is_starter(self) -> bool:
        return self.folder.parent == STARTER.resolve()

    @property
    def is_lstm(self) -> bool:
        return bool(self.config.get("model_type") == "popnet-lstm")

    @property
    def tokenizer_folder(self) -> Path:
        return self.folder if (self.folder / "tokenizer.json").exists() else self.base

    def lyric_tokens(self) -> list[int] | None:
        """The tokens that the fast path scores, commonest first; None for all of them."""
        path = self.folder / LYRIC_TOKENS
        return list(_read_json(path)["tokens"]) if path.exists() else None

    def fingerprints(self) -> Fingerprints | None:
        """None for a model that PopNet did not train. The starter models share one file."""
        path = (STARTER if self.is_starter else self.folder) / FINGERPRINTS
        if self.info.training and not path.exists():
            raise PopNetError(f"{path} is missing, so the copy guard cannot work.")
        return Fingerprints.load(path) if path.exists() else None

    def vocabulary(self) -> Vocabulary:
        path = self.tokenizer_folder / "tokenizer.json"
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # tokenizers raises nothing narrower
            raise PopNetError(f"{path} cannot be read: {error}.") from error
        end = self.config.get("eos_token_id")
        if end is None:
            raise PopNetError(f"{self.base_name} has no end token, so it cannot write lyrics.")
        return Vocabulary(tokenizer, end[0] if isinstance(end, list) else end)


def find_model(name: str | os.PathLike[str], revision: str | None = None) -> SavedModel:
    """A name from NAMED_MODELS wins over a folder of that name, which is "./gpt2"."""
    name = os.fspath(NAMED_MODELS.get(name, name) if isinstance(name, str) else name)
    folder, base_name = _fetch(name, revision)
    base = folder
    if (folder / ADAPTER_CONFIG).exists():
        wanted = _read_json(folder / ADAPTER_CONFIG).get("base_model_name_or_path")
        try:
            base, base_name = _fetch(str(wanted))
        except PopNetError as error:
            raise PopNetError(f"This model is an adapter over {wanted}. {error}") from error
    if not (base / "config.json").exists():
        raise PopNetError(f"{base_name} holds no model: it has no config.json.")
    config = _read_json(base / "config.json")
    return SavedModel(folder, base, base_name, config, ModelInfo.load(folder))


def save_lyric_tokens(tokens: list[int] | None, folder: Path) -> None:
    if tokens is not None:
        (folder / LYRIC_TOKENS).write_text(json.dumps({"tokens": tokens}, separators=(",", ":")))


def _fetch(name: str, revision: str | None = None) -> tuple[Path, str]:
    path = Path(name).expanduser()
    if name and path.is_dir():
        return path.resolve(), str(path.resolve())
    if name == GPT2 and revision is None and (folder := cached_folder(GPT2, _ESSENTIAL_FILES)):
        return folder, name  # GPT-2 never changes, so starting up need not wait for the Hub
    if name == GPT2 or is_on_hub(name):
        return download(name, "model", _MODEL_FILES, revision), name
    if os.sep in name or "/" in name:
        raise PopNetError(f"There is no model folder {name!r}.")
    raise PopNetError(
        f"Unknown model {name!r}: it is not a folder, a Hub id or one of {', '.join(NAMED_MODELS)}."
    )


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise PopNetError(f"{path} cannot be read: {error}.") from error
