"""What an organizer's commands for a live competition share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from politicit.cli.printing import print_notes
from politicit.cli.signing_in import signed_in
from politicit.config.tracks import in_track, track_names
from politicit.deployment.address import PAGE
from politicit.deployment.record import RECORD
from politicit.deployment.site import Site, aimed_records
from politicit.wording import listing, printable

EDITED = "Edited on the site, and kept until the folder says the same or you give --overwrite:"


def add_url(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help=f"the competition's page, {PAGE}, if there is no {RECORD}")


@contextmanager
def sites_of(args: Namespace, chosen: Sequence[str]) -> Iterator[dict[str, Site]]:
    """Every track's competition, as `--url` or the record names it, once signed in."""
    folder = args.config.parent
    records = aimed_records(folder, track_names(args.config), chosen, args.url)
    with signed_in(records[chosen[0]].url) as api:
        yield {track: Site(api, record, folder, track) for track, record in records.items()}


def running(sites: Mapping[str, Site], chosen: Sequence[str]) -> list[Site]:
    """The chosen tracks that are on the server. The account must be an organizer of each."""
    found = [sites[track] for track in chosen if sites[track].exists] or [sites[chosen[0]]]
    for site in found:
        with in_track(site.track):
            site.require_organizer()
    absent = [track for track in chosen if not sites[track].exists]
    if absent:
        print_notes([f"By {RECORD}, these tracks are not on the server yet: {listing(absent)}."])
    return found


def print_list(heading: str, lines: Sequence[object]) -> None:
    """A heading with its lines below it; nothing if there are none."""
    if lines:
        print(heading, *(f"  {printable(str(line), 1000)}" for line in lines), sep="\n")
