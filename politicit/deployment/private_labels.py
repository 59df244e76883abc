"""What must hold on the server for a phase with `private_labels`."""

from collections.abc import Iterator

from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.tracks import Track
from politicit.deployment.holdings import Holding, digest_of_ids, read_holdings
from politicit.deployment.publishing import is_public
from politicit.deployment.record import RECORD
from politicit.deployment.settings import PhaseSetting
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import POST_EVALUATION, PRACTICE


def require_not_out(site: Site, track: Track, release: Release) -> list[str]:
    """Refuse to call labels private that participants may have. Returns notes."""
    competition, holdings, notes = track.competition, read_holdings(site), []
    anew = f"For new data, move {RECORD} away and deploy a new competition."
    for phase, held in zip(competition.phases, holdings.phases, strict=True):
        if held.mode is not Mode.OPEN or competition.timeline.gold_is_public(phase, release):
            continue
        if held.synthetic is None:
            notes.append(
                f"The files of {phase.name} were attached by hand, so they do not tell whether its "
                "labels have been out."
            )
        elif not held.synthetic and _may_have_been_seen(site):
            raise PoliticitError(
                f"The labels of {phase.name} are out already, and cannot be made private: "
                f"participants may have them. Remove `private_labels`. {anew}"
            )
    held = holdings.phases[PRACTICE]
    is_another = held.test_ids not in ("", digest_of_ids(track.data.practice.gold))
    if is_another and not held.synthetic and _may_have_been_seen(site):
        raise PoliticitError(
            "This is another development set than the private one on the server. Its labels may be "
            f"out in the earlier training file. Go on with the data folder that is out. {anew}"
        )
    return notes


def _may_have_been_seen(site: Site) -> bool:
    if is_public(site):
        return True
    joined = {person["username"] for person in site.api.participants(site.hosted.id)}
    return not joined <= set(site.hosted.organizers)


def require_still_private(site: Site, competition: Competition, release: Release) -> None:
    """A key that was lost from the configuration must not publish the gold."""
    practice, _, post_evaluation = read_holdings(site).phases
    was_private = {
        competition.practice: _is_private(practice) and release < Release.TEST,
        competition.phases[POST_EVALUATION]: _is_private(post_evaluation)
        or (site.record.private_gold and release is Release.LABELS),
    }
    for phase, is_promised in was_private.items():
        if is_promised and not phase.private_labels:
            raise PoliticitError(
                f"On the server, the labels of {phase.name} are private, and this would publish "
                f"them. Put `private_labels: true` back, or give --release {release} --overwrite."
            )


def _is_private(held: Holding) -> bool:
    return held.mode is Mode.LIVE and not held.synthetic


def lifted_limits(
    site: Site, competition: Competition, overwrite: bool
) -> Iterator[tuple[int, str]]:
    """Each phase with private labels whose daily limit was taken away on the site, in words too."""
    reached = read_holdings(site).release
    for index, phase in enumerate(competition.phases):
        if not phase.private_labels or competition.timeline.gold_is_public(phase, reached):
            continue
        wanted = phase.max_submissions_per_day
        limit = PhaseSetting(site, competition, index, "max_submissions_per_day", wanted, overwrite)
        is_switched_off = not site.hosted.phases[index].get("has_max_submissions", True)
        if is_switched_off or (limit.edits() and not limit.stored()):
            found = f"On the site, {phase.name} has no daily limit, so its gold could be guessed."
            yield index, f"{found} Set one under Edit, Phases."
