"""Answering requests to join a competition."""

from collections.abc import Iterator, Sequence

from politicit.deployment.site import Site
from politicit.errors import PoliticitError, Problem
from politicit.platforms.codabench.connection import AGAIN, ServerError
from politicit.wording import did_you_mean, listing, quote


def answer_requests(site: Site, accounts: Sequence[str] | None, status: str) -> Iterator[str]:
    """Approve or deny these accounts, or else all who wait. A line for each."""
    api, hosted = site.api, site.hosted
    people = {person["username"]: person for person in api.participants(hosted.id)}
    if accounts is None:
        accounts = [name for name, person in people.items() if person["status"] == "pending"]
    problems = []
    for name in accounts:
        if name not in people:
            fix = f"{did_you_mean(name, people)}`politicit status` lists who waits."
            problems.append(Problem(f"{quote(name)} has not asked to join.", fix))
        elif name in hosted.organizers and status != "approved":
            problems.append(Problem(f"{quote(name)} is an organizer.", "Leave that account out."))
    if problems:
        raise PoliticitError("Nothing was changed", problems)
    for name in dict.fromkeys(accounts):
        if people[name]["status"] == status:
            yield f"{name} was {status} already."
        else:
            api.answer_request(hosted.id, people[name]["id"], status)
            yield f"{name} is {status}."
    now = {person["username"]: person["status"] for person in api.participants(hosted.id)}
    unchanged = [name for name in accounts if now.get(name) != status]
    if unchanged:
        raise ServerError(f"The server has not {status} {listing(unchanged)}. {AGAIN}")
    if not accounts:
        yield "Nobody waits for approval."
