"""The PopNet paper's sequence-to-sequence LSTM (its section 3).

Saving a model copies this file beside the weights, so it imports nothing from popnet.
Shapes: B songs, S source tokens, T target tokens in all, E embedding, H hidden, M memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import GenerationMixin, PreTrainedConfig, PreTrainedModel
from transformers import initialization as init
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput


class LyricLSTMConfig(PreTrainedConfig):
    model_type = "popnet-lstm"

    vocab_size: int = 8192
    embedding_size: int = 384
    encoder_size: int = 192
    hidden_size: int = 768
    dropout: float = 0.1
    is_encoder_decoder: bool = True
    use_cache: bool = True
    # One token ends the lyrics, starts the decoder and pads.
    pad_token_id: int = 0
    eos_token_id: int = 0
    decoder_start_token_id: int = 0


@dataclass
class DecoderState:
    hidden: Tensor  # B, H
    cell: Tensor  # B, H
    output: Tensor  # B, E: the attentional vector that is fed to the next step

    def reorder_cache(self, rows: Tensor) -> None:
        self.hidden, self.cell, self.output = self.hidden[rows], self.cell[rows], self.output[rows]


class Encoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(self, config: LyricLSTMConfig) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocab_size, config.embedding_size)
        self.lstm = nn.LSTM(config.embedding_size, config.encoder_size, bidirectional=True)

    def forward(
        self, input_ids: Tensor, attention_mask: Tensor | None = None, **kwargs: Any
    ) -> BaseModelOutput:
        """Each position holds its two hidden states (M), then the last two cell states (M)."""
        mask = torch.ones_like(input_ids) if attention_mask is None else attention_mask
        packed = pack_padded_sequence(
            self.embedding(input_ids), mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        with torch.autocast(input_ids.device.type, enabled=False):
            states, (_, cells) = self.lstm(packed)
        memory, _ = pad_packed_sequence(states, batch_first=True, total_length=input_ids.shape[1])
        # `generate` copies this one tensor for each beam, so the cell states travel inside it.
        cells = torch.cat(tuple(cells), -1)[:, None].expand_as(memory)
        return BaseModelOutput(last_hidden_state=torch.cat([memory, cells], -1))


class _WeightGradient(torch.autograd.Function):
    """Passes `offsets` through. Their gradient is that of every step's output, all at once."""

    @staticmethod
    def forward(context: Any, offsets: Tensor, weight: Tensor, inputs: list[Tensor]) -> Tensor:
        context.inputs = inputs
        return offsets.view_as(offsets)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        return gradient, gradient.T @ torch.cat(context.inputs), None


class _Steps:
    """A linear layer for use once a step, whose weight gradient is a single large product.

    Plain autograd would build and add up a whole weight-sized gradient at every step.
    """

    def __init__(self, layer: nn.Linear, offsets: Tensor, batch_sizes: list[int]) -> None:
        self.inputs: list[Tensor] = []
        self.weight = layer.weight.detach().to(offsets.dtype)
        offsets = _WeightGradient.apply(offsets, layer.weight, self.inputs)
        self.offsets: Iterator[Tensor] = iter(offsets.split(batch_sizes))

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.weight.dtype)
        self.inputs.append(inputs.detach())
        # With the weight on the left, a CPU's matrix library need not repack it at each step.
        return (next(self.offsets) + (self.weight @ inputs.T).T).float()


