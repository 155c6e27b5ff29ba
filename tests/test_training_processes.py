"""Training as real processes: two at once, killed, and out of disk."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from support import BIN, ROOT, TINY_LSTM, free_port, run, write_songs

SCRIPTS = {"gpt2": "training/finetune_gpt2.py", "lstm": "training/train_lstm.py"}


def weights(folder):
    return load_file(next(folder.glob("*.safetensors")))


def two_processes():
    ranks = ("--multi_gpu", "--num_processes", 2, "--main_process_ip", "127.0.0.1")
    return BIN / "accelerate", "launch", *ranks, "--main_process_port", free_port()


@pytest.mark.parametrize("architecture", SCRIPTS)
def test_two_processes_equal_one(popnet, tmp_path, tiny_gpt2, songs, architecture):
    # 61 songs hold out 7, which two processes cannot share evenly; the rate makes it stop early.
    halves = [
        replace(s, title=f"{s.title} {n}", sections=s.sections[n : n + 1])
        for s in songs
        for n in (0, 1)
    ]
    data = write_songs(tmp_path / "a.jsonl", halves[:61])
    model = (
        TINY_LSTM
        if architecture == "lstm"
        else ["--base-model", tiny_gpt2, "--no-lora", "--dropout", 0.1]
    )
    flags = [
        *model,
        "--data",
        data,
        "--precision",
        "fp32",
        "--batch-tokens",
        256,
        "--batches-per-step",
        4,
    ]
    flags += ["--learning-rate", 0.01, "--epochs", 40, "--patience", 1, "--threads", 1]
    flags += ["--validation-share", 0, "--test-share", 0]
    assert popnet("train", architecture, *flags, "--output", tmp_path / "one")[0] == 0
    out = run(
        *two_processes(),
        SCRIPTS[architecture],
        *flags,
        "--output",
        tmp_path / "two",
        GLOO_SOCKET_IFNAME="lo",
    ).stdout
    assert "7 held out, on 2 x cpu" in out and "stopped improving" in out
    one, two = (
        json.loads((tmp_path / n / "popnet.json").read_text())["training"] for n in ("one", "two")
    )
    assert two["validation_losses"] == pytest.approx(one["validation_losses"], abs=1e-4)
    one, two = weights(tmp_path / "one"), weights(tmp_path / "two")
    for name in one:
        if name.endswith("c_attn.bias"):  # a key's bias has no gradient but rounding noise
            one[name][64:128] = two[name][64:128]
    torch.testing.assert_close(one, two, atol=1e-3, rtol=0)


def test_an_error_in_the_main_process_ends_both(tmp_path):
    (tmp_path / "mine.txt").touch()
    result = run(
        *two_processes(),
        SCRIPTS["lstm"],
        "--output",
        tmp_path,
        check=False,
        GLOO_SOCKET_IFNAME="lo",
    )
    assert result.returncode and "PopNet did not write" in result.stderr


def test_interrupted_runs_end_as_an_unbroken_one(popnet, tmp_path, tiny_gpt2):
    flags = [
        "--base-model",
        str(tiny_gpt2),
        "--dropout",
        "0.1",
        "--epochs",
        "2",
        "--precision",
        "fp32",
    ]
    flags += ["--batch-tokens", "256", "--checkpoint-minutes", "0"]
    command = [sys.executable, SCRIPTS["gpt2"], *flags, "--output", str(tmp_path / "broken")]
    folder = tmp_path / "broken.checkpoint"

    def start(**options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=ROOT, **pipes, **options)

    def wait_until(process, condition):
        while not condition():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.0002)

    process = start()
    wait_until(process, (folder / "state.pt").exists)
    process.send_signal(signal.SIGINT)
    assert "The same command goes on from here" in process.communicate(timeout=100)[0]

    process, saved_at = start(), (folder / "state.pt").stat().st_mtime_ns
    wait_until(process, lambda: (folder / "state.pt").stat().st_mtime_ns > saved_at)
    wait_until(process, lambda: any(name.endswith("partial") for name in os.listdir(folder)))  # noqa: PTH208
    process.kill()
    process.communicate()

    intact = (folder / "state.pt").read_bytes()
    full_disk = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000,) * 2))
    said = full_disk.communicate(timeout=100)[0]
    assert "The last checkpoint is intact" in said and "Traceback" not in said
    assert (folder / "state.pt").read_bytes() == intact

    assert "Resuming from step" in popnet("train", "gpt2", *command[2:])[1] and not folder.exists()
    popnet("train", "gpt2", *flags, "--output", tmp_path / "unbroken")
    torch.testing.assert_close(
        weights(tmp_path / "broken"), weights(tmp_path / "unbroken"), atol=0, rtol=0
    )
