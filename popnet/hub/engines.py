"""Choose what runs a saved model."""

import importlib.metadata
import shutil
import sys
from itertools import cycle, islice
from pathlib import Path

from popnet.cores import on_zero_gpu
from popnet.errors import PopNetError
from popnet.hub.cache import cache_entry
from popnet.hub.saved import LYRIC_TOKENS, SavedModel
from popnet.locate import SAMPLE_SONGS
from popnet.models.engine import Engine
from popnet.models.fast.gpt2_engine import GPT2Engine, is_plain_gpt2
from popnet.models.fast.lstm_engine import LSTMEngine
from popnet.models.prompt import Prompt
from popnet.storage import digest_files

_GRAPH_VERSION = 3  # raise it with any change to a converter


def open_engine(saved: SavedModel, device: str | None = None) -> Engine:
    """With no device named: a CUDA GPU if there is one, else the fast path, else torch."""
    if device is None and not on_zero_gpu() and _has_cuda():
        device = "cuda"
    if device is not None or not (saved.is_lstm or is_plain_gpt2(saved.config)):
        return _open_in_torch(saved, device or "cpu")
    folders = dict.fromkeys([saved.base, saved.folder])
    patterns = ("*.safetensors", "config.json", "adapter_config.json", LYRIC_TOKENS)
    files = [file for folder in folders for p in patterns for file in sorted(folder.glob(p))]
    key = f"v{_GRAPH_VERSION}-{digest_files(files)}"
    with cache_entry(key, lambda folder: _convert(saved, folder)) as folder:
        if saved.is_lstm:
            return LSTMEngine(folder, saved.config["decoder_start_token_id"])
        return GPT2Engine(folder)


def _has_cuda() -> bool:
    """Importing torch takes seconds, so it is asked only where it might say yes."""
    if not shutil.which("nvidia-smi") or importlib.metadata.version("torch").endswith("+cpu"):
        return False
    import torch

    return torch.cuda.is_available()


def _open_in_torch(saved: SavedModel, device: str) -> Engine:
    import torch

    from popnet.hub.weights import load_model
    from popnet.models.torch_engine import torch_engine

    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError) as error:
        raise PopNetError(f"The device {device!r} is not available to torch here.") from error
    return torch_engine(load_model(saved).to(device))


def _convert(saved: SavedModel, folder: Path) -> None:
    print("Converting the model for this CPU; this happens once.", file=sys.stderr)
    from popnet.corpus.build import read_songs
    from popnet.hub.weights import load_model
    from popnet.models.fast.gpt2_graph import convert_gpt2
    from popnet.models.fast.lstm_graph import convert_lstm

    model = load_model(saved)
    if saved.is_lstm:
        convert_lstm(model, folder)
        return
    layout, context_tokens = saved.info.prompt_format, model.config.n_positions
    texts = [
        layout.source(Prompt(song.title, "song"), seq2seq=False) + layout.target(song.sections)
        for song in read_songs(SAMPLE_SONGS)
    ]
    # Keys and values change with the position, so the songs must fill the context.
    tokens = cycle(saved.vocabulary().encode("\n\n".join(texts)))
    calibration = list(islice(tokens, context_tokens))
    convert_gpt2(model, calibration, saved.lyric_tokens(), folder)
