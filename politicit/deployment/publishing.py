"""Making the competition public, and what the server then shows to visitors."""

from politicit.deployment.site import Site
from politicit.deployment.step import Step
from politicit.errors import PoliticitError
from politicit.platforms.codabench.connection import Connection, ServerError
from politicit.platforms.codabench.hosted import PRACTICE

WAY_OUT = "Use a server of April 2026 or later, or else `blind: true` and no `private_labels`."


class Publish(Step):
    """Lets anyone see the competition."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def description(self) -> str:
        return "" if is_public(self._site) else "Make the competition public"

    def make(self) -> list[str]:
        if not self._site.api.change_competition(self._site.hosted.id, "published", True):
            raise PoliticitError("The server did not publish the competition. Do so on the site.")
        return []


class CheckVisitors(Step):
    """Finds out whether secret gold is safe here, as soon as that can be told."""

    def __init__(self, site: Site, *, before_gold: bool) -> None:
        self._site, self._before_gold = site, before_gold

    def description(self) -> str:
        return "Check that visitors cannot download reference data"

    def make(self) -> list[str]:
        return check_visitors(self._site, before_gold=self._before_gold)


def is_public(site: Site) -> bool:
    return site.exists and bool(site.hosted.data["published"])


def check_visitors(site: Site, *, before_gold: bool) -> list[str]:
    """Ask for Practice's reference data as a visitor. A private competition would prove nothing.

    If the server gives it, this raises `before_gold`, and otherwise returns a warning.
    """
    visitor, key = Connection(site.api.url), site.hosted.files(PRACTICE)["reference_data"]
    try:
        if not visitor.is_given(f"/datasets/download/{key}/"):
            return []
        found = "This server gives reference data to logged-out visitors"
    except ServerError:
        found = "This server gave no clear answer on whether visitors get reference data"
    if before_gold:
        raise PoliticitError(f"{found}, so no gold was attached. {WAY_OUT}")
    return [f"{found}, so `deploy` opens no phase whose gold must stay secret. {WAY_OUT}"]
