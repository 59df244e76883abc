"""Answering requests to join a competition, in each of its tracks."""

from collections.abc import Iterator, Sequence

from politicit.config.tracks import in_track, of_track
from politicit.deployment.site import Site
from politicit.errors import PoliticitError, Problem
from politicit.platforms.codabench.connection import AGAIN, ServerError
from politicit.platforms.codabench.hosted import Json
from politicit.wording import did_you_mean, listing, quote

People = dict[str, Json]
"""Those who have asked to join, by their accounts."""


def answer_requests(sites: Sequence[Site], accounts: Sequence[str], status: str) -> Iterator[str]:
    """Approve or deny these accounts wherever they have asked, or else all who wait."""
    people = {site: _people(site) for site in sites}
    everyone = {name for asked in people.values() for name in asked}
    problems = []
    for name in accounts:
        if name not in everyone:
            fix = f"{did_you_mean(name, everyone)}`politicit status` lists who waits."
            problems.append(Problem(f"{quote(name)} has not asked to join.", fix))
        elif status != "approved" and any(name in site.hosted.organizers for site in sites):
            problems.append(Problem(f"{quote(name)} is an organizer.", "Leave that account out."))
    if problems:
        raise PoliticitError("Nothing was changed", problems)
    for site, asked in people.items():
        names = [name for name in dict.fromkeys(accounts) if name in asked]
        if not accounts:
            names = [name for name, person in asked.items() if person["status"] == "pending"]
        with in_track(site.track):
            for line in _answer(site, {name: asked[name] for name in names}, status):
                yield of_track(site.track, line)
        if not (accounts or names):
            yield of_track(site.track, "Nobody waits for approval.")


def _people(site: Site) -> People:
    return {person["username"]: person for person in site.api.participants(site.hosted.id)}


def _answer(site: Site, people: People, status: str) -> Iterator[str]:
    for name, person in people.items():
        if person["status"] == status:
            yield f"{name} was {status} already."
        else:
            site.api.answer_request(site.hosted.id, person["id"], status)
            yield f"{name} is {status}."
    now = _people(site)
    unchanged = [name for name in people if now.get(name, {}).get("status") != status]
    if unchanged:
        raise ServerError(f"The server has not {status} {listing(unchanged)}. {AGAIN}")
