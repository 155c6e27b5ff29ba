"""How surprised a model is by held-out songs.

Loss a token depends on the vocabulary. Loss a byte of the same text does not, so it can set the
LSTM beside GPT-2.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

import torch

from popnet.evaluation.linear import use_onednn
from popnet.hub.saved import SavedModel
from popnet.hub.weights import load_model
from popnet.models.prompt import Prompt, PromptFormat
from popnet.song import Song, Task
from popnet.train.causal_loss import CausalLoss
from popnet.train.examples import ExampleMaker, context_tokens
from popnet.train.lstm_loss import LSTMLoss


class Surprise(NamedTuple):
    bits: float  # over all of the text, with its labels and its end
    bytes: int
    sung_bits: float  # over its sung lines alone
    sung_bytes: int


@torch.no_grad()
def surprises(saved: SavedModel, songs: Iterable[Song], task: Task = "song") -> Iterator[Surprise]:
    """Each model gets its own prompt and the same lyrics, where a repeated section is a label."""
    model, vocabulary = load_model(saved), saved.vocabulary()
    if not saved.is_lstm:
        use_onednn(model.base_model)
    loss = (LSTMLoss if saved.is_lstm else CausalLoss)(model).eval()
    layout, limit = saved.info.prompt_format, context_tokens(saved.config)
    maker = ExampleMaker(vocabulary, layout, saved.is_lstm, limit)
    for song in songs:
        source = vocabulary.encode(layout.source(Prompt(song.title, task), saved.is_lstm))
        text = PromptFormat().target(song.sections)
        encoding = vocabulary.tokenizer.encode(text, add_special_tokens=False)
        windows = maker.windows(source, encoding.ids)
        bits = torch.cat([loss.token_losses([window]) for window in windows]) / math.log(2)
        sung = [
            bool(line.strip()) and not line.strip().startswith("[")
            for line in text.splitlines(keepends=True)
            for _ in line
        ]
        yield Surprise(
            bits.sum().item(),
            len(text.encode()),
            bits[:-1][[sung[start] for start, _ in encoding.offsets]].sum().item(),
            len("".join(compress(text, sung)).encode()),
        )


def bits_per_byte(saved: SavedModel, songs: Iterable[Song]) -> dict[str, float]:
    bits, size, sung_bits, sung_size = map(sum, zip(*surprises(saved, songs), strict=True))
    return {"all": bits / size, "sung": sung_bits / sung_size}
