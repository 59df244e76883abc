"""Download Evaluation's submissions from Codabench, as a folder for `politicit rank`.

Run it again on the same folder to go on, or to add what is new.

example:
  %(prog)s --out submissions
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.organizing import add_url, site_of
from politicit.cli.printing import print_notes
from politicit.deployment.fetch import fetch
from politicit.deployment.record import locked_record
from politicit.wording import count, listing, printable


def add_arguments(parser: ArgumentParser) -> None:
    about = "a new folder, or that of an earlier fetch"
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help=about)
    add_url(parser)


def run(args: Namespace) -> None:
    from tqdm import tqdm

    with locked_record(args.config.parent) as record, site_of(args, record) as site:
        site.require_organizer()
        saved = fetch(
            site.api,
            site.hosted,
            args.out,
            lambda saving, total: tqdm(saving, "Fetching", total, unit=" submissions"),
        )
        record.fetched = sorted({*record.fetched, *saved.ended, *saved.running})
        site.save()
    remarks = {
        "Not ended, so fetch again if they are code": saved.running,
        "The server has no file for": saved.without_file,
    }
    for remark, ids in remarks.items():
        if ids:
            print_notes([f"{remark}: {listing(list(map(str, ids)), 20)}."])
    total = count(len(saved.ended) + len(saved.running), "submission")
    print(f"Saved {total} in {printable(str(args.out))}. Pass that folder to `politicit rank`.")
