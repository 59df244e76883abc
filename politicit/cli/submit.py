"""Check and pack a submission, send it to the open phase on Codabench, and print the result.

The token is CODABENCH_TOKEN; without it you are asked to sign in.

example:
  %(prog)s results.csv --test practice/test.csv --competition https://HOST/competitions/ID/
"""

import re
import sys
from argparse import ArgumentParser, Namespace

from politicit.cli import pack
from politicit.cli.signing_in import signed_in
from politicit.deployment.address import PAGE, parse_address
from politicit.deployment.submit import joined_competition, open_phase, result
from politicit.errors import PoliticitError
from politicit.wording import printable


def add_arguments(parser: ArgumentParser) -> None:
    pack.add_inputs(parser)
    about = "the address of the competition's page"
    parser.add_argument("--competition", metavar="URL", required=True, help=about)
    about = "submit for this Codabench organization of yours"
    parser.add_argument("--organization", metavar="ID", type=int, help=about)


def run(args: Namespace) -> None:
    address = parse_address(args.competition)
    if address.competition is None:
        raise PoliticitError(f"--competition is the competition's page: {PAGE}.")
    packed = pack.packed(args)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", args.submission.resolve().stem)[:35]
    with signed_in(address.server) as api:
        hosted = joined_competition(api, address)
        phase = open_phase(api, hosted)
        number = api.submit(phase["id"], f"{name}.zip", packed, args.organization)
        where = printable(phase["name"])
        print(f"Sent to {where} as submission {number}. Waiting for the server.", file=sys.stderr)
        print(result(api, hosted, number))
