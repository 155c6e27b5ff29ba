import pytest
import torch
from transformers import AutoModelForCausalLM, CohereConfig, LlamaConfig, Qwen2Config

from popnet import PopNetError
from popnet.train import causal_loss
from popnet.train.causal_loss import CausalLoss
from popnet.train.examples import Example

SIZE = {
    **{"vocab_size": 600, "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2},
    **{"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.1},
}
CPU = torch.device("cpu")


@pytest.fixture
def batch():
    torch.manual_seed(0)
    lengths = [(4, 0, 5), (9, 30, 200), (3, 0, 150)]
    return [Example(*(torch.randint(600, (n,)).tolist() for n in parts)) for parts in lengths]


def one_song_at_a_time(model, batch):
    total = 0
    for example in batch:
        ids = torch.tensor([example.source + example.context + example.target])
        labels = ids.clone()
        labels[:, : -len(example.target)] = -100
        total += model(ids, labels=labels).loss * len(example.target)
    return total


@pytest.mark.parametrize(
    "config", [None, LlamaConfig(**SIZE), Qwen2Config(**SIZE)], ids=["gpt2", "llama", "qwen"]
)
def test_packing_changes_neither_loss_nor_gradients(tiny_gpt2, batch, config):
    model = (
        AutoModelForCausalLM.from_config(config)
        if config
        else AutoModelForCausalLM.from_pretrained(tiny_gpt2)
    )
    expected = one_song_at_a_time(model.eval(), batch)
    gradients = torch.autograd.grad(expected, model.parameters())
    loss = CausalLoss(model)
    loss.speed_up(CPU, bf16=False)
    for order in (batch, batch[::-1]):
        total = loss(order)
        torch.testing.assert_close(total, expected, rtol=1e-5, atol=0)
        torch.testing.assert_close(
            torch.autograd.grad(total, model.parameters()), gradients, rtol=1e-3, atol=1e-3
        )


def test_bf16_stays_close(tiny_gpt2, batch):
    model = AutoModelForCausalLM.from_pretrained(tiny_gpt2).requires_grad_(False)
    expected, loss = one_song_at_a_time(model, batch), CausalLoss(model)
    loss.speed_up(CPU, bf16=True)
    with torch.autocast("cpu"):
        torch.testing.assert_close(loss(batch), expected, rtol=2e-3, atol=0)


@torch.no_grad()
def test_a_sampled_softmax_estimates_the_loss_and_never_validates(tiny_gpt2, batch, monkeypatch):
    monkeypatch.setattr(causal_loss, "_SAMPLED_TOKENS", 0)
    model = AutoModelForCausalLM.from_pretrained(
        tiny_gpt2, attn_pdrop=0, embd_pdrop=0, resid_pdrop=0
    )
    expected, loss = one_song_at_a_time(model, batch), CausalLoss(model, list(range(50)))
    torch.testing.assert_close(loss.eval()(batch), expected)
    estimates = torch.stack([loss.train()(batch) for _ in range(10)])
    assert estimates.std() > 0
    torch.testing.assert_close(estimates.mean(), expected, rtol=2e-3, atol=0)


def test_a_model_that_scales_its_logits_is_refused():
    config = CohereConfig(**SIZE, bos_token_id=0, eos_token_id=0)
    with pytest.raises(PopNetError, match="cannot train a cohere model"):
        CausalLoss(AutoModelForCausalLM.from_config(config))
