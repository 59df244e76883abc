"""The first upload. Each upload makes a new competition, so a cut-off one must be found again."""

import time
from collections.abc import Sequence

from politicit.deployment.address import PAGE
from politicit.deployment.record import Record
from politicit.deployment.settings import Setting
from politicit.deployment.site import Site
from politicit.deployment.step import Step
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api, wait_for
from politicit.platforms.codabench.connection import AGAIN, ServerError
from politicit.platforms.codabench.hosted import Json
from politicit.wording import listing, printable

LONGEST_UNPACKING = 900  # Seconds.
UNANSWERED_WAIT = 30  # Seconds for a competition to appear, after a request that got no answer.


class Create(Step):
    """Makes a private competition with no data. Its files follow in steps of their own."""

    def __init__(self, site: Site, target: Target, settings: Sequence[Setting]) -> None:
        self._site, self._target, self._settings = site, target, settings

    def description(self) -> str:
        if self._site.exists:
            return ""
        api, title = self._site.api, self._target.manifest["title"]
        line = f"Create the private competition {title} on {api.url}"
        twins = [number for number, other in api.my_competitions().items() if other == title]
        if twins:
            page = f"{api.url}/competitions/{twins[0]}/"
            line += f". Number {twins[0]} has that title too: to keep that one, pass --url {page}"
        return line

    def make(self) -> list[str]:
        site, api, record = self._site, self._site.api, self._site.record
        key = api.upload("competition_bundle", "codabench.zip", self._target.empty_bundle())
        title, before = self._target.manifest["title"], list(api.my_competitions())
        record.creating = {"title": title, "before": before, "asked_at": time.time()}
        site.save()
        try:
            record.creating["status_id"] = api.complete(key)["status_id"]
        except ServerError as error:
            if not error.may_pass:
                record.creating = {}
            take_up_creation(site)
            if not site.exists:
                raise
        finally:
            site.save()
        take_up_creation(site)
        for setting in self._settings:
            setting.ours.append(setting.stored())  # Nobody can have edited it yet.
            setting.adopt()
        return [f"It is competition {site.hosted.id}."]


def take_up_creation(site: Site) -> None:
    """Record the competition that an earlier upload made, if it made one."""
    record = site.record
    if site.exists or not record.creating:
        return
    number = _by_status(site) if "status_id" in record.creating else _by_title(site.api, record)
    if number is None:
        return
    hosted = site.api.competition(number)
    for index in range(len(hosted.phases)):
        record.files |= dict.fromkeys(hosted.files(index).values(), "")
    record.competition, record.creating, record.samples_due = number, {}, True
    site.save()


def _by_status(site: Site) -> int:
    def ended() -> Json | None:
        status = site.api.creation(site.record.creating["status_id"])
        return status if status["status"] in ("Finished", "Failed") else None

    status = wait_for(ended, LONGEST_UNPACKING)
    if status is None:
        raise ServerError(f"The server is still unpacking the bundle. {AGAIN}")
    if status["resulting_competition"]:
        return int(status["resulting_competition"])
    site.record.creating = {}
    site.save()
    cause = printable(" ".join(str(status["details"]).split()), 400)
    raise PoliticitError(f"The server refused the bundle: {cause}. Mend that, and deploy again.")


def _by_title(api: Api, record: Record) -> int | None:
    """The request got no answer, but may have made a competition all the same."""
    asked = record.creating
    if "before" not in asked:
        return None

    def new() -> list[int] | None:
        mine = api.my_competitions()
        twins = [number for number, title in mine.items() if title == asked["title"]]
        return [number for number in twins if number not in asked["before"]] or None

    found = wait_for(new, asked["asked_at"] + UNANSWERED_WAIT - time.time())
    if found is None:
        return None
    if len(found) > 1:
        raise PoliticitError(
            f"Several new competitions have this title: {listing(list(map(str, found)))}. "
            f"Name the right one with --url {PAGE}."
        )
    # The server lists a competition before it has unpacked its phases.
    wait_for(lambda: len(api.competition(found[0]).phases) == 3 or None, LONGEST_UNPACKING)
    return found[0]
