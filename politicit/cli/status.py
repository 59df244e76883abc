"""Show how the competition on Codabench stands. This changes nothing.

It shows the release, who waits for approval, each account's runs with the cause of its latest
failure, stuck runs, what was edited on the site, and what is due next. A co-organizer may run it.

example:
  %(prog)s
"""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from politicit.cli.bundle import load_competition
from politicit.cli.organizing import EDITED, add_url, print_list, site_of
from politicit.cli.printing import print_notes
from politicit.deployment.plan import Options
from politicit.deployment.record import read_record
from politicit.deployment.status import Status, read_status
from politicit.wording import columns, count, listing, printable

MOST_ACCOUNTS = 20  # On the screen. Those without a valid run are all shown.


def add_arguments(parser: ArgumentParser) -> None:
    add_url(parser)
    about = "the data folder, to compare pages and files with"
    parser.add_argument("--data", metavar="DIR", type=Path, help=about)
    parser.add_argument("--json", action="store_true", help="print everything as JSON")


def run(args: Namespace) -> None:
    competition = load_competition(args.config)
    with site_of(args, read_record(competition.folder)) as site:
        site.require_organizer()
        status = read_status(site, competition, Options(data=args.data))
    print_notes(status.notes)
    if args.json:
        print(json.dumps(asdict(status), indent=2))
        return
    print(f"{printable(status.url)} is at the release {status.release}.")
    print(f"Open now: {listing(status.open_phases) or 'no phase'}.")
    if status.pending:
        print(f"Waiting for `politicit approve`: {listing(status.pending, 30)}.")
    _print_accounts(status)
    if status.stuck:
        print(f"Stuck: {listing(list(map(str, status.stuck)), 30)}. They count by their files.")
    print_list(EDITED, status.edited)
    print_list("`politicit deploy` would now:", status.steps)
    print(f"Next: {printable(status.next, 400)}")


def _print_accounts(status: Status) -> None:
    lacking = sum(not account.valid for account in status.accounts.values())
    total = count(len(status.accounts), "account")
    print(f"{printable(status.phase)}: {total} with runs, {lacking} without a valid one.")
    shown = list(status.accounts.items())[: max(lacking, MOST_ACCOUNTS)]
    if not shown:
        return
    rows = [["Account", "Valid", "Failed", "Other"]]
    causes = ["Latest failure"]
    for name, account in shown:
        rows.append([name, str(account.valid), str(account.failed), str(account.other)])
        causes.append(printable(account.cause, 110))
    for line, cause in zip(columns(rows).splitlines(), causes, strict=True):
        print(f"  {line}  {cause}".rstrip())
    rest = len(status.accounts) - len(shown)
    if rest:
        print(f"  {rest:,} more have a valid run. --json lists them all.")
