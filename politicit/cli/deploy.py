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

from politicit.cli.organizing import EDITED, print_list, sites_of
from politicit.cli.printing import print_notes
from politicit.cli.tracks import chosen_tracks, load_competitions, print_heading, print_notes_of
from politicit.config.phases import Release
from politicit.config.tracks import in_track
from politicit.deployment.creation import take_up_creation
from politicit.deployment.plan import Options, Plan
from politicit.deployment.record import RECORD, locked
from politicit.deployment.tracks import Deployment
from politicit.errors import PoliticitError
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    about = f"the server, the first time; or the page of a competition whose {RECORD} is lost"
    parser.add_argument("--url", help=about)
    parser.add_argument("--data", metavar="DIR", type=Path, help="the data folder")
    about = "how much of the data is out (the first time: practice); it never goes back"
    parser.add_argument("--release", choices=list(map(str, Release)), help=about)
    about = "ranking.json, or its folder: put the scores on the leaderboard and a Results page"
    parser.add_argument("--ranking", metavar="FILE", type=Path, help=about)
    parser.add_argument("--public", action="store_true", help="publish the competition")
    about = "also replace what was edited on the site"
    parser.add_argument("--overwrite", action="store_true", help=about)
    parser.add_argument("--yes", action="store_true", help="do not ask before changing anything")


def run(args: Namespace) -> None:
    chosen = chosen_tracks(args)
    competitions = load_competitions(args, chosen)
    release = Release[args.release.upper()] if args.release else None
    options = Options(bool(args.data), release, args.ranking, args.public, args.overwrite)
    with locked(args.config.parent), sites_of(args, chosen) as sites:
        for track, site in sites.items():
            with in_track(track):
                take_up_creation(site)
                if track in chosen:
                    site.require_creator()
        deployment = Deployment(sites, competitions, chosen, options)
        print_notes(deployment.notes)
        has_steps = [_print_plan(track, plan) for track, plan in deployment.plans.items()]
        by_hand = {track: plan.by_hand() for track, plan in deployment.plans.items()}
        if any(has_steps) and not (args.yes or _agreed()):
            raise PoliticitError("Nothing was changed. To go ahead without a question, add --yes.")
        for track in chosen:
            print_heading(track)
            for line in deployment.carry_out(track):
                print(printable(line, 1000))
            print_list("To do by hand, on the competition's page:", by_hand[track])


def _print_plan(track: str, plan: Plan) -> bool:
    """Returns whether it has any step."""
    print_notes_of(track, plan.notes)
    print_heading(track)
    lines, edits = plan.lines(), plan.edits()
    print_list(EDITED, edits)
    print_list("The plan:", lines)
    if not lines and (edits or not plan.compares_everything):
        print("There is nothing else to do.")
    elif not lines:
        print("The server already matches this folder.")
    return bool(lines)


def _agreed() -> bool:
    print("Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
