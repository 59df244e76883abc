"""The kit's commands, on the code that the server runs. See `python kit.py --help`."""

import sys
from pathlib import Path

from politicit.cli.main import KIT_COMMANDS, main

if __name__ == "__main__":
    sys.exit(main(KIT_COMMANDS, Path(__file__).resolve().with_name("competition.yaml")))
