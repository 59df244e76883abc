"""The token for a Codabench server. It is never written anywhere."""

import getpass
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from politicit.cli.printing import print_notes
from politicit.config.reader import TOKEN_VARIABLE
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api, sign_in
from politicit.platforms.codabench.connection import server_address


@contextmanager
def signed_in(url: str) -> Iterator[Api]:
    """The server's API, with the token from the environment or from asking the user."""
    server = server_address(url)
    try:
        token = os.environ.get(TOKEN_VARIABLE, "").strip() or _ask(server)
        api = Api(server, token, lambda news: print_notes([news]))
        _ = api.user  # A wrong token is named before any other step.
        yield api
    except (KeyError, IndexError) as error:
        raise PoliticitError(
            f"The server's answer lacks {error}. It may be of a newer version than this toolkit "
            "knows: upgrade the toolkit, or do this step on the site."
        ) from None


def _ask(server: str) -> str:
    """Ask for a user name and a password, and return the account's token."""
    try:
        print(f"User name on {server}: ", end="", file=sys.stderr, flush=True)
        user = input().strip()
        password = getpass.getpass() if sys.stdin.isatty() else input()
    except EOFError:
        raise PoliticitError(f"\nNobody is there to sign in. Set {TOKEN_VARIABLE}.") from None
    return sign_in(server, user, password)
