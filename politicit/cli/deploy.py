"""Make the competition on Codabench match this folder.

The first run creates it, privately. Later ones change only what differs, and keep the data folder
and the release that were reached. Nothing is released by the clock. The token is CODABENCH_TOKEN;
without it you are asked to sign in.

examples:
  %(prog)s --url https://www.codabench.org --data data --public
  %(prog)s --release test
  %(prog)s --release labels --ranking results/ranking.json
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.bundle import load_competition
from politicit.cli.printing import print_notes
from politicit.cli.signing_in import signed_in
from politicit.config.phases import Release
from politicit.deployment.deploy import Deployment, Options
from politicit.deployment.record import RECORD, locked_record
from politicit.errors import PoliticitError
from politicit.platforms.codabench.connection import server_address
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--url", help=f"the server, the first time; {RECORD} then records it")
    parser.add_argument("--data", metavar="DIR", type=Path, help="the data folder")
    about = "how much of the data is out (the first time: practice)"
    parser.add_argument("--release", choices=list(map(str, Release)), help=about)
    about = "a ranking.json: rerun the runs that it counts, and check the leaderboard"
    parser.add_argument("--ranking", metavar="FILE", type=Path, help=about)
    parser.add_argument("--public", action="store_true", help="publish the competition")
    parser.add_argument("--yes", action="store_true", help="do not ask before changing anything")


def run(args: Namespace) -> None:
    competition = load_competition(args.config)
    release = Release[args.release.upper()] if args.release else None
    with locked_record(competition.folder) as record:
        if not (url := args.url or record.url):
            raise PoliticitError("Name the server, as in --url https://www.codabench.org.")
        if (record.competition or record.creating) and server_address(url) != server_address(
            record.url
        ):
            raise PoliticitError(
                f"This folder's competition is on {printable(record.url)}. To start another on a "
                f"different server, move {RECORD} away."
            )
        with signed_in(url) as api:
            options = Options(args.data, release, args.ranking, args.public)
            deployment = Deployment(api, competition, record, options)
            print_notes(deployment.notes)
            plan, by_hand = deployment.plan(), deployment.by_hand()
            _print("The plan:" if plan else "The server already matches this folder.", plan)
            if plan and not (args.yes or _agreed()):
                raise PoliticitError(
                    "Nothing was changed. To go ahead without a question, add --yes."
                )
            for line in deployment.carry_out():
                print(printable(line, 1000))
            if by_hand:
                _print("To do by hand, on the competition's page:", by_hand)


def _print(heading: str, lines: list[str]) -> None:
    print(heading, *(f"  {printable(line, 1000)}" for line in lines), sep="\n")


def _agreed() -> bool:
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
