"""What an organizer's commands for a live competition share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from politicit.cli.signing_in import signed_in
from politicit.deployment.address import PAGE
from politicit.deployment.record import RECORD, Record
from politicit.deployment.site import Site, aim_record
from politicit.wording import printable

EDITED = "Edited on the site, and kept until the folder says the same or you give --overwrite:"


def add_url(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help=f"the competition's page, {PAGE}, if there is no {RECORD}")


@contextmanager
def site_of(args: Namespace, record: Record) -> Iterator[Site]:
    """The competition that `--url` or the record names, once signed in."""
    aim_record(record, args.url)
    with signed_in(record.url) as api:
        yield Site(api, record, args.config.parent)


def print_list(heading: str, lines: Sequence[object]) -> None:
    """A heading with its lines below it; nothing if there are none."""
    if lines:
        print(heading, *(f"  {printable(str(line), 1000)}" for line in lines), sep="\n")
