"""Show how the competition on Codabench stands. This changes nothing.

It shows the release, who waits for approval, each account's runs with the cause of its latest
failure, stuck runs, what was edited on the site, and what is due next. A co-organizer may run it.

example:
  %(prog)s
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

from politicit.cli.organizing import EDITED, add_url, print_list, running, sites_of
from politicit.cli.tracks import chosen_tracks, load_competitions, print_heading, print_notes_of
from politicit.config.tracks import in_track
from politicit.deployment.plan import Options, Plan
from politicit.deployment.status import Status, read_status
from politicit.deployment.tracks import Deployment
from politicit.errors import PoliticitError
from politicit.wording import columns, count, listing, printable

MOST_ACCOUNTS = 20  # On the screen. Those without a valid run are all shown.


def add_arguments(parser: ArgumentParser) -> None:
    add_url(parser)
    about = "the data folder, to compare pages and files with"
    parser.add_argument("--data", metavar="DIR", type=Path, help=about)
    parser.add_argument("--json", action="store_true", help="print everything as JSON")


def run(args: Namespace) -> None:
    statuses = _read_all(args)
    for track, status in statuses.items():
        print_notes_of(track, status.notes)
        if not args.json:
            print_heading(track)
            _print_status(status)
    if args.json:
        content = {track: asdict(status) for track, status in statuses.items()}
        asked_for_one = "" in content or len(args.track) == 1
        print(json.dumps(content.popitem()[1] if asked_for_one else content, indent=2))


def _read_all(args: Namespace) -> dict[str, Status]:
    chosen = chosen_tracks(args)
    competitions = load_competitions(args, chosen)
    with sites_of(args, chosen) as sites:
        tracks = [site.track for site in running(sites, chosen)]

        plans = _Plans(partial(Deployment, sites, competitions, tracks, Options(bool(args.data))))
        statuses = {}
        for track in tracks:
            with in_track(track):
                make_plan = partial(plans.of, track)
                statuses[track] = read_status(sites[track], competitions[track], make_plan)
        return statuses


class _Plans:
    """Every track's plan, made when the first is asked for. A refusal holds for all of them."""

    def __init__(self, make: Callable[[], Deployment]) -> None:
        self._make = make
        self._plans: dict[str, Plan] = {}
        self._refusal: PoliticitError | None = None

    def of(self, track: str) -> Plan:
        if not (self._plans or self._refusal):
            try:
                self._plans = self._make().plans
            except PoliticitError as error:
                self._refusal = error
        if self._refusal:
            raise self._refusal
        return self._plans[track]


def _print_status(status: Status) -> None:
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
