"""What each shortcut in GPT-2's training costs or gains in validation loss, at equal time."""

import tempfile
from pathlib import Path

from measuring import POPNET, arguments, run_process

from popnet.hub.info import ModelInfo

WITHOUT = {
    "all shortcuts": (),
    "the full softmax": ("--no-sampled-softmax",),
    "fp32 and GPT-2's own GELU": ("--precision", "fp32"),
    "GPT-2's dropout": ("--dropout", "0.1"),
}

if __name__ == "__main__":
    options = arguments(__doc__, minutes=1.0, validation_songs=25)
    common = ("--data", options.data, "--base-model", "gpt2", "--no-samples")
    common += ("--max-minutes", options.minutes, "--max-validation-songs", options.validation_songs)
    for name, flags in WITHOUT.items():
        with tempfile.TemporaryDirectory() as folder:
            done = run_process(POPNET, "train", "gpt2", *common, *flags, "--output", folder)
            record = ModelInfo.load(Path(folder)).training
        first, *_, last = record["validation_losses"].values()
        print(
            f"{name:28}{record['tokens']:8,} tokens, "
            f"loss {first:.3f} to {last:.3f}, {done.peak_mb:,.0f} MB",
            flush=True,
        )
