"""Download Evaluation's submissions from Codabench, as a folder for `politicit rank`.

Run it again on the same folder to go on, or to add what is new.

example:
  %(prog)s --out submissions
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.printing import print_notes
from politicit.cli.signing_in import signed_in
from politicit.deployment.fetch import fetch
from politicit.deployment.record import RECORD, locked_record
from politicit.errors import PoliticitError
from politicit.wording import count, listing, printable


def add_arguments(parser: ArgumentParser) -> None:
    about = "a new folder, or that of an earlier fetch"
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help=about)


def run(args: Namespace) -> None:
    from tqdm import tqdm

    folder = args.config.parent
    if not (folder / RECORD).is_file():
        raise PoliticitError(
            f"There is no {RECORD} beside the configuration. Run `politicit deploy` first."
        )
    with locked_record(folder) as record, signed_in(record.url) as api:
        if record.competition is None:
            raise PoliticitError("The first deployment was cut off. Run `politicit deploy` again.")
        hosted = api.competition(record.competition)
        if (user := api.user()) != hosted.data["created_by"]:
            raise PoliticitError(
                f"{printable(user)} might see only their own submissions. "
                f"Sign in as {printable(hosted.data['created_by'])}."
            )
        saved = fetch(
            api, hosted, args.out, lambda own, n: tqdm(own, "Fetching", n, unit=" submissions")
        )
        record.fetched = sorted({*record.fetched, *saved.complete})
        record.save(folder)
    remarks = {
        "Queued or running, so fetch again": saved.running,
        "The server has no file for": saved.without_file,
    }
    print_notes(
        f"{text}: {listing(list(map(str, ids)), 20)}." for text, ids in remarks.items() if ids
    )
    total = count(len(saved.complete) + len(saved.running), "submission")
    print(f"Saved {total} in {printable(str(args.out))}. Pass that folder to `politicit rank`.")
