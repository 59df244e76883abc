"""A deployment of several tracks: a plan for each, and what they must wait for in each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from politicit.bundling.leaks import LeakSearch
from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.config.tracks import in_track, of_track, ranking_file
from politicit.data.tracks import read_tracks
from politicit.deployment import releases
from politicit.deployment.holdings import read_holdings
from politicit.deployment.plan import Options, Plan
from politicit.deployment.queue import EvaluationRuns
from politicit.deployment.record import RECORD, read_records, relative_path
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.wording import printable, quote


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
        self._sites, self._competitions = sites, competitions
        if not all(sites[name].exists for name in chosen):
            _require_no_lost_competition(sites)
        with_data = {}
        for name, competition in competitions.items():
            is_named = options.data_named and name in chosen
            with_data[name] = _with_its_data(sites[name], competition, is_named=is_named)
        online = [name for name, site in sites.items() if site.exists]
        audited = read_tracks(with_data, chosen, online)
        self._tracks, self.notes = audited.by_name, audited.notes
        search = LeakSearch(self._tracks.values(), chosen)
        self.plans: dict[str, Plan] = {}
        for name in chosen:
            with in_track(name):
                own = replace(
                    options, ranking=options.ranking and self._ranking(options.ranking, name)
                )
                self.plans[name] = Plan(sites[name], self._tracks[name], own, search)
        self._require_nothing_out_too_soon()
        going_out = {release for plan in self.plans.values() for release in plan.going_out()}
        if going_out & {Release.TEST, Release.LABELS}:
            _require_no_lost_competition(sites)
            self._require_all_known(chosen)
        if Release.LABELS in going_out:
            self.notes += self._without_test_sets()
        for name in chosen:
            self._require_others_closed(name)

    def carry_out(self, name: str) -> Iterator[str]:
        """Make one track's steps, with a line as each ends."""
        for site in self._sites.values():
            site.changed()
        self._require_others_closed(name)  # The question may have stood for hours.
        with in_track(name):
            yield from self.plans[name].carry_out()

    def _ranking(self, named: Path, name: str) -> Path | None:
        """A track that nobody has entered has none."""
        site, file = self._sites[name], ranking_file(named, name)
        if not name or file.is_file():
            return file
        deadline = self._competitions[name].deadline
        if site.exists and file.parent.parent.is_dir() and not EvaluationRuns(site, deadline).all:
            self.notes.append(of_track(name, "It has no run, and so no ranking."))
            return None
        raise PoliticitError(
            f"{printable(str(file))} was not found. Name the folder that `rank` wrote, and with "
            "--track the tracks that it has ranked."
        )

    def _require_all_known(self, chosen: Sequence[str]) -> None:
        """A release cannot wait for a running track that the record does not name."""
        unknown = [
            name for name, site in self._sites.items() if not (site.exists or name in chosen)
        ]
        if not unknown:
            return
        api, known = self._sites[unknown[0]].api, _numbers(self._sites)
        titles = {self._competitions[name].title: name for name in unknown}
        for number, title in api.my_competitions().items():
            if title in titles and number not in known:
                raise PoliticitError(
                    f"Competition {number} seems to be the track {titles[title]}, which {RECORD} "
                    f"does not name. Deploy once with --track {titles[title]} --url "
                    f"{api.url}/competitions/{number}/, or delete it there if it was a trial."
                )

    def _without_test_sets(self) -> Iterator[str]:
        for name in self._competitions:
            if name not in self._tracks or self._tracks[name].data.evaluation is None:
                yield (
                    f"The track {name} has no test set yet. Once this gold is out, it cannot use "
                    "any of these test texts."
                )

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


def _numbers(sites: Mapping[str, Site]) -> set[int | None]:
    return {site.record.competition for site in sites.values()}


def _require_no_lost_competition(sites: Mapping[str, Site]) -> None:
    """Under a new name, a running competition would be made again, and nobody would wait for it."""
    site = next(iter(sites.values()))
    for name, record in read_records(site.folder).items():
        if name not in sites and record.competition and record.competition not in _numbers(sites):
            known_as = f"the track {quote(name)}" if name else "this task without tracks"
            option = "--track NAME " if site.track else ""
            raise PoliticitError(
                f"By {RECORD}, competition {record.competition} is {known_as}, which the "
                f"configuration no longer has. To go on with it, deploy once with {option}--url "
                f"{record.url}/competitions/{record.competition}/. To leave it, take it out of "
                f"{RECORD}."
            )
