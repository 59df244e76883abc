"""Make the competition on Codabench match this folder.

The first run creates it, privately. Later ones change only what differs, and keep the data folder,
the release that was reached and whatever was edited on the site. Nothing is released by the clock.
The token is CODABENCH_TOKEN; without it you are asked to sign in.

examples:
  %(prog)s --url https://www.codabench.org --data data --public
  %(prog)s --release test
  %(prog)s --release labels --ranking results/ranking.json
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from politicit.cli.bundle import load_competition
from politicit.cli.organizing import EDITED, print_list, site_of
from politicit.cli.printing import print_notes
from politicit.config.phases import Release
from politicit.deployment.creation import take_up_creation
from politicit.deployment.plan import Options, Plan
from politicit.deployment.record import RECORD, locked_record
from politicit.errors import PoliticitError
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    about = f"the server, the first time; or the page of a competition whose {RECORD} is lost"
    parser.add_argument("--url", help=about)
    parser.add_argument("--data", metavar="DIR", type=Path, help="the data folder")
    about = "how much of the data is out (the first time: practice); it never goes back"
    parser.add_argument("--release", choices=list(map(str, Release)), help=about)
    about = "a ranking.json: put its scores on the leaderboard, and publish a Results page"
    parser.add_argument("--ranking", metavar="FILE", type=Path, help=about)
    parser.add_argument("--public", action="store_true", help="publish the competition")
    about = "also replace what was edited on the site"
    parser.add_argument("--overwrite", action="store_true", help=about)
    parser.add_argument("--yes", action="store_true", help="do not ask before changing anything")


def run(args: Namespace) -> None:
    competition = load_competition(args.config)
    release = Release[args.release.upper()] if args.release else None
    options = Options(args.data, release, args.ranking, args.public, args.overwrite)
    with locked_record(competition.folder) as record, site_of(args, record) as site:
        take_up_creation(site)
        site.require_creator()
        plan = Plan(site, competition, options)
        print_notes(plan.notes)
        lines, edits, by_hand = plan.lines(), plan.edits(), plan.by_hand()
        print_list(EDITED, edits)
        print_list("The plan:", lines)
        if not lines and (edits or not plan.compares_everything):
            print("There is nothing else to do.")
        elif not lines:
            print("The server already matches this folder.")
        elif not (args.yes or _agreed()):
            raise PoliticitError("Nothing was changed. To go ahead without a question, add --yes.")
        for line in plan.carry_out():
            print(printable(line, 1000))
        print_list("To do by hand, on the competition's page:", by_hand)


def _agreed() -> bool:
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
