"""The address of a competition's page."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from politicit.platforms.codabench.connection import server_address

PAGE = "https://HOST/competitions/ID/"


@dataclass(frozen=True)
class Address:
    """A server, and perhaps a competition on it. A private one has a secret key in its query."""

    server: str
    competition: int | None = None
    query: str = ""


def parse_address(url: str) -> Address:
    """From a competition's page, or from the server's address alone."""
    match = re.fullmatch(r"(.+)/competitions/(\d{1,12})/?(?:[?#].*)?", url.strip())
    if not match:
        return Address(server_address(url))
    return Address(server_address(match[1]), int(match[2]), urlsplit(url).query)
