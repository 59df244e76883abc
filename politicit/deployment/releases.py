"""Which release a deployment reaches, and all that must hold before it does."""

from collections.abc import Collection
from datetime import UTC, datetime

from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.data.folder import Data
from politicit.deployment.holdings import Holdings, ids_digest
from politicit.deployment.queue import EvaluationRuns, numbers
from politicit.deployment.record import RECORD
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import FAILED
from politicit.platforms.codabench.hosted import EVALUATION
from politicit.wording import count


def require_fitting(data: Data, source: str, holdings: Holdings) -> None:
    """Refuse data that must not take the place of what the server holds."""
    if data.synthetic and (holdings.has_real_data or not holdings.is_known):
        holds = "holds" if holdings.has_real_data else "may hold"
        raise PoliticitError(
            f"The server {holds} real data, and {source} is synthetic, so nothing was changed. "
            "Name the competition's data folder with --data."
        )
    if holdings.real_test_ids - {ids_digest(data)}:
        raise PoliticitError(
            f"{source} has other test ids than those that participants already have, so nothing "
            "was changed. Go on with the data folder that is out; name it with --data.\n"
            "  To correct labels, edit its evaluation/gold.csv.\n"
            "  To drop items, list their ids in its evaluation/withdrawn.csv.\n"
            f"  If the whole test set was wrong, move {RECORD} away and deploy a new competition."
        )


def require_not_undone(competition: Competition, reached: Release) -> None:
    due = competition.due(reached)
    if datetime.now(UTC) < due:
        raise PoliticitError(
            f"The release `{reached}` has gone out, but by this folder's dates it is not due until "
            f"{competition.when(due)}. Put the dates back. Participants may have its files."
        )


def require_due(competition: Competition, release: Release, option: str) -> None:
    due = competition.due(release)
    if datetime.now(UTC) < due:
        raise PoliticitError(
            f"{option} is refused before {competition.when(due)}. Deploy again then."
        )


def require_begun(site: Site, competition: Competition) -> None:
    """Before the test set goes out, where the start on the site is an edit that stays."""
    start = site.hosted.time(EVALUATION, "start")
    if start and datetime.now(UTC) < start:
        raise PoliticitError(
            f"--release test is refused before {competition.when(start.astimezone(UTC))}, the "
            "start that was set on the site. Deploy again then, or undo that with --overwrite."
        )


def last_deadline(site: Site, competition: Competition) -> datetime | None:
    """The later of the folder's deadline and the site's. None if the site has taken its away."""
    on_site = site.hosted.time(EVALUATION, "end")
    return on_site and max(on_site, competition.deadline)


def has_closed(site: Site, competition: Competition) -> bool:
    """By both deadlines, and by the server's own clock."""
    deadline, phase = last_deadline(site, competition), site.hosted.phases[EVALUATION]
    is_past = deadline is not None and deadline < datetime.now(UTC)
    return is_past and phase.get("status") not in ("Current", "Next")


def require_closed(site: Site, competition: Competition, option: str) -> datetime:
    """The deadline, if Evaluation has closed and every run that may count has ended or is stuck."""
    deadline = last_deadline(site, competition)
    if deadline is None or not has_closed(site, competition):
        end = site.hosted.time(EVALUATION, "end")
        until = f"until {competition.when(end.astimezone(UTC))}" if end else "with no end"
        raise PoliticitError(
            f"{option} is refused: on the server, Evaluation is open {until}. Wait for that, or "
            "move the deadline with a deployment of its own and tell the participants."
        )
    runs = EvaluationRuns(site, deadline)
    if waiting := [run for run in runs.under_way if not runs.is_rerun(run)]:
        raise PoliticitError(
            f"{option} is refused while submissions are queued or running: {numbers(waiting)}. "
            "Wait for them, and fetch again. `deploy` cancels one that has become stuck."
        )
    return deadline


def require_fetched(site: Site, deadline: datetime, saved: Collection[int]) -> None:
    """Before the gold is published, since an owner can still delete a run."""
    if new := [run for run in EvaluationRuns(site, deadline).on_time if run["id"] not in saved]:
        raise PoliticitError(
            "--release labels is refused until the submissions have been fetched: "
            f"{count(len(new), 'submission')} to go ({numbers(new)}). "
            "Run `politicit fetch --out DIR` first."
        )


def require_ranked(site: Site, deadline: datetime, accounts: dict[int, str]) -> None:
    """`accounts` has the sender of each submission that the ranking has seen."""
    runs = EvaluationRuns(site, deadline)
    if strange := [
        run for run in runs.all if accounts.get(run["id"], run["owner"]) != run["owner"]
    ]:
        raise PoliticitError(
            f"The ranking has other senders than this server for {numbers(strange)}, so it is "
            "another competition's. Run `politicit fetch` and `politicit rank` for this one."
        )
    unseen = [run for run in runs.on_time if run["id"] not in accounts and run["status"] != FAILED]
    if unseen:
        raise PoliticitError(
            f"The ranking has not seen the submissions {numbers(unseen)}. Run `politicit fetch` on "
            "the same folder as before, and `politicit rank` again."
        )
