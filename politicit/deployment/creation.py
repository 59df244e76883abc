"""The first upload. Each upload makes a new competition, so a cut-off one must be found again."""

import time
from collections.abc import Callable

from politicit.deployment.record import Record
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api, wait_for
from politicit.platforms.codabench.connection import AGAIN, ServerError
from politicit.wording import listing, printable

LONGEST_UNPACKING = 900  # Seconds.
UNANSWERED_WAIT = 30  # Seconds for a competition to appear, after a request that got no answer.


def create(api: Api, target: Target, record: Record, save: Callable[[], None]) -> int:
    """The competition's id. `record.creating` is saved at each step."""
    if number := unfinished(api, record):
        return number
    key = api.upload("competition_bundle", "codabench.zip", target.bundle)
    title, before = target.manifest["title"], list(api.my_competitions())
    record.creating = {"title": title, "before": before, "asked_at": time.time()}
    save()
    try:
        record.creating["status_id"] = api.complete(key)["status_id"]
    except ServerError as error:
        if not error.may_pass:
            record.creating = {}
        elif number := unfinished(api, record):
            return number
        raise
    finally:
        save()
    if number := unfinished(api, record):
        return number
    raise PoliticitError(record.creating["failure"])


def unfinished(api: Api, record: Record) -> int | None:
    """The competition that an earlier upload made, if it made one."""
    asked = record.creating
    if status_id := asked.get("status_id"):

        def ended() -> dict[str, object] | None:
            status = api.creation(status_id)
            return status if status["status"] in ("Finished", "Failed") else None

        if not (status := wait_for(ended, LONGEST_UNPACKING)):
            raise ServerError(f"The server is still unpacking the bundle. {AGAIN}")
        if number := status["resulting_competition"]:
            return int(str(number))
        cause = printable(" ".join(str(status["details"]).split()), 400)
        record.creating = {
            "failure": f"The server refused the bundle: {cause}. Mend that, and deploy again."
        }
    elif "before" in asked:

        def new() -> list[int] | None:
            mine = api.my_competitions().items()
            return [
                n for n, title in mine if title == asked["title"] and n not in asked["before"]
            ] or None

        found = wait_for(new, asked["asked_at"] + UNANSWERED_WAIT - time.time()) or []
        if len(found) > 1:
            raise PoliticitError(
                f"Several new competitions have this title: {listing(list(map(str, found)))}. "
                'Put the right id into codabench.json as "competition", and deploy again.'
            )
        if found:  # The server lists a competition before it has unpacked its phases.
            wait_for(lambda: len(api.competition(found[0]).phases) == 3 or None, LONGEST_UNPACKING)
            return found[0]
    return None
