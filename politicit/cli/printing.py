"""What several commands print."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from politicit.tables.distribution import distribution
from politicit.tables.labels import Labels
from politicit.wording import columns, printable


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {printable(note, 1000)}", file=sys.stderr)


def print_data_folder(out: Path, sets: Mapping[str, Labels], track: str) -> None:
    print_distribution(sets)
    print_how_to_name(out, track)


def print_distribution(sets: Mapping[str, Labels]) -> None:
    print(columns(distribution(sets), left=2))


def print_how_to_name(out: Path, track: str) -> None:
    written, named = printable(str(out / track)), printable(str(out)) if track else "it"
    print(f"Wrote {written}. Name {named} as `data` in competition.yaml, or with --data.")


def relay(text: str) -> None:
    """Pass on what a model printed, less what a terminal would act on."""
    lines = text.replace("\r", "\n").expandtabs().split("\n")
    harmless = "\n".join(printable(line, len(line)) for line in lines)
    print(harmless, end="", file=sys.stderr, flush=True)
