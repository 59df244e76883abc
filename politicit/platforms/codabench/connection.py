"""Talking to one Codabench server: where the token may go, what is retried, and what went wrong."""

import io
import ipaddress
import json
import math
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.cookiejar import DefaultCookiePolicy
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from politicit.archives import MAX_BYTES
from politicit.config.reader import TOKEN_VARIABLE
from politicit.errors import PoliticitError
from politicit.version import VERSION
from politicit.wording import printable

TIMEOUT = (10, 120)  # Seconds to connect, and between bytes.
PAUSES = (0.5, 1, 2, 4)  # Seconds before each further try.
MOST_REDIRECTS = 5
AT_ONCE = 16  # Requests, where many are independent.
LONGEST_THROTTLE = 3600  # Seconds that one request waits in all, if the server says to.
AGAIN = "Run the command again: it goes on where it stopped."

Result = TypeVar("Result")


class ServerError(PoliticitError):
    """The server refused, failed or could not be reached. Without an answer, `status` is 0."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def may_pass(self) -> bool:
        """Whether the failure may be a passing one, so that another try is worth it."""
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
    """Refuse an address without HTTPS, unless it is the loopback address."""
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
    """Requests to one server and to its storage.

    The token goes to this server's own paths only: never to storage, nor after a redirect.
    """

    def __init__(
        self, url: str, token: str = "", say: Callable[[str], object] = lambda news: None
    ) -> None:
        """`say` is told of long waits."""
        self.url, self.say = server_address(url), say
        if not re.fullmatch(r"[!-~]*", token):
            raise PoliticitError(f"{TOKEN_VARIABLE} is not a token. Set it to the token alone.")
        self._token = token
        self._session = requests.Session()
        self._session.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._session.headers["User-Agent"] = f"politicit/{VERSION}"
        for scheme in "http://", "https://":
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=4 * AT_ONCE))

    def get(self, path: str) -> Any:
        return _retried(lambda: self.send("GET", path), PAUSES)

    def get_all(self, path: str, key: str = "results") -> list[Any]:
        """A list, whether the server gives it whole or in pages. A page has it under `key`."""
        found: list[Any] = []
        asked, paths = {path}, [path]
        while paths:
            if len(paths) == 1:
                pages = [self.get(paths[0])]
            else:
                with ThreadPoolExecutor(AT_ONCE) as pool:
                    pages = list(pool.map(self.get, paths))
            if isinstance(pages[0], list):
                return pages[0]
            for page in pages:
                found += page[key]
            paths = [later for later in _pages_after(path, pages[-1], key) if later not in asked]
            asked.update(paths)
        return found

    def is_given(self, path: str) -> bool:
        """Whether the server would hand over one of its files. The file is not downloaded."""

        def attempt() -> bool:
            with self._request("GET", self.url + path, "a download", self._token) as answer:
                if answer.is_redirect:
                    return "/accounts/login" not in answer.headers["Location"]
                if answer.status_code >= 300 and answer.status_code not in (401, 403, 404):
                    self._content(answer, "a download")  # It raises the fitting error.
                return answer.status_code < 300

        return _retried(attempt, PAUSES)

    def send(self, method: str, path: str, body: object = None) -> Any:
        """One call to the API, with no second try."""
        what = f"{method} /api{path.partition('?')[0]}"
        with self._request(method, f"{self.url}/api{path}", what, self._token, body) as answer:
            content = self._content(answer, what)
        try:
            return json.loads(content) if content else None
        except ValueError:
            fix = "Check that the address is a Codabench server's."
            raise ServerError(f"{self.url} did not answer {what} in JSON. {fix}") from None

    def download(self, url: str) -> bytes:
        """A file in storage, by its signed address."""

        def attempt() -> bytes:
            address = urljoin(self.url, url)
            for _ in range(MOST_REDIRECTS):
                with self._request("GET", address, "a download", "") as answer:
                    if not answer.is_redirect:
                        return self._content(answer, "a download")
                    address = urljoin(address, answer.headers["Location"])
            raise ServerError(f"{self.url} redirects a download in circles. {AGAIN}", 310)

        return _retried(attempt, PAUSES)

    def upload(self, signed_url: str, data: bytes) -> None:
        """Put a file into storage. Doing so twice does no harm."""

        def attempt() -> None:
            with self._request("PUT", signed_url, "an upload", "", file=data) as answer:
                self._content(answer, "an upload")

        _retried(attempt, PAUSES)

    def _request(
        self,
        method: str,
        url: str,
        what: str,
        token: str,
        body: object = None,
        file: bytes | None = None,
    ) -> requests.Response:
        """The answer, once the server no longer says to wait."""
        _require_safe(url)

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if token:
                request.headers["Authorization"] = f"Token {token}"
            return request

        waited = 0.0
        while True:
            options: dict[str, Any] = {"json": body, "timeout": TIMEOUT}
            if file is not None:
                # Bytes would all have to be sent within the time for connecting. A stream gets
                # that time for each block.
                options = {"data": io.BytesIO(file), "timeout": TIMEOUT[1]}
                options["headers"] = {"Content-Type": "application/zip"}
            try:  # `auth` also keeps ~/.netrc out of it.
                answer = self._session.request(
                    method, url, auth=sign, allow_redirects=False, stream=True, **options
                )
            except requests.RequestException as error:
                raise _unreachable(url, what, error) from None
            pause = _told_to_wait(answer, method)
            if not pause:
                return answer
            answer.close()
            waited += pause
            if waited > LONGEST_THROTTLE:
                raise PoliticitError(
                    f"{self.url} limits its requests, and asks to wait {math.ceil(pause / 60):,} "
                    f"more minutes. {AGAIN}"
                )
            if pause > 5:
                self.say(f"The server asks to wait {pause:.0f} seconds.")
            time.sleep(pause)

    def _content(self, answer: requests.Response, what: str) -> bytes:
        """An answer's body. Raises ServerError if the answer is not a success."""
        content = bytearray()
        try:
            for chunk in answer.iter_content(1 << 20):
                content += chunk
                if len(content) > MAX_BYTES:
                    raise ServerError(f"The answer to {what} is over {MAX_BYTES >> 30} GiB.", 413)
        except requests.RequestException as error:
            raise _unreachable(answer.url, what, error) from None
        status = answer.status_code
        if status < 300:
            return bytes(content)
        said = ""
        if "json" in answer.headers.get("Content-Type", ""):
            said = " ".join(content.decode(errors="replace").split())
        if self._token:
            said = said.replace(self._token, "...")
        host = urlsplit(answer.url).netloc
        found = f"{host} answered {what} with {status} {printable(said)}".strip()
        raise ServerError(f"{found}. {_fix_for(status)}", status)