class LyricLSTM(PreTrainedModel, GenerationMixin):
    """A bidirectional encoder, and a decoder with multiplicative attention and input feeding."""

    config: LyricLSTMConfig

    def __init__(self, config: LyricLSTMConfig) -> None:
        super().__init__(config)
        embedding, hidden, memory = (
            config.embedding_size,
            config.hidden_size,
            2 * config.encoder_size,
        )
        self.encoder = Encoder(config)
        self.first_hidden = nn.Linear(memory, hidden, bias=False)
        self.first_cell = nn.Linear(memory, hidden, bias=False)
        self.token_gates = nn.Linear(embedding, 4 * hidden)
        self.state_gates = nn.Linear(embedding + hidden, 4 * hidden, bias=False)
        self.query = nn.Linear(hidden, memory, bias=False)
        self.combine = nn.Linear(memory + hidden, embedding, bias=False)
        self.output_bias = nn.Parameter(torch.zeros(config.vocab_size))
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        for name, parameter in module.named_parameters(recurse=False):
            if "bias" in name:
                init.zeros_(parameter)
            else:
                init.normal_(parameter, std=0.1 if isinstance(module, nn.Embedding) else 0.04)

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def first_state(self, encoded: Tensor, mask: Tensor) -> DecoderState:
        memory, cells = encoded.chunk(2, -1)
        forwards, backwards = memory.chunk(2, -1)
        last = torch.cat([forwards[torch.arange(len(mask)), mask.sum(1) - 1], backwards[:, 0]], -1)
        output = encoded.new_zeros(len(mask), self.config.embedding_size)
        return DecoderState(
            self.first_hidden(last).float(), self.first_cell(cells[:, 0]).float(), output
        )

    def decode(
        self,
        ids: Tensor,
        batch_sizes: list[int],
        encoded: Tensor,
        mask: Tensor,
        state: DecoderState,
    ) -> tuple[Tensor, DecoderState]:
        """Outputs (T, E) for `ids` laid out as in a `PackedSequence`: longest song first."""
        token_gates = self.token_gates(self._drop(self.encoder.embedding(ids)))
        gates = _Steps(self.state_gates, token_gates, batch_sizes)
        query, combine = (
            _Steps(layer, token_gates.new_zeros(len(ids), layer.out_features), batch_sizes)
            for layer in (self.query, self.combine)
        )
        keep = self._drop(encoded.new_ones(len(ids), self.config.embedding_size)).split(batch_sizes)
        memory = encoded.chunk(2, -1)[0].contiguous()  # B, S, M
        padding = torch.where(mask.bool(), 0.0, -torch.inf)[:, None]  # B, 1, S
        hidden, cell, output = state.hidden, state.cell, state.output
        outputs = []
        with torch.autocast(ids.device.type, enabled=False):
            for rows, kept in zip(batch_sizes, keep, strict=True):
                if rows < len(hidden):
                    hidden, cell, output = hidden[:rows], cell[:rows], output[:rows]
                    memory, padding = memory[:rows], padding[:rows]
                enter, forget, fresh, show = gates(torch.cat([output, hidden], -1)).chunk(4, -1)
                cell = torch.addcmul(forget.sigmoid() * cell, enter.sigmoid(), fresh.tanh())
                hidden = show.sigmoid() * cell.tanh()
                # Luong et al. (2015): the "general" score (section 3.1), then equation 5.
                weights = torch.baddbmm(padding, query(hidden)[:, None], memory.mT).softmax(-1)
                attended = torch.bmm(weights, memory).squeeze(1)
                output = combine(torch.cat([attended, hidden], -1)).tanh() * kept
                outputs.append(output)
        return torch.cat(outputs), DecoderState(hidden, cell, output)

    def logits(self, outputs: Tensor) -> Tensor:
        return functional.linear(outputs, self.encoder.embedding.weight, self.output_bias)

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: BaseModelOutput | None = None,
        cache: DecoderState | None = None,
        use_cache: bool | None = None,
        labels: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("Pass decoder_input_ids or labels.")
            start = self.config.decoder_start_token_id
            decoder_input_ids = functional.pad(labels[:, :-1].clamp(min=0), (1, 0), value=start)
        encoded = (encoder_outputs or self.encoder(input_ids, attention_mask))[0]
        if attention_mask is None:
            attention_mask = encoded.new_ones(encoded.shape[:2], dtype=torch.long)
        rows, steps = decoder_input_ids.shape
        state = cache or self.first_state(encoded, attention_mask)
        ids = decoder_input_ids.T.flatten()
        outputs, state = self.decode(ids, [rows] * steps, encoded, attention_mask, state)
        logits = self.logits(outputs).view(steps, rows, -1).transpose(0, 1)
        loss = None if labels is None else functional.cross_entropy(logits.mT.float(), labels)
        return Seq2SeqLMOutput(loss, logits, cache=None if use_cache is False else state)  # type: ignore[arg-type]

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.config.dropout, self.training)


LyricLSTMConfig.register_for_auto_class()
LyricLSTM.register_for_auto_class("AutoModelForSeq2SeqLM")
