"""fp32 matrix products through oneDNN, which on AMD's cores is twice as fast as torch's default."""

import torch
from transformers.pytorch_utils import Conv1D


class _Linear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor) -> None:
        super().__init__()
        self._weight, self._bias = (
            part.detach().contiguous().to_mkldnn() for part in (weight, bias)
        )

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        product = torch.nn.functional.linear(values.to_mkldnn(), self._weight, self._bias)
        return product.to_dense()


def use_onednn(model: torch.nn.Module) -> None:
    """For a model on the CPU that will only be run forward."""
    if not torch.backends.mkldnn.is_available():
        return
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, torch.nn.Linear | Conv1D) and layer.bias is not None:
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                setattr(parent, name, _Linear(weight, layer.bias))