def _fix_for(status: int) -> str:
    """What to do about an answer with this status."""
    if status < 400:
        return "It redirects, and the token does not follow. Give its final address."
    if status in (401, 403):
        return f"Check {TOKEN_VARIABLE}, and that this account may do that."
    if status == 404:
        return "Check the address and the id, and that this account may see it."
    if ServerError("", status).may_pass:
        return AGAIN
    return "Correct that, and try again."


def _pages_after(path: str, page: dict[str, Any], key: str) -> list[str]:
    """The next page's path, or all further ones where the first page tells how many there are."""
    # Only the query is taken: behind a proxy, the link may name another host.
    query = dict(parse_qsl(urlsplit(str(page.get("next") or "")).query))
    queries = [query] if query else []
    if query.get("page") == "2" and page[key] and isinstance(page.get("count"), int):
        last = math.ceil(page["count"] / len(page[key]))
        queries += [query | {"page": str(number)} for number in range(3, last + 1)]
    return [f"{path.partition('?')[0]}?{urlencode(query)}" for query in queries]


def _told_to_wait(answer: requests.Response, method: str) -> float:
    """The seconds in Retry-After, where the request has certainly had no effect."""
    header = answer.headers.get("Retry-After")
    without_effect = (429, 503) if method == "GET" else (429,)
    if not header or answer.status_code not in without_effect:
        return 0
    try:
        return max(1, Retry().parse_retry_after(header))
    except InvalidHeader:
        return 0


def write(attempt: Callable[[], Result], happened: Callable[[], Result | None]) -> Result:
    """Make a change on the server, and try again after a passing failure.

    A write whose answer was lost may have taken effect, so `happened` looks before each repeat.
    It gives the result if the change is there, or else None.
    """
    return _retried(attempt, PAUSES[:2], happened)


def _retried(
    attempt: Callable[[], Result],
    pauses: Sequence[float],
    happened: Callable[[], Result | None] = lambda: None,
) -> Result:
    """Call `attempt`, and again after each pause for as long as its failure may pass."""
    for pause in pauses:
        try:
            return attempt()
        except ServerError as error:
            if not error.may_pass:
                raise
        time.sleep(pause)
        result = happened()
        if result is not None:
            return result
    return attempt()


def _unreachable(url: str, what: str, error: Exception) -> ServerError:
    """The error for a request without an answer. The library's would quote a signed address."""
    if isinstance(error, requests.exceptions.SSLError):
        cause = "has a certificate that is not trusted"
    elif isinstance(error, requests.Timeout):
        cause = "took too long"
    else:
        cause = "could not be reached"
    host = printable(urlsplit(url).netloc)
    return ServerError(f"{host} {cause}, for {what}. Check the address and the network. {AGAIN}")
