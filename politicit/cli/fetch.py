"""Download Evaluation's submissions from Codabench, as a folder for `politicit rank`.

Run it again on the same folder to go on, or to add what is new.

example:
  %(prog)s --out submissions
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.organizing import add_url, running, sites_of
from politicit.cli.tracks import chosen_tracks, print_notes_of
from politicit.config.tracks import in_track, of_track
from politicit.deployment.fetch import fetch
from politicit.deployment.record import locked
from politicit.deployment.site import Site
from politicit.wording import count, listing, printable


def add_arguments(parser: ArgumentParser) -> None:
    about = "a new folder, or that of an earlier fetch"
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help=about)
    add_url(parser)


def run(args: Namespace) -> None:
    chosen = chosen_tracks(args)
    with locked(args.config.parent), sites_of(args, chosen) as sites:
        for site in running(sites, chosen):
            with in_track(site.track):
                _fetch(site, args.out)


def _fetch(site: Site, out: Path) -> None:
    from tqdm import tqdm

    saved = fetch(
        site.api,
        site.hosted,
        out / site.track,
        lambda saving, total: tqdm(saving, "Fetching", total, unit=" submissions"),
    )
    site.record.fetched = sorted({*site.record.fetched, *saved.ended, *saved.running})
    site.save()
    remarks = {
        "Not ended, so fetch again if they are code": saved.running,
        "The server has no file for": saved.without_file,
    }
    for remark, ids in remarks.items():
        if ids:
            print_notes_of(site.track, [f"{remark}: {listing(list(map(str, ids)), 20)}."])
    total = count(len(saved.ended) + len(saved.running), "submission")
    line = f"Saved {total} in {printable(str(out))}. Pass that folder to `politicit rank`."
    print(of_track(site.track, line))
