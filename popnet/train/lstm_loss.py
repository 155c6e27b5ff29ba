"""The summed loss of the LSTM over a batch, with no step spent on padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, pad_sequence

from popnet.models.lstm import LyricLSTM
from popnet.train.batches import Batch

_UNSCORED = -100
_LOGIT_ROWS = 512  # small enough to stay in a CPU's cache


class LSTMLoss(nn.Module):
    def __init__(self, model: LyricLSTM) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Batch) -> Tensor:
        return self.token_losses(batch).sum()

    def token_losses(self, batch: Batch) -> Tensor:
        """In the order of a `PackedSequence`."""
        model, start = self.model, self.model.config.decoder_start_token_id
        batch = sorted(batch, key=lambda e: len(e.context) + len(e.target), reverse=True)
        sources = pad_sequence([torch.tensor(e.source) for e in batch], True, -1).to(model.device)
        inputs = pack_sequence([torch.tensor([start, *e.context, *e.target[:-1]]) for e in batch])
        labels = pack_sequence(
            [torch.tensor([_UNSCORED] * len(e.context) + e.target) for e in batch]
        )

        mask = sources >= 0
        encoded = model.encoder(sources.clamp(min=0), mask).last_hidden_state
        ids, batch_sizes = inputs.data.to(model.device), inputs.batch_sizes.tolist()
        outputs, _ = model.decode(ids, batch_sizes, encoded, mask, model.first_state(encoded, mask))
        targets = labels.data.to(model.device)
        parts = zip(outputs.split(_LOGIT_ROWS), targets.split(_LOGIT_ROWS), strict=True)
        losses = [functional.cross_entropy(model.logits(o), t, reduction="none") for o, t in parts]
        return torch.cat(losses)[targets != _UNSCORED]
