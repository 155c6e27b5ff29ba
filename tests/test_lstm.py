import json
import shutil
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from support import run

from popnet import Lyricist, PopNetError
from popnet.models.lstm import LyricLSTM
from popnet.train.examples import Example
from popnet.train.lstm_loss import LSTMLoss

BATCH = [Example([5, 6], [], [7, 8, 0]), Example([9, 10, 11, 12], [13], [14, 15, 16, 17, 0])]


def textbook_loss(model, example):
    """The paper's equations for one song, with torch's own cell and plain autograd."""
    embed = model.encoder.embedding
    memory, (hiddens, cells) = model.encoder.lstm(embed(torch.tensor(example.source)))
    hidden, cell = (
        model.first_hidden(hiddens.flatten())[None],
        model.first_cell(cells.flatten())[None],
    )
    feed, recurrent = model.state_gates.weight.split([embed.embedding_dim, hidden.shape[1]], 1)
    entering, bias = torch.cat([model.token_gates.weight, feed], 1), model.token_gates.bias
    output, losses, tokens = (
        torch.zeros(1, embed.embedding_dim),
        [],
        example.context + example.target,
    )
    for previous, token in zip([0, *tokens], tokens, strict=False):
        inputs = torch.cat([embed(torch.tensor([previous])), output], 1)
        hidden, cell = torch.lstm_cell(inputs, (hidden, cell), entering, recurrent, bias, bias * 0)
        attended = (model.query(hidden) @ memory.T).softmax(-1) @ memory
        output = model.combine(torch.cat([attended, hidden], 1)).tanh()
        losses.append(-model.logits(output).log_softmax(-1)[0, token])
    return sum(losses[len(example.context) :])


def test_loss_and_gradients_match_the_papers_equations(tiny_lstm):
    model = LyricLSTM.from_pretrained(tiny_lstm)
    losses = [LSTMLoss(model)(BATCH), sum(textbook_loss(model, example) for example in BATCH)]
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*(torch.autograd.grad(loss, model.parameters()) for loss in losses))


def test_labels_give_the_same_loss(tiny_lstm):
    model = LyricLSTM.from_pretrained(tiny_lstm)
    loss = model(torch.tensor([[5, 6]]), labels=torch.tensor([[7, 8, 0]])).loss
    torch.testing.assert_close(3 * loss, textbook_loss(model, BATCH[0]))


def test_generate_with_and_without_its_cache(tiny_lstm):
    model = LyricLSTM.from_pretrained(tiny_lstm)
    options = {
        "num_beams": 3,
        "min_new_tokens": 12,
        "max_new_tokens": 12,
        "no_repeat_ngram_size": 2,
    }
    cached, plain = (
        model.generate(torch.tensor([[5, 6, 7]]), use_cache=use, **options) for use in (True, False)
    )
    assert cached.tolist() == plain.tolist()


def test_it_loads_without_popnet(tiny_lstm, tmp_path):
    program = (
        "import sys; sys.modules['popnet'] = None\n"
        "from transformers import AutoModelForSeq2SeqLM as M, AutoTokenizer as T\n"
        "m, t = (k.from_pretrained(sys.argv[1], trust_remote_code=True) for k in (M, T))\n"
        "print(m.generate(**t(' go ??', return_tensors='pt'), max_new_tokens=8).tolist())\n"
        "print(t(' go ??').input_ids)"
    )
    result = run(sys.executable, "-c", program, tiny_lstm, HF_MODULES_CACHE=str(tmp_path))
    theirs, source = map(json.loads, result.stdout.splitlines())
    assert (
        LyricLSTM.from_pretrained(tiny_lstm)
        .generate(torch.tensor([source]), max_new_tokens=8)
        .tolist()
        == theirs
    )


def test_reloading_is_exact_and_a_missing_tensor_is_an_error(tiny_lstm, tmp_path):
    weights = load_file(tiny_lstm / "model.safetensors")
    torch.testing.assert_close(
        dict(LyricLSTM.from_pretrained(tiny_lstm).state_dict()), weights, atol=0, rtol=0
    )
    damaged = shutil.copytree(tiny_lstm, tmp_path / "damaged")
    del weights["query.weight"]
    save_file(weights, damaged / "model.safetensors")
    with pytest.raises(PopNetError, match=r"lacks query\.weight"):
        Lyricist.from_pretrained(damaged)
