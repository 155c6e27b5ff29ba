"""Fine-tune GPT-2 on songs: `accelerate launch training/finetune_gpt2.py --help`."""

import sys

from popnet.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "gpt2", *sys.argv[1:]]))
