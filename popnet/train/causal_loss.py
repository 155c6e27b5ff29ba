"""The summed loss of a causal model over a batch that is packed into one row."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from popnet.errors import PopNetError
from popnet.hub.weights import Model
from popnet.train.attention import BLOCK_TOKENS, use_block_attention
from popnet.train.batches import Batch

_SAMPLED_TOKENS = 2048
# These bound the temporary tensors, which over a whole vocabulary would set the peak memory.
_WEIGHT_ROWS, _LOGITS_AT_ONCE = 8192, 2**22


class CausalLoss(nn.Module):
    """With `common_tokens`, training estimates the softmax's denominator; validation never does."""

    def __init__(self, model: Model, common_tokens: list[int] | None = None) -> None:
        super().__init__()
        self.model = model
        self.common_tokens = None if common_tokens is None else torch.tensor(common_tokens)
        self._check_plain_head()

    def speed_up(self, device: torch.device, bf16: bool) -> None:
        if device.type == "cpu":
            use_block_attention(self._body)
        for module in list(self._body.modules()):
            if isinstance(getattr(module, "act", None), NewGELUActivation):
                # The exact GELU is several times faster on a CPU than GPT-2's tanh formula for
                # it, and the two differ by less than bf16 rounds away.
                module.act = nn.GELU("none" if bf16 else "tanh")
            if bf16 and isinstance(module, nn.Linear | Conv1D) and not module.weight.requires_grad:
                module.bfloat16()
            if hasattr(module, "cast_input_dtype_enabled"):
                # peft would cast each input up to fp32, and autocast would cast it down again.
                module.cast_input_dtype_enabled = False
        for weight in self.model.parameters():
            weight.data = weight.data.clone()  # lets go of the mapped file and its fp32 copies

    def forward(self, batch: Batch) -> Tensor:
        return self.token_losses(batch).sum()

    def token_losses(self, batch: Batch) -> Tensor:
        hidden, targets = self.hidden_states(batch)
        weight = self.model.get_output_embeddings().weight
        bias = weight.new_zeros(len(weight))
        if self.training and self.common_tokens is not None:
            rows, bias, targets = self._sample_vocabulary(self.common_tokens, targets, len(weight))
            weight = weight[rows]
        # GPT-2's logits lie near -100, where bf16 steps by a half. Taking the mean state's logits
        # in fp32, and centring the rows, leaves small numbers to round and the softmax unchanged.
        mean = hidden.detach().mean(0)
        with torch.autocast(hidden.device.type, enabled=False):
            bias = bias + weight @ mean
        if torch.is_autocast_enabled(hidden.device.type):
            centre = weight.detach().mean(0)
            weight = torch.cat([(part - centre).bfloat16() for part in weight.split(_WEIGHT_ROWS)])
        tokens = max(1, _LOGITS_AT_ONCE // len(weight))
        parts = zip((hidden - mean).split(tokens), targets.split(tokens), strict=True)
        losses = [
            functional.cross_entropy(h @ weight.T + bias, t, reduction="none") for h, t in parts
        ]
        return torch.cat(losses)

    def hidden_states(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The states that predict target tokens, and those tokens."""
        ids: list[int] = []
        positions: list[int] = []
        scored: list[int] = []
        for example in batch:
            ids += [*example.source, *example.context, *example.target[:-1]]
            positions += range(len(example) - 1)
            scored += range(len(ids) - len(example.target), len(ids))
        # A few row lengths let the CPU's matrix library reuse its kernels.
        padding = [0] * (-len(ids) % (BLOCK_TOKENS // 2))
        ids, positions = ids + padding, positions + padding
        firsts = [(i - positions[i]) // BLOCK_TOKENS for i in range(0, len(ids), BLOCK_TOKENS)]

        device = self.model.device
        position_ids = torch.tensor([positions], device=device)
        song = (position_ids[0] == 0).cumsum(0)
        mask = torch.where((song[:, None] == song).tril(), 0.0, -torch.inf)[None, None]
        states = self._body(
            input_ids=torch.tensor([ids], device=device),
            position_ids=position_ids,
            attention_mask=mask.bfloat16() if torch.is_autocast_enabled(device.type) else mask,
            use_cache=False,
            first_blocks=firsts,
        ).last_hidden_state
        targets = [token for example in batch for token in example.target]
        return states[0, scored].float(), torch.tensor(targets, device=device)

    @property
    def _body(self) -> Model:
        plain = self.model.get_base_model() if hasattr(self.model, "peft_config") else self.model
        return plain.base_model

    def _check_plain_head(self) -> None:
        ids = torch.arange(4, device=self.model.device)[None]
        with torch.no_grad():
            self.model.eval()
            ours = self._body(ids).last_hidden_state @ self.model.get_output_embeddings().weight.T
            if not torch.allclose(ours, self.model(ids).logits, atol=1e-3):
                raise PopNetError(
                    f"PopNet cannot train a {self.model.config.model_type} model, "
                    "because it scales, caps or shifts its logits."
                )

    @staticmethod
    def _sample_vocabulary(
        common: Tensor, targets: Tensor, size: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Rows of the output layer, their log weights, and the targets' places among them.

        Common tokens and this batch's own count in full. A uniform sample stands for the rest,
        so tokens that no song uses are still pushed down.
        """
        certain = torch.cat([common, targets.cpu()]).unique()
        shuffled = torch.randperm(size)
        rest = shuffled[~torch.isin(shuffled, certain)]
        sampled = rest[: _SAMPLED_TOKENS + -len(certain) % 512]
        weights = torch.zeros(len(certain) + len(sampled))
        weights[len(certain) :] = math.log(max(len(rest), 1) / max(len(sampled), 1))
        rows = torch.cat([certain, sampled]).to(targets.device)
        return rows, weights.to(targets.device), torch.searchsorted(rows[: len(certain)], targets)
