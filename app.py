"""Serve the demo: `python app.py`."""

import sys

from popnet.cli import main

if __name__ == "__main__":
    sys.exit(main(["demo", *sys.argv[1:]]))
