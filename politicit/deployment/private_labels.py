"""What must hold on the server for a phase with `private_labels`."""

from collections.abc import Iterator

from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release, Role
from politicit.deployment.holdings import Holdings
from politicit.deployment.record import RECORD
from politicit.deployment.settings import PhaseSetting
from politicit.deployment.site import Site
from politicit.errors import PoliticitError


def require_not_out(holdings: Holdings, competition: Competition, release: Release) -> None:
    for phase, held in zip(competition.phases, holdings.phases, strict=True):
        is_out = held.mode is Mode.OPEN and not held.synthetic
        if is_out and not competition.timeline.gold_is_public(phase, release):
            raise PoliticitError(
                f"The labels of {phase.name} are out already, and cannot be made private: "
                "participants may have them. Remove `private_labels`. For new data, move "
                f"{RECORD} away and deploy a new competition."
            )


def require_still_private(holdings: Holdings, competition: Competition, release: Release) -> None:
    """A key that was lost from the configuration must not publish the gold."""
    for phase, held in zip(competition.phases, holdings.phases, strict=True):
        is_private = held.mode is Mode.LIVE and phase.role is not Role.EVALUATION
        is_due = phase.role is Role.PRACTICE and release >= Release.TEST
        if is_private and not (held.synthetic or phase.private_labels or is_due):
            raise PoliticitError(
                f"On the server, the labels of {phase.name} are private, and this would publish "
                f"them. Put `private_labels: true` back, or give --release {release} --overwrite."
            )


def lifted_limits(
    site: Site, competition: Competition, overwrite: bool
) -> Iterator[tuple[int, str]]:
    """Each phase with private labels whose daily limit was taken away on the site, in words too."""
    for index, phase in enumerate(competition.phases):
        if not phase.private_labels:
            continue
        wanted = phase.max_submissions_per_day
        limit = PhaseSetting(site, competition, index, "max_submissions_per_day", wanted, overwrite)
        is_switched_off = not site.hosted.phases[index].get("has_max_submissions", True)
        if is_switched_off or (limit.edits() and not limit.stored()):
            found = f"On the site, {phase.name} has no daily limit, so its gold could be guessed."
            yield index, f"{found} Set one under Edit, Phases."
