"""How a live competition stands. Nothing here changes anything."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime

from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.deployment import releases
from politicit.deployment.holdings import Holdings, read_holdings
from politicit.deployment.plan import Plan
from politicit.deployment.publishing import is_public
from politicit.deployment.queue import stuck_runs
from politicit.deployment.results_page import published_title
from politicit.deployment.samples import is_sample
from politicit.deployment.settings import plain_settings
from politicit.deployment.site import Site
from politicit.deployment.step import Edit
from politicit.deployment.submit import reason
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import FAILED, FINISHED, Api
from politicit.platforms.codabench.connection import AT_ONCE, ServerError
from politicit.platforms.codabench.hosted import EVALUATION, POST_EVALUATION, PRACTICE, Json


@dataclass
class Account:
    """One account's runs in a phase."""

    valid: int = 0
    failed: int = 0
    other: int = 0
    """Queued, running, stuck or cancelled."""
    cause: str = ""
    """Of its latest failure."""


@dataclass(frozen=True)
class Status:
    """The answers to an organizer's questions. Its fields are the keys of `status --json`."""

    url: str
    public: bool
    release: str
    open_phases: list[str]
    phase: str
    """The phase whose runs `accounts` counts."""
    pending: list[str]
    accounts: dict[str, Account]
    stuck: list[int]
    edited: list[Edit]
    steps: list[str]
    """What `deploy` would do now."""
    next: str
    notes: list[str]


def read_status(site: Site, competition: Competition, make_plan: Callable[[], Plan]) -> Status:
    """The folder is compared with the site while the server is asked for the rest."""
    hosted, holdings = site.hosted, read_holdings(site)
    shown = _phase_of_interest(site, holdings)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        participants = pool.submit(site.api.participants, hosted.id)
        listings = [pool.submit(site.api.submissions, phase["id"]) for phase in hosted.phases]
        accounts = pool.submit(lambda: _accounts(site, listings[shown].result()))
        try:
            plan = make_plan()
            competition = plan.competition
            steps, edited, notes = plan.lines(), plan.edits(), plan.notes
        except ServerError:
            raise
        except PoliticitError as error:
            steps, edited, notes = _without_a_plan(site, competition, error)
        stuck = [
            run["id"]
            for phase, listing in zip(hosted.phases, listings, strict=True)
            for run in stuck_runs(listing.result(), phase)
        ]
        return Status(
            url=site.page,
            public=is_public(site),
            release=str(holdings.release),
            open_phases=[phase["name"] for phase in hosted.phases if phase["status"] == "Current"],
            phase=hosted.phases[shown]["name"],
            pending=[p["username"] for p in participants.result() if p["status"] == "pending"],
            accounts=accounts.result(),
            stuck=stuck,
            edited=edited,
            steps=steps,
            next=_next_step(site, competition, holdings.release),
            notes=notes,
        )


def _phase_of_interest(site: Site, holdings: Holdings) -> int:
    """The last phase that has begun. Post-evaluation takes over only once it has its files."""
    has_begun = [phase["status"] != "Next" for phase in site.hosted.phases]
    evaluation_is_open = site.hosted.phases[EVALUATION]["status"] == "Current"
    if has_begun[POST_EVALUATION] and holdings.release is Release.LABELS and not evaluation_is_open:
        return POST_EVALUATION
    return EVALUATION if has_begun[EVALUATION] else PRACTICE


def _without_a_plan(
    site: Site, competition: Competition, error: PoliticitError
) -> tuple[list[str], list[Edit], list[str]]:
    """The lines, the edits and notes for the settings alone. A co-organizer may lack the data."""
    settings = list(plain_settings(site, competition, overwrite=False))
    lines = list(filter(None, (setting.description() for setting in settings)))
    edits = [edit for setting in settings for edit in setting.edits()]
    cause = " ".join(str(error).split())
    return lines, edits, [f"Pages and files were not compared, as `deploy` would stop: {cause}"]


def _accounts(site: Site, submissions: list[Json]) -> dict[str, Account]:
    """By name, those without a valid run first."""
    accounts: dict[str, Account] = {}
    latest_failures = {}
    for run in submissions:
        if is_sample(run, site.hosted):
            continue
        account = accounts.setdefault(run["owner"], Account())
        if run["status"] == FINISHED:
            account.valid += 1
        elif run["status"] == FAILED:
            account.failed += 1
            latest_failures[run["owner"]] = run
        else:
            account.other += 1
    with ThreadPoolExecutor(AT_ONCE) as pool:
        causes = pool.map(lambda run: _cause(site.api, run), latest_failures.values())
        for name, cause in zip(latest_failures, causes, strict=True):
            accounts[name].cause = cause
    return dict(sorted(accounts.items(), key=lambda pair: (pair[1].valid > 0, pair[0])))


def _cause(api: Api, failed: Json) -> str:
    """The line of the log that says most: the first problem, or a traceback's end."""
    lines = [line.strip() for line in reason(api, failed, patience=0).splitlines()]
    if len(lines) > 1 and " cannot be scored: " in lines[0]:
        return lines[1]
    return lines[-1] if any(line.startswith("Traceback") for line in lines) else " ".join(lines[:2])


def _next_step(site: Site, competition: Competition, release: Release) -> str:
    now, hosted = datetime.now(UTC), site.hosted
    deploy = f"politicit deploy --track {site.track}" if site.track else "politicit deploy"
    if not is_public(site):
        return f"The competition is private. To open it: `{deploy} --public`."
    warnings = releases.date_warnings(site)
    if warnings:
        return warnings[-1]
    if release < Release.TEST:
        start = max(competition.evaluation.start, hosted.time(EVALUATION, "start") or now)
        when = f"At {competition.when(start.astimezone(UTC))}" if now < start else "Now"
        return f"{when}: `{deploy} --release test`."
    if published_title(site):
        if release is Release.LABELS:
            return "Nothing: the results are out, and Post-evaluation has its labels."
        due = competition.due(Release.LABELS)
        when = f", from {competition.when(due)}" if now < due else ""
        return f"To open Post-evaluation{when}: `{deploy} --release labels`."
    commands = f"`politicit fetch`, `politicit rank`, then `{deploy} --ranking FILE`."
    deadline = releases.last_deadline(site, competition)
    if deadline is None:
        return f"Evaluation has no end on the site. Once it has closed: {commands}"
    when = f"After {competition.when(deadline.astimezone(UTC))}" if now <= deadline else "Now"
    return f"{when}: {commands}"
