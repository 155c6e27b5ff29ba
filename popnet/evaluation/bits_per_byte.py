"""How surprised a model is by held-out songs.

Loss a token depends on the vocabulary. Loss a byte of the same text does not, so it can set the
LSTM beside GPT-2.
"""

import math
from collections.abc import Sequence
from itertools import compress

import torch

from popnet.hub.saved import SavedModel
from popnet.hub.weights import load_model
from popnet.models.prompt import Prompt, PromptFormat
from popnet.song import Song
from popnet.train.causal_loss import CausalLoss
from popnet.train.examples import ExampleMaker, context_tokens
from popnet.train.lstm_loss import LSTMLoss


@torch.no_grad()
def bits_per_byte(saved: SavedModel, songs: Sequence[Song]) -> dict[str, float]:
    """Over "all" of the text with its labels and end, and over its "sung" lines alone.

    Each model gets its own prompt and the same lyrics, in which a repeated section is a label.
    """
    model, vocabulary = load_model(saved), saved.vocabulary()
    loss = (LSTMLoss if saved.is_lstm else CausalLoss)(model).eval()
    layout, limit = saved.info.prompt_format, context_tokens(saved.config)
    maker = ExampleMaker(vocabulary, layout, saved.is_lstm, limit)
    nats, size = {"all": 0.0, "sung": 0.0}, {"all": 0, "sung": 0}
    for song in songs:
        source = vocabulary.encode(layout.source(Prompt(song.title, "song"), saved.is_lstm))
        text = PromptFormat().target(song.sections)
        encoding = vocabulary.tokenizer.encode(text, add_special_tokens=False)
        losses = torch.cat(
            [loss.token_losses([window]) for window in maker.windows(source, encoding.ids)]
        )
        sung = [
            bool(line.strip()) and not line.strip().startswith("[")
            for line in text.splitlines(keepends=True)
            for _ in line
        ]
        nats["all"] += losses.sum().item()
        nats["sung"] += losses[:-1][[sung[start] for start, _ in encoding.offsets]].sum().item()
        size["all"] += len(text.encode())
        size["sung"] += len("".join(compress(text, sung)).encode())
    return {part: nats[part] / math.log(2) / size[part] for part in nats}
