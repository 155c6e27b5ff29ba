"""Load a saved model into torch, and save one so that plain transformers loads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerFast
from transformers.utils import logging

from popnet.errors import PopNetError
from popnet.hub.saved import SavedModel
from popnet.models.lstm import LyricLSTM

Model = Any  # a PreTrainedModel or a PeftModel, which share no useful type


def load_model(saved: SavedModel, merge: bool = True) -> Model:
    """In fp32 on the CPU. A missing tensor is an error, where transformers would invent one."""
    architecture: Any = LyricLSTM if saved.is_lstm else AutoModelForCausalLM
    try:
        with quietly():
            model, report = architecture.from_pretrained(
                saved.base,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
        _check_complete(saved.base, report["missing_keys"])
        if saved.is_adapter:
            model = _with_adapter(model, saved.folder)
            model = model.merge_and_unload().requires_grad_() if merge else model
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        cause = str(error).strip().split("\n")[0].rstrip(".")
        raise PopNetError(f"The model in {saved.folder} cannot be loaded: {cause}.") from error
    return model.eval()


def load_tokenizer(saved: SavedModel) -> Any:
    kind: Any = PreTrainedTokenizerFast if saved.is_lstm else AutoTokenizer
    return kind.from_pretrained(saved.tokenizer_folder, trust_remote_code=False)


def save_model(model: Model, tokenizer: Any, folder: Path) -> None:
    with quietly():
        if hasattr(model, "peft_config"):
            model.save_pretrained(folder, save_embedding_layers=False)
            (folder / "README.md").unlink()  # peft's blank card
        else:
            model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _with_adapter(model: Model, folder: Path) -> Model:
    from peft import PeftConfig, get_peft_model, set_peft_model_state_dict
    from safetensors.torch import load_file

    config = PeftConfig.from_pretrained(str(folder))
    config.inference_mode, config.base_model_name_or_path = False, None
    model = get_peft_model(model, config)
    report: Any = set_peft_model_state_dict(model, load_file(folder / "adapter_model.safetensors"))
    _check_complete(folder, [key for key in report.missing_keys if "lora_" in key])
    return model


def _check_complete(folder: Path, missing: list[str]) -> None:
    if missing:
        raise PopNetError(f"The model in {folder} is damaged: it lacks {min(missing)}.")


@contextmanager
def quietly() -> Iterator[None]:
    """Without the bar that transformers draws for a moment's work, or its load report."""
    verbosity = logging.get_verbosity()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
