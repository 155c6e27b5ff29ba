"""PopNet's decoding beside its peers: the same weights and threads, taking turns, medians."""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import decoding_peers as peers
import torch
from measuring import median_seconds

from popnet import Lyricist
from popnet.composing.composer import DEFAULT_CANDIDATES
from popnet.cores import allowed_cores
from popnet.hub.engines import open_engine
from popnet.hub.saved import find_model
from popnet.hub.weights import load_model
from popnet.models.prompt import Prompt

TITLES = [
    "Midnight Laundromat",
    "Call Me When It Rains",
    "Gasoline Summer",
    "Almost Home",
    "Blue Again",
    "Don't Wait Up",
    "Second-Hand Halo",
    "Nobody Dances Here",
    "Tell the Ocean",
    "Slow Burn",
]


def prompt_of(model: str, title: str = TITLES[0]) -> list[int]:
    saved = find_model(model)
    return saved.vocabulary().encode(
        saved.info.prompt_format.source(Prompt(title, "song"), saved.is_lstm)
    )


def race(title: str, jobs: dict, tokens: int, rounds: int) -> dict[str, float]:
    speeds = {name: tokens / seconds for name, seconds in median_seconds(jobs, rounds).items()}
    print(title)
    for name, speed in speeds.items():
        print(f"  {name:24}{speed:8,.0f} tokens/s  {speeds['popnet'] / speed:5.2f}", flush=True)
    return speeds


def exactly(lyricist: Lyricist, tokens: int, rows: int = 1, **options: int) -> partial:
    return partial(
        lyricist.write_many,
        TITLES[0],
        rows,
        min_tokens=tokens,
        max_tokens=tokens,
        seed=0,
        **options,
    )


def finished_songs(model: str, lyricist: Lyricist, peer: peers.Peer) -> None:
    """Against the time that the peer needs to decode each of the same songs once, written out."""
    vocabulary = find_model(model).vocabulary()
    lyricist.write(TITLES[0], task="line")
    lstm = Lyricist.from_pretrained("lstm")
    lstm.write(TITLES[0], task="line")
    runs = [("GPT-2", lyricist, count) for count in (DEFAULT_CANDIDATES, 3, 1)]
    for name, writer, candidates in [*runs, ("LSTM", lstm, DEFAULT_CANDIDATES)]:
        ours = theirs = 0.0
        for title in TITLES:
            time.sleep(0.2)
            started = time.perf_counter()
            draft = writer.write(title, seed=0, candidates=candidates)
            ours += time.perf_counter() - started
            prompt = prompt_of(model, title)
            tokens = min(len(vocabulary.encode(draft.text)), 1024 - len(prompt))
            theirs += median_seconds({"peer": partial(peer, prompt, tokens, 1)}, 1)["peer"]
        print(
            f"{name}, {candidates} candidates a line: {ours / len(TITLES):.2f} s against "
            f"{theirs / len(TITLES):.2f} s, {ours / theirs:.2f} of the peer's time"
        )


def bandwidth(model: str, tokens_a_second: float, tokens: int) -> None:
    """A step reads each converted weight once, and the 8-bit cache of all earlier tokens."""
    saved = find_model(model)
    weights = Path(open_engine(saved).session._model_path).with_suffix(".weights").stat().st_size
    earlier = len(prompt_of(model)) + tokens / 2
    step_bytes = weights + 2 * saved.config["n_layer"] * saved.config["n_embd"] * earlier
    block = torch.ones(int(step_bytes) // 4)
    limit = 1 / median_seconds({"read": lambda: [block.sum() for _ in range(50)]}, 5)["read"] * 50
    print(
        f"A step reads {step_bytes / 1e6:.0f} MB; "
        f"memory gives {limit * step_bytes / 1e9:.0f} GB/s; "
        f"{tokens_a_second / limit:.0%} of that limit"
    )


def race_gpt2(model: str, tokens: int, rounds: int, quick: bool) -> None:
    lyricist, prompt, threads = Lyricist.from_pretrained(model), prompt_of(model), allowed_cores()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "merged")
        lyricist.save_pretrained(folder)
        others = {
            "llama.cpp Q8_0": peers.llama_cpp_q8(folder, threads, flash_attention=False),
            "llama.cpp Q8_0, flash": peers.llama_cpp_q8(folder, threads, flash_attention=True),
        }
        if not quick:
            others["CTranslate2 int8"] = peers.ctranslate2_int8(folder, threads)
            others["generate, fp32"] = peers.generate(load_model(find_model(model)))
        for rows, length in ((8, tokens // 4), (1, tokens)):
            for peer in others.values():
                peer(prompt, 4, rows)
            jobs = {"popnet": exactly(lyricist, length, rows)}
            jobs |= {name: partial(peer, prompt, length, rows) for name, peer in others.items()}
            speeds = race(f"GPT-2, {rows} x {length} tokens", jobs, rows * length, rounds)
        best = others[max(others, key=speeds.get)]
        finished_songs(model, lyricist, best)
        if quick:
            return
        bandwidth(model, speeds["popnet"], tokens)
        race(
            "GPT-2, 1,000 tokens",
            {"popnet": exactly(lyricist, 1000), "the best peer": partial(best, prompt, 1000, 1)},
            1000,
            rounds,
        )


def race_lstm(tokens: int, rounds: int) -> None:
    lyricist, model = Lyricist.from_pretrained("lstm"), load_model(find_model("lstm"))
    for title, beams in (("sampling", 0), ("5 beams", 5)):
        peer = peers.generate(model, **({"num_beams": beams} if beams else {}))
        jobs = {
            "popnet": exactly(lyricist, tokens, beams=beams),
            "generate, fp32": partial(peer, prompt_of("lstm"), tokens, 1),
        }
        race(f"LSTM, {title}", jobs, tokens, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="gpt2")
    parser.add_argument("--tokens", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="GPT-2 against llama.cpp alone")
    options = parser.parse_args()
    torch.set_num_threads(allowed_cores())
    race_gpt2(options.model, options.tokens, options.rounds, options.quick)
    if not options.quick:
        race_lstm(options.tokens, options.rounds)
