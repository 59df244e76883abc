"""Which release a deployment reaches, and all that must hold before it does."""

from collections.abc import Collection
from datetime import UTC, datetime

from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.folder import Data
from politicit.deployment.holdings import Holdings, ids_digest, read_holdings
from politicit.deployment.official import Official
from politicit.deployment.queue import EvaluationRuns, numbers, sent_at
from politicit.deployment.record import RECORD
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import EVALUATION, POST_EVALUATION
from politicit.wording import count, sentences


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
    if datetime.now(UTC) >= due:
        return
    fix = "Put the dates back."
    if competition.why_due(reached):
        fix = f"{competition.why_due(reached)} Put its dates back, or withdraw those items there."
    raise PoliticitError(
        f"The release `{reached}` has gone out, but by this folder's dates it is not due until "
        f"{competition.when(due)}. {fix} Participants may have its files."
    )


def require_due(competition: Competition, release: Release, option: str) -> None:
    due = competition.due(release)
    if datetime.now(UTC) < due:
        others = (
            ", and name any track that is due sooner with --track" if competition.tracks else ""
        )
        found = f"{option} is refused before {competition.when(due)}."
        fix = f"Deploy again then{others}."
        raise PoliticitError(sentences(found, competition.why_due(release), fix))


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
    waiting = [run for run in runs.under_way if not runs.is_rerun(run)]
    if waiting:
        raise PoliticitError(
            f"{option} is refused while submissions are queued or running: {numbers(waiting)}. "
            "Wait for them, and fetch again. `deploy` cancels one that has become stuck."
        )
    return deadline


def require_fetched(site: Site, deadline: datetime, saved: Collection[int]) -> None:
    """Before the gold is published, since an owner can still delete a run."""
    new = [run for run in EvaluationRuns(site, deadline).on_time if run["id"] not in saved]
    if new:
        raise PoliticitError(
            "--release labels is refused until the submissions have been fetched: "
            f"{count(len(new), 'submission')} to go ({numbers(new)}). "
            "Run `politicit fetch --out DIR` first."
        )


def require_ranked(site: Site, competition: Competition, official: Official) -> None:
    """Refuse a ranking that does not account for this competition's runs as they now stand."""
    deadline = require_closed(site, competition, "--ranking")
    runs, senders = EvaluationRuns(site, deadline), official.senders
    strange = [run for run in runs.all if senders.get(run["id"], run["owner"]) != run["owner"]]
    if strange:
        raise PoliticitError(
            f"The ranking has other senders than this server for {numbers(strange)}, so it is "
            "another competition's. Run `politicit fetch` and `politicit rank` for this one."
        )
    again = "Run `politicit fetch` on the same folder as before, and `politicit rank` again."
    unseen = [run for run in runs.on_time if run["id"] not in senders]
    if unseen:
        raise PoliticitError(f"The ranking has not seen the submissions {numbers(unseen)}. {again}")
    ranked_until = official.deadline or competition.deadline
    late = [run for run in runs.on_time if run["id"] in official.late]
    extended = [run for run in late if sent_at(run) > ranked_until]
    if extended:
        raise PoliticitError(
            f"The ranking takes {numbers(extended)} for late, but the deadline has since been "
            f"moved to {competition.when(deadline.astimezone(UTC))}. {again}"
        )


def date_warnings(site: Site) -> list[str]:
    """What the dates on the site lead to that nobody can have meant."""
    _, evaluation, post = site.hosted.phases
    end, start = site.hosted.time(EVALUATION, "end"), site.hosted.time(POST_EVALUATION, "start")
    warnings = []
    if start and (end is None or start < end):
        warnings.append(
            f"On the site, {post['name']} starts before {evaluation['name']} ends, so both will be "
            "open at once. Move that start too."
        )
    labels_are_out = Mode.OPEN in (held.mode for held in read_holdings(site).phases[EVALUATION:])
    if evaluation["status"] == "Current" and labels_are_out:
        warnings.append(
            f"On the site, {evaluation['name']} is open although its labels are out. Put its end "
            "back, and rank no run that came since."
        )
    return warnings
