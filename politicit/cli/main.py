"""The `politicit` command, and what every entry point does with an error."""

import argparse
import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from politicit.cli.streams import configure_streams
from politicit.config.reader import CONFIG
from politicit.errors import NO_SPACE, PoliticitError
from politicit.version import VERSION
from politicit.wording import printable

COMMANDS = {
    "init": "create a competition folder to edit",
    "import": "turn a task's labelled files into a data folder",
    "corpus": "turn raw tweets into an anonymized data folder",
    "sample": "invent a synthetic data folder for the task",
    "bundle": "build the Codabench and CodaLab bundles",
    "dry-run": "rehearse a bundle as its platform would run it",
    "deploy": "make the competition on Codabench match this folder",
    "status": "show how the competition on Codabench stands",
    "approve": "answer requests to join it",
    "fetch": "download Evaluation's submissions from Codabench",
    "rank": "turn the submissions into the official results",
    "check": "validate predictions, without labels",
    "score": "score predictions against gold labels",
    "pack": "check a submission and zip it",
    "submit": "check, pack and send a submission to Codabench",
    "baseline": "train a baseline or your model, and write its predictions",
    "crossval": "cross-validate models, and test whether they differ",
}
MODULES = {"import": "import_", "dry-run": "dry_run"}
KIT_COMMANDS = ("check", "score", "pack", "submit", "baseline", "crossval")
WITHOUT_CONFIG = ("init", "dry-run")
FOR_ALL_TRACKS = ("sample", "bundle", "deploy", "status", "approve", "fetch", "rank")


def main(commands: Sequence[str] = tuple(COMMANDS), config: Path = Path(CONFIG)) -> int:
    """Run the command that the arguments name, and return its exit status.

    Only that command's module is imported, which keeps every start quick.
    """
    summaries = "".join(f"  {name:10}{COMMANDS[name]}\n" for name in commands)
    parser = argparse.ArgumentParser(
        description="Run a text-classification shared task.",
        epilog=f"commands:\n{summaries}\nexample:\n  %(prog)s score --help",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    configure_streams()
    parser.add_argument("--version", action="version", version=f"politicit {VERSION}")
    parser.add_argument("command", choices=commands, metavar="COMMAND")
    name = parser.parse_args(sys.argv[1:2] or ["--help"]).command
    return run_command(name, sys.argv[2:], config, f"{parser.prog} {name}")


def run_command(
    name: str, arguments: Sequence[str], config: Path = Path(CONFIG), prog: str | None = None
) -> int:
    """Run one command, and return its exit status.

    Every failure that a user can mend is a message, not a traceback.
    """
    # Importing the libraries makes many objects and no garbage, and the exit need not sweep them.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with _termination_as_interrupt():
            _parse_and_run(name, arguments, config, prog)
    except PoliticitError as error:
        return _fail(str(error), error.exit_status, error)
    except BrokenPipeError:  # The reader has what it wanted, as with `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except ModuleNotFoundError as error:
        install = "`pip install .` in a clone, or `pip install -r requirements.txt` in the kit"
        return _fail(f"The package {error.name} is not installed. Run {install}.", 2, error)
    except OSError as error:
        where = f"{printable(str(error.filename))}: " if error.filename else ""
        if error.errno in NO_SPACE:
            return _fail(f"{where}The disk is full. Free some space and try again.", 2, error)
        cause = f"{where}{error.strerror or error}"
        return _fail(f"{cause}. Check the path and its permissions.", 2, error)
    except MemoryError as error:
        return _fail("Out of memory. Use a smaller input or a machine with more memory.", 2, error)
    except KeyboardInterrupt as error:
        return _fail("Interrupted.", 130, error)
    return 0


def _parse_and_run(name: str, arguments: Sequence[str], config: Path, prog: str | None) -> None:
    command = import_module(f"politicit.cli.{MODULES.get(name, name)}")
    parser = argparse.ArgumentParser(
        prog=prog, description=command.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    command.add_arguments(parser)
    if name not in WITHOUT_CONFIG:
        about = f"the task's configuration (default: {CONFIG})"
        parser.add_argument("--config", type=Path, default=config, metavar="FILE", help=about)
    if name in FOR_ALL_TRACKS:
        about = "if the configuration has tracks: only this one; repeatable (default: all)"
        parser.add_argument("--track", metavar="NAME", action="append", default=[], help=about)
    elif name not in WITHOUT_CONFIG:
        about = "required if the configuration has tracks"
        parser.add_argument("--track", metavar="NAME", default="", help=about)
    configure_streams()
    command.run(parser.parse_intermixed_args(arguments))


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C, which ends models and removes scratch files."""
    taken = []
    if threading.current_thread() is threading.main_thread():  # No other may set a handler.
        for name in "SIGTERM", "SIGHUP":
            number = getattr(signal, name, None)  # Windows has no SIGHUP.
            if number is not None and signal.getsignal(number) == signal.SIG_DFL:
                taken.append(number)
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _fail(message: str, status: int, error: BaseException) -> int:
    """Print the message and the error's notes, and return the status."""
    with suppress(OSError):
        print(message, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    return status
