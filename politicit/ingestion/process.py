"""Running a program within a time limit, with a bounded log and no survivors."""

import codecs
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

LOG_HEAD, LOG_TAIL = 100_000, 20_000  # Bytes kept from the start and from the end.
Log = Callable[[str], object]


def run_bounded(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    seconds: float,
    log: Log,
    stop: threading.Event | None = None,
) -> int | None:
    """Run a command, and return its exit status, or None if time ran out.

    Whatever the program started ends with it. Signals reach the main thread only, so a caller in
    another one ends the run with `stop`.
    """
    mark = f"POLITICIT_RUN_{os.urandom(8).hex()}"
    process = subprocess.Popen(
        command,
        cwd=folder,
        env={**environment, mark: "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
    )
    relay = threading.Thread(target=_relay, args=(process.stdout, log), daemon=True)
    deadline = time.monotonic() + seconds
    try:
        relay.start()
        while True:
            left = deadline - time.monotonic()
            if left <= 0 or (stop and stop.is_set()):
                return None
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(left, 0.1))
    finally:
        _kill_tree(process.pid, mark)
        process.wait()
        relay.join(2)


def scratch_in(folder: Path) -> dict[str, str]:
    """Variables that put a program's temporary files where they go even if it is killed."""
    (folder / "tmp").mkdir(exist_ok=True)
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(folder / "tmp"))


def _relay(pipe: IO[bytes], log: Log) -> None:
    """Log the start of the output as it comes, and its end once the pipe closes."""
    decode = codecs.getincrementaldecoder("utf-8")("replace").decode
    total, tail = 0, b""
    with pipe:
        while chunk := pipe.read(1 << 16):
            room = max(0, LOG_HEAD - total)
            total += len(chunk)
            if room:
                log(decode(chunk[:room]))
            tail = (tail + chunk[room:])[-LOG_TAIL:]
    left_out = total - LOG_HEAD - len(tail)
    if left_out > 0:
        log(f"\n[{left_out:,} bytes of output left out]\n")
    log(decode(tail, True))


def _kill_tree(pid: int, mark: str) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        # A process that left the group still carries the mark in its environment.
        for environ in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if mark.encode() in (environ / "environ").read_bytes():
                    os.kill(int(environ.name), signal.SIGKILL)
