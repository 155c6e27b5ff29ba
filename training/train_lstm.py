"""Train the LSTM on songs: `accelerate launch training/train_lstm.py --help`."""

import sys

from popnet.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "lstm", *sys.argv[1:]]))
