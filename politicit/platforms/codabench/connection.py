"""Talking to one Codabench server: where the token may go, what is retried, and what went wrong."""

import ipaddress
import json
import re
import time
from collections.abc import Callable, Sequence
from http.cookiejar import DefaultCookiePolicy
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import requests

from politicit.archives import MAX_BYTES
from politicit.config.reader import TOKEN_VARIABLE
from politicit.errors import PoliticitError
from politicit.version import VERSION
from politicit.wording import printable

TIMEOUT = (10, 120)  # Seconds to connect, and between bytes.
PAUSES = (0.5, 1, 2, 4)  # Seconds before each further try.
MOST_REDIRECTS = 5
AGAIN = "Run the command again: it goes on where it stopped."

Result = TypeVar("Result")


class ServerError(PoliticitError):
    """The server refused, failed or could not be reached. Without an answer, `status` is 0."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


def server_address(url: str) -> str:
    """The address without a final slash. Raises PoliticitError unless it is safe to sign in to."""
    try:
        parts = urlsplit(url.strip())
        plain = parts.hostname and parts.port != 0 and not (parts.username or parts.password)
    except ValueError:
        plain = False
    if not plain or parts.query or parts.fragment or "/competitions/" in parts.path:
        raise PoliticitError("Give the server's address alone, like https://www.codabench.org.")
    _require_safe(url)
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/api')}"


def _require_safe(url: str) -> None:
    parts = urlsplit(url)
    host = parts.hostname or ""
    try:
        is_loopback = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_loopback = host == "localhost"
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback):
        raise PoliticitError(
            f"{printable(host or url)} would be reached without HTTPS, which is for the loopback "
            "address only. Use an https:// address, for the server and for its storage."
        )


class Connection:
    """The token goes to this server's own paths only: never to storage, nor after a redirect."""

    def __init__(self, url: str, token: str = "") -> None:
        self.url = server_address(url)
        if not re.fullmatch(r"[!-~]*", token):
            raise PoliticitError(f"{TOKEN_VARIABLE} is not a token. Set it to the token alone.")
        self._token = token
        self._session = requests.Session()
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._session.headers["User-Agent"] = f"politicit/{VERSION}"

    def get(self, path: str) -> Any:
        return _retried(lambda: self.send("GET", path), PAUSES)

    def get_all(self, path: str) -> list[Any]:
        """A list, whether the server gives it whole or in pages."""
        found: list[Any] = []
        asked = {""}
        while path not in asked:
            asked.add(path)
            if isinstance(page := self.get(path), list):
                return found + page
            found += page["results"]
            # Only the query is taken: behind a proxy, the link may name another host.
            query = urlsplit(page.get("next") or "").query
            path = f"{path.partition('?')[0]}?{query}" if query else ""
        return found

    def send(self, method: str, path: str, body: object = None) -> Any:
        """One call to the API, with no second try."""
        what = f"{method} /api{path.partition('?')[0]}"
        with self._request(method, f"{self.url}/api{path}", what, self._token, json=body) as answer:
            content = self._content(answer, what)
        try:
            return json.loads(content) if content else None
        except ValueError:
            fix = "Check that the address is a Codabench server's."
            raise ServerError(f"{self.url} did not answer {what} in JSON. {fix}") from None

    def download(self, url: str) -> bytes:
        """A file in storage, by its signed address. A path is one of the server's own."""
        own = url.startswith("/") and not url.startswith("//")

        def attempt() -> bytes:
            address, token = (self.url + url, self._token) if own else (url, "")
            for _ in range(MOST_REDIRECTS):
                with self._request("GET", address, "a download", token) as answer:
                    if not answer.is_redirect:
                        return self._content(answer, "a download")
                    address, token = urljoin(address, answer.headers["Location"]), ""
                if address.startswith(f"{self.url}/accounts/login"):
                    raise ServerError(f"{self.url} wants a login for that download.", 401)
            raise ServerError(f"{self.url} redirects a download in circles. {AGAIN}", 310)

        return _retried(attempt, PAUSES)

    def upload(self, signed_url: str, data: bytes) -> None:
        headers = {"Content-Type": "application/zip"}
        with self._request(
            "PUT", signed_url, "an upload", "", data=data, headers=headers
        ) as answer:
            self._content(answer, "an upload")

    def _request(
        self, method: str, url: str, what: str, token: str, **options: Any
    ) -> requests.Response:
        _require_safe(url)

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers.update({"Authorization": f"Token {token}"} if token else {})
            return request

        try:  # `auth` also keeps ~/.netrc out of it.
            return self._session.request(
                method,
                url,
                auth=sign,
                timeout=TIMEOUT,
                allow_redirects=False,
                stream=True,
                **options,
            )
        except requests.RequestException as error:
            raise _unreachable(url, what, error) from None

    def _content(self, answer: requests.Response, what: str) -> bytes:
        content = bytearray()
        try:
            for chunk in answer.iter_content(1 << 20):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise ServerError(f"The answer to {what} is over {MAX_BYTES >> 30} GiB.", 413)
        except requests.RequestException as error:
            raise _unreachable(answer.url, what, error) from None
        if (status := answer.status_code) < 300:
            return bytes(content)
        is_json = "json" in answer.headers.get("Content-Type", "")
        said = " ".join(content.decode(errors="replace").split()) if is_json else ""
        said = printable(said.replace(self._token, "...") if self._token else said)
        if status < 400:
            fix = "It redirects, and the token does not follow. Give its final address."
        elif status in (401, 403):
            fix = f"Check {TOKEN_VARIABLE}, and that this account may do that."
        elif status == 404:
            fix = "Check the address and the id, and that this account may see it."
        else:
            fix = AGAIN if ServerError("", status).may_pass else "Correct that, and try again."
        host = urlsplit(answer.url).netloc
        raise ServerError(
            f"{host} answered {what} with {status} {said}".strip() + f". {fix}", status
        )


def write(attempt: Callable[[], Result], happened: Callable[[], Result | None]) -> Result:
    """A write whose answer was lost may have taken effect, so look before repeating it."""
    return _retried(attempt, PAUSES[:2], happened)


def _retried(
    attempt: Callable[[], Result],
    pauses: Sequence[float],
    happened: Callable[[], Result | None] = lambda: None,
) -> Result:
    for pause in pauses:
        try:
            return attempt()
        except ServerError as error:
            if not error.may_pass:
                raise
        time.sleep(pause)
        if (result := happened()) is not None:
            return result
    return attempt()


def _unreachable(url: str, what: str, error: Exception) -> ServerError:
    """Without the library's own words, which would quote a signed address."""
    cause = "took too long" if isinstance(error, requests.Timeout) else "could not be reached"
    cause = (
        "has a certificate that is not trusted"
        if isinstance(error, requests.exceptions.SSLError)
        else cause
    )
    host = printable(urlsplit(url).netloc)
    return ServerError(f"{host} {cause}, for {what}. Check the address and the network. {AGAIN}")
