"""Other engines on the same weights. Each writes `rows` texts of `tokens` tokens, with top-k 50."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM

Peer = Callable[[list[int], int, int], object]  # the prompt, tokens, rows


def generate(model: torch.nn.Module, **options: object) -> Peer:
    def write(prompt: list[int], tokens: int, rows: int) -> object:
        ids = torch.tensor([prompt])
        return model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            min_new_tokens=tokens,
            max_new_tokens=tokens,
            num_return_sequences=rows,
            pad_token_id=model.config.eos_token_id,
            **(options or {"do_sample": True, "top_k": 50}),
        )

    return write


def ctranslate2_int8(folder: Path, threads: int) -> Peer:
    import ctranslate2
    from tokenizers import Tokenizer

    converted = str(folder.with_name("ctranslate2"))
    ctranslate2.converters.TransformersConverter(str(folder)).convert(
        converted, quantization="int8"
    )
    generator = ctranslate2.Generator(converted, compute_type="int8", intra_threads=threads)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def write(prompt: list[int], tokens: int, rows: int) -> object:
        return generator.generate_batch(
            [list(map(tokenizer.id_to_token, prompt))] * rows,
            min_length=tokens,
            max_length=tokens,
            sampling_topk=50,
            include_prompt_in_result=False,
        )

    return write


def llama_cpp_q8(folder: Path, threads: int, flash_attention: bool) -> Peer:
    """Through its C API, which shares the prompt among rows and skips the wrapper's overhead."""
    import llama_cpp as api

    path = folder.with_name("model.gguf")
    if not path.exists():
        _write_gguf(folder, path)
    wrapper = api.Llama(str(path), n_ctx=64, verbose=False)
    contexts = {}

    def write(prompt: list[int], tokens: int, rows: int) -> object:
        if rows not in contexts:
            options = api.llama_context_default_params()
            options.n_ctx, options.n_seq_max = 1024 * rows, rows
            options.n_threads = options.n_threads_batch = threads
            options.flash_attn_type = int(flash_attention)
            contexts[rows] = api.llama_init_from_model(wrapper.model, options)
        context, batch = contexts[rows], api.llama_batch_init(1024, 0, 1)
        memory = api.llama_get_memory(context)
        sampler = api.llama_sampler_chain_init(api.llama_sampler_chain_default_params())
        for stage in (api.llama_sampler_init_top_k(50), api.llama_sampler_init_dist(0)):
            api.llama_sampler_chain_add(sampler, stage)

        def decode(entries: list[tuple[int, int, int]], scored: int) -> None:
            batch.n_tokens = len(entries)
            for index, (token, position, row) in enumerate(entries):
                batch.token[index], batch.pos[index], batch.n_seq_id[index] = token, position, 1
                batch.seq_id[index][0], batch.logits[index] = row, index >= len(entries) - scored
            assert api.llama_decode(context, batch) == 0

        api.llama_memory_clear(memory, False)
        decode([(token, position, 0) for position, token in enumerate(prompt)], 1)
        texts = [[api.llama_sampler_sample(sampler, context, -1)] for _ in range(rows)]
        for row in range(1, rows):
            api.llama_memory_seq_cp(memory, 0, row, -1, -1)
        for position in range(len(prompt), len(prompt) + tokens - 1):
            decode([(text[-1], position, row) for row, text in enumerate(texts)], rows)
            for row, text in enumerate(texts):
                text.append(api.llama_sampler_sample(sampler, context, row))
        api.llama_sampler_free(sampler)
        api.llama_batch_free(batch)
        return texts

    return write


def _write_gguf(folder: Path, path: Path) -> None:
    import json

    import gguf

    model = AutoModelForCausalLM.from_pretrained(folder).transformer
    config, bpe = model.config, json.loads((folder / "tokenizer.json").read_bytes())["model"]
    writer = gguf.GGUFWriter(path, "gpt2")
    writer.add_block_count(config.n_layer)
    writer.add_context_length(config.n_positions)
    writer.add_embedding_length(config.n_embd)
    writer.add_feed_forward_length(4 * config.n_embd)
    writer.add_head_count(config.n_head)
    writer.add_layer_norm_eps(config.layer_norm_epsilon)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(sorted(bpe["vocab"], key=bpe["vocab"].get))
    writer.add_token_merges([" ".join(pair) for pair in bpe["merges"]])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config.n_layer)
    q8 = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in model.state_dict().items():
        values = np.ascontiguousarray(tensor.numpy().T if name.startswith("h.") else tensor.numpy())
        theirs = names.get_name(f"transformer.{name}", try_suffixes=(".weight", ".bias"))
        if values.ndim == 2 and name != "wpe.weight":
            writer.add_tensor(theirs, gguf.quantize(values, q8), raw_dtype=q8)
        else:
            writer.add_tensor(theirs, values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
