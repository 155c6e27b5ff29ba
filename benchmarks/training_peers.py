"""The usual ways to train these models, each set up as well as it allows."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from popnet.hub.saved import GPT2, find_model
from popnet.models.lstm import LyricLSTM
from popnet.models.prompt import PromptFormat
from popnet.train.examples import Example, ExampleMaker, Lesson

_EXAMPLES_A_STEP = 7  # about the 2,048 tokens of one of PopNet's steps
_LSTM_BATCH = 32


def trainer(
    lessons: list[Lesson], lora: bool, bf16: bool, folder: str, step_ended: Callable[[int], bool]
) -> None:
    """transformers' `Trainer` with one song a pass, so no padding, and with no dropout."""
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM, Trainer, TrainerCallback, TrainingArguments

    examples = ExampleMaker(find_model(GPT2).vocabulary(), PromptFormat(), False, 1024)(lessons)
    model = AutoModelForCausalLM.from_pretrained(GPT2, attn_pdrop=0, embd_pdrop=0, resid_pdrop=0)
    if lora:
        layers = ["c_attn", "c_proj", "c_fc"]
        model = get_peft_model(
            model,
            LoraConfig(task_type="CAUSAL_LM", r=32, target_modules=layers, fan_in_fan_out=True),
        )
    read: list[int] = []

    def collate(batch: list[Example]) -> dict[str, torch.Tensor]:
        (example,) = batch
        ids = torch.tensor([example.source + example.context + example.target])
        read.append(len(example))
        return {"input_ids": ids, "labels": ids}

    class Stopwatch(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
            control.should_training_stop = step_ended(sum(read[:_EXAMPLES_A_STEP]))
            del read[:_EXAMPLES_A_STEP]

    options = TrainingArguments(
        folder,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=_EXAMPLES_A_STEP,
        bf16=bf16,
        use_cpu=not torch.cuda.is_available(),
        optim="adamw_torch_fused",
        save_strategy="no",
        logging_strategy="no",
        disable_tqdm=True,
        remove_unused_columns=False,
    )
    Trainer(model, options, collate, examples, callbacks=[Stopwatch()]).train()


def plain_lstm(model: LyricLSTM, examples: list[Example], sort: bool, bf16: bool) -> Iterator[int]:
    """The same network, one `LSTMCell` call a step, over padded batches. Yields their tokens."""
    embed, config = model.encoder.embedding, model.config
    cell = torch.nn.LSTMCell(2 * config.embedding_size, config.hidden_size)
    optimizer = torch.optim.AdamW([*model.parameters(), *cell.parameters()], fused=True)
    rng = random.Random(0)
    examples = sorted(examples, key=len) if sort else rng.sample(examples, len(examples))
    batches = [examples[i : i + _LSTM_BATCH] for i in range(0, len(examples), _LSTM_BATCH)]
    for batch in rng.sample(batches, len(batches)):
        sources = pad_sequence([torch.tensor(e.source) for e in batch], True, -1)
        targets = pad_sequence([torch.tensor(e.context + e.target) for e in batch], False, -100)
        inputs = torch.cat([targets[:1] * 0, targets[:-1].clamp(min=0)])
        with torch.autocast("cpu", enabled=bf16):
            encoded = model.encoder(sources.clamp(min=0), sources >= 0).last_hidden_state
            state, memory = model.first_state(encoded, sources >= 0), encoded.chunk(2, -1)[0]
            hidden, kept, output, outputs = state.hidden, state.cell, state.output, []
            for embedded in embed(inputs):
                hidden, kept = cell(torch.cat([embedded, output], -1), (hidden, kept))
                scores = (memory @ model.query(hidden)[..., None]).squeeze(-1)
                weights = scores.masked_fill(sources < 0, -torch.inf).softmax(-1)
                attended = (weights[:, None] @ memory).squeeze(1)
                output = model.combine(torch.cat([attended, hidden], -1)).tanh()
                outputs.append(output := torch.nn.functional.dropout(output, config.dropout))
            loss = torch.nn.functional.cross_entropy(
                model.logits(torch.cat(outputs)), targets.flatten()
            )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(optimizer.param_groups[0]["params"], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        yield sum(map(len, batch))
