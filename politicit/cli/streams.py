"""Setting up stdout and stderr."""

import io
import sys


def configure_streams(*, for_worker: bool = False) -> None:
    """Escape what the terminal cannot show. A worker gets ASCII: it can lose a split letter."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            encoding = "ascii" if for_worker else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace", line_buffering=True)
