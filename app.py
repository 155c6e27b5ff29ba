"""Serve the demo that the Spacefile beside this file describes: `python app.py`."""

import sys
from pathlib import Path

from popnet.cli import main

if __name__ == "__main__":
    spacefile = Path(__file__).with_name("Spacefile")
    sys.exit(main(["demo", "--spacefile", str(spacefile), *sys.argv[1:]]))
