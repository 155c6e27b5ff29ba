"""What differs between the two architectures: the starting model, its loss and its batches."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

from popnet.errors import PopNetError
from popnet.hub.saved import GPT2, SavedModel, find_model
from popnet.hub.weights import Model, load_model, load_tokenizer
from popnet.models.lstm import LyricLSTM, LyricLSTMConfig
from popnet.models.prompt import END
from popnet.models.vocabulary import Vocabulary
from popnet.song import TASKS, Song
from popnet.train.batches import Batch, like_length_batches, packed_batches
from popnet.train.causal_loss import CausalLoss
from popnet.train.examples import Example, ExampleMaker, context_tokens, epoch_lessons
from popnet.train.lstm_loss import LSTMLoss
from popnet.train.settings import GPT2Settings, LSTMSettings
from popnet.train.token_use import common_tokens

_BASE_MODELS = {
    "starter": "gpt2",
    "gpt2": GPT2,
    "distilgpt2": "distilbert/distilgpt2",
    **{f"gpt2-{size}": f"{GPT2}-{size}" for size in ("medium", "large", "xl")},
}
# The LSTM remembers less than this, and a few very long songs would make a slow, narrow batch.
_LSTM_WINDOW_TOKENS = 512


@dataclass(frozen=True)
class Learner:
    model: Model
    tokenizer: Any
    loss: torch.nn.Module  # a batch -> the sum of its target tokens' losses
    make_examples: ExampleMaker
    make_batches: Callable[[Sequence[Example], int, random.Random], list[Batch]]
    learning_rate: float  # unless the settings name one
    parent: SavedModel | None  # the model that it starts from


def causal_learner(
    settings: GPT2Settings, songs: list[Song], device: torch.device, bf16: bool
) -> Learner:
    saved = find_model(_BASE_MODELS.get(settings.base_model, settings.base_model))
    if saved.is_lstm:
        raise PopNetError(f"{settings.base_model} is an LSTM; train it with train_lstm.py.")
    if settings.lora and saved.base == settings.output_folder:
        raise PopNetError("An adapter needs its base model, so it cannot be saved over it.")
    model = load_model(saved, merge=not settings.lora)
    if settings.lora:
        model = model if saved.is_adapter else _add_adapter(model, settings.lora_rank)
        model.peft_config["default"].base_model_name_or_path = saved.base_name
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = settings.dropout

    max_tokens = min(context_tokens(saved.config), settings.batch_tokens)
    make_examples = ExampleMaker(saved.vocabulary(), settings.prompt_format, False, max_tokens)
    common = common_tokens(songs, make_examples) if settings.sampled_softmax else None
    loss = CausalLoss(model, common)
    loss.speed_up(device, bf16)
    learning_rate = (2e-4 if saved.is_adapter else 1e-3) if settings.lora else 5e-5
    tokenizer = load_tokenizer(saved)
    return Learner(model, tokenizer, loss, make_examples, packed_batches, learning_rate, saved)


def lstm_learner(settings: LSTMSettings, songs: list[Song]) -> Learner:
    base = "lstm" if settings.base_model == "starter" else settings.base_model
    saved = None if settings.from_scratch else find_model(base)
    if saved and not saved.is_lstm:
        raise PopNetError(f"{base} is not an LSTM; train it with finetune_gpt2.py.")
    if saved is None:
        tokenizer = _train_tokenizer(settings, songs)
        config = LyricLSTMConfig(
            vocab_size=len(tokenizer),
            embedding_size=settings.embedding_size,
            encoder_size=settings.embedding_size // 2,
            hidden_size=settings.hidden_size,
        )
        model = LyricLSTM(config)
    else:
        model, tokenizer = load_model(saved), load_tokenizer(saved)
    model.config.dropout = settings.dropout
    copy = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    vocabulary = Vocabulary(copy, model.config.eos_token_id)
    max_tokens = min(_LSTM_WINDOW_TOKENS, settings.batch_tokens)
    make_examples = ExampleMaker(vocabulary, settings.prompt_format, True, max_tokens)
    learning_rate = 3e-3 if settings.from_scratch else 3e-4
    return Learner(
        model, tokenizer, LSTMLoss(model), make_examples, like_length_batches, learning_rate, saved
    )


def _add_adapter(model: Model, rank: int) -> Model:
    from peft import LoraConfig, get_peft_model

    is_gpt2 = model.config.model_type == "gpt2"
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=rank,
        lora_alpha=rank,
        target_modules=["c_attn", "c_proj", "c_fc"] if is_gpt2 else "all-linear",
        fan_in_fan_out=is_gpt2,
    )
    return get_peft_model(model, config)


def _train_tokenizer(settings: LSTMSettings, songs: list[Song]) -> Any:
    """Byte-level BPE, so that no title or name is unknown to it."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=settings.vocabulary_size,
        min_frequency=2,
        special_tokens=[END],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    layout = settings.prompt_format
    lessons = epoch_lessons(songs, TASKS, settings.plan_share, random.Random(0))
    texts = (layout.source(p, True) + layout.target(sections, p.plan) for p, sections in lessons)
    tokenizer.train_from_iterator(texts, trainer)
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        eos_token=END,
        pad_token=END,
        model_input_names=["input_ids", "attention_mask"],
    )
