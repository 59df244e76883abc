"""Answer requests to join the competition on Codabench. The server tells each by e-mail.

examples:
  %(prog)s ada bea
  %(prog)s --all
  %(prog)s cai --deny
"""

from argparse import ArgumentParser, Namespace

from politicit.cli.organizing import add_url, running, sites_of
from politicit.cli.tracks import chosen_tracks
from politicit.deployment.approval import answer_requests
from politicit.errors import PoliticitError
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("accounts", metavar="ACCOUNT", nargs="*", help="user names")
    parser.add_argument("--all", action="store_true", help="everyone who waits")
    parser.add_argument("--deny", action="store_true", help="deny them instead")
    add_url(parser)


def run(args: Namespace) -> None:
    if args.all == bool(args.accounts):
        raise PoliticitError("Either name accounts or give --all. `status` lists who waits.")
    chosen = chosen_tracks(args)
    with sites_of(args, chosen) as sites:
        status = "denied" if args.deny else "approved"
        for line in answer_requests(running(sites, chosen), args.accounts, status):
            print(printable(line))
