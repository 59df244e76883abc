"""A deployment of several tracks: a plan for each, and what they must wait for in each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from politicit.bundling.leaks import LeakSearch
from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.config.tracks import in_track, ranking_file
from politicit.data.tracks import read_tracks
from politicit.deployment import releases
from politicit.deployment.holdings import read_holdings
from politicit.deployment.plan import Options, Plan
from politicit.deployment.record import RECORD, read_records, relative_path
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.wording import quote


class Deployment:
    """The plans of the chosen tracks. Making it changes nothing, and raises if any is refused.

    Every track that is on the server is audited with them, whether it was chosen or not.
    """

    def __init__(
        self,
        sites: Mapping[str, Site],
        competitions: Mapping[str, Competition],
        chosen: Sequence[str],
        options: Options,
    ) -> None:
        self._sites = sites
        _require_no_lost_competition(sites, chosen)
        with_data = {}
        for name, competition in competitions.items():
            is_named = options.data_named and name in chosen
            with_data[name] = _with_its_data(sites[name], competition, is_named=is_named)
        needed = [name for name, site in sites.items() if name in chosen or site.exists]
        audited = read_tracks(with_data, needed)
        self._tracks, self.notes = audited.by_name, audited.notes
        search = LeakSearch(self._tracks.values())
        self.plans: dict[str, Plan] = {}
        for name in chosen:
            ranking = options.ranking and ranking_file(options.ranking, name)
            with in_track(name):
                own = replace(options, ranking=ranking)
                self.plans[name] = Plan(sites[name], self._tracks[name], own, search)
        self._require_nothing_out_too_soon()
        for name in chosen:
            self._require_others_closed(name)

    def carry_out(self, name: str) -> Iterator[str]:
        """Make one track's steps, with a line as each ends."""
        for site in self._sites.values():
            site.changed()
        self._require_others_closed(name)  # The question may have stood for hours.
        with in_track(name):
            yield from self.plans[name].carry_out()

    def _require_nothing_out_too_soon(self) -> None:
        """A new track, or a new deadline, may need a release to wait that has gone out."""
        for name, track in self._tracks.items():
            if track.competition.holds and name not in self.plans:
                with in_track(name):
                    reached = read_holdings(self._sites[name]).release_of(track.data)
                    releases.require_not_undone(track.competition, reached)

    def _require_others_closed(self, name: str) -> None:
        """The folder's dates are checked by then. These are the server's, and its queue."""
        going_out = self.plans[name].going_out()
        for hold in self._tracks[name].competition.holds:
            site, competition = self._sites[hold.track], self._tracks[hold.track].competition
            if not (site.exists and any(release >= hold.release for release in going_out)):
                continue
            try:
                with in_track(hold.track):
                    option = f"--release {hold.release} for the track {name}"
                    deadline = releases.require_closed(site, competition, option)
                    if hold.release is Release.LABELS:
                        plan = self.plans.get(hold.track)
                        saved = plan.saved_runs() if plan else site.record.fetched
                        releases.require_fetched(site, deadline, saved)
            except PoliticitError as error:
                error.add_note(f"Track {name}: {hold.reason}")
                raise


def _with_its_data(site: Site, competition: Competition, *, is_named: bool) -> Competition:
    """The folder that --data names holds from then on, whatever the configuration says."""
    if is_named:
        site.record.data = relative_path(competition.data, site.folder)
    if site.record.data:
        return replace(competition, data=site.folder / site.record.data)
    return competition


def _require_no_lost_competition(sites: Mapping[str, Site], chosen: Sequence[str]) -> None:
    """Under a new name, a running competition would be made a second time."""
    new = [name for name in chosen if not sites[name].exists]
    if not new:
        return
    site, numbers = sites[new[0]], {site.record.competition for site in sites.values()}
    for name, record in read_records(site.folder).items():
        if name not in sites and record.competition not in numbers:
            known_as = f"the track {quote(name)}" if name else "this task without tracks"
            option = "--track NAME " if site.track else ""
            raise PoliticitError(
                f"By {RECORD}, competition {record.competition} is {known_as}, which the "
                f"configuration no longer has. To go on with it, deploy once with {option}--url "
                f"{record.url}/competitions/{record.competition}/. To leave it, take it out of "
                f"{RECORD}."
            )
