"""The steps that make a live competition match its folder, in an order that is safe to cut off.

Making a plan changes nothing on the server, and raises if the deployment is refused.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, starmap
from pathlib import Path

from politicit.bundling.leaks import LeakSearch
from politicit.config.phases import Release
from politicit.data.tracks import Track
from politicit.deployment import private_labels, releases
from politicit.deployment.by_hand import require_scored_columns, to_do_by_hand
from politicit.deployment.creation import Create
from politicit.deployment.files import REFERENCE, AttachFiles, Uploads
from politicit.deployment.holdings import SYNTHETIC, ids_digest, read_holdings
from politicit.deployment.leaderboard import GiveLines, WriteScores, check_leaderboard
from politicit.deployment.publishing import CheckVisitors, Publish, check_visitors, is_public
from politicit.deployment.queue import CancelStuckRuns, RerunCode
from politicit.deployment.ranking import new_ranking, published_ranking, record_ranking
from politicit.deployment.record import RECORD
from politicit.deployment.results_page import published_title, results_page, results_title
from politicit.deployment.samples import TrySamples
from politicit.deployment.settings import PageSetting, PhaseSetting, page_settings, plain_settings
from politicit.deployment.site import Site
from politicit.deployment.step import Edit, Step
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import EVALUATION, PRACTICE
from politicit.wording import printable

UNKNOWN_DATA = (
    f"Neither the server nor {RECORD} tells which data the competition holds, so no file and no "
    "page is changed. To vouch for a data folder, give --data, --release and --overwrite together."
)


@dataclass(frozen=True)
class Options:
    """What the command line asks for. Whatever is None stays as it is."""

    data_named: bool = False
    release: Release | None = None
    ranking: Path | None = None
    public: bool = False
    overwrite: bool = False


class Plan:
    """One competition's steps, of which each knows whether it is needed."""

    def __init__(self, site: Site, track: Track, options: Options, search: LeakSearch) -> None:
        self._site, self._options, self._data = site, options, track.data
        self.competition = track.competition
        self.notes: list[str] = []
        if site.exists:
            require_scored_columns(site.hosted, self.competition.task)
        self._target = self._choose_target(track, search)
        self._official, notes = (
            new_ranking(site, track, options.ranking)
            if options.ranking
            else published_ranking(site, track)
        )
        self.notes += notes
        self._attachments = list(self._attach_files())
        self.steps = [*self._competition_steps(), *self._closing_steps()]
        if site.exists:
            self.notes += releases.date_warnings(site)
            for step in self.steps:
                step.adopt()
            self.notes += filter(None, (step.warning() for step in self._attachments))
            lifted = private_labels.lifted_limits(site, self.competition, options.overwrite)
            self.notes += [warning for _, warning in lifted]
        self._require_allowed()

    @property
    def compares_everything(self) -> bool:
        """Whether the files and the pages are part of it."""
        return self._target is not None

    def lines(self) -> list[str]:
        """A line for each step that is needed; none if the server already matches."""
        return list(filter(None, (step.description() for step in self.steps)))

    def edits(self) -> list[Edit]:
        return [edit for step in self.steps for edit in step.edits()]

    def by_hand(self) -> list[str]:
        site, target = self._site, self._target
        return list(to_do_by_hand(site, target)) if site.exists and target else []

    def going_out(self) -> list[Release]:
        """The releases that it would newly give to a phase."""
        if not self._site.exists:
            return [self._target.release] if self._target else []
        return [step.wanted.release for step in self._attachments if step.releases_more()]

    def saved_runs(self) -> set[int]:
        """The submissions that the organizer has: those that were fetched, or ranked."""
        return {*self._site.record.fetched, *(self._official.senders if self._official else ())}

    def carry_out(self) -> Iterator[str]:
        """Make the steps, with a line as each ends."""
        site = self._site
        site.changed()
        self._require_allowed()  # The question may have stood for hours.
        for step in self.steps:
            description = step.description()
            if description:
                news = step.make()
                site.changed()
                site.save()
                yield f"Done: {description}"
                yield from news
        self._record_the_end()
        deadline = releases.last_deadline(site, self.competition)
        if self._official and deadline:
            yield from check_leaderboard(site, self._official, deadline)
        state = "public" if is_public(site) else "private until `deploy --public`"
        yield f"{site.page} is at the release {read_holdings(site).release}, and {state}."

    def _choose_target(self, track: Track, search: LeakSearch) -> Target | None:
        """What the server should hold. None if its files must be left as they are."""
        options, holdings, data = self._options, read_holdings(self._site), self._data
        source = printable(str(self.competition.data))
        vouched = options.overwrite and options.data_named and options.release is not None
        if not (holdings.is_known or vouched):
            if options.release is not None and options.release > holdings.release:
                raise PoliticitError(f"--release {options.release} is refused. {UNKNOWN_DATA}")
            self.notes.append(UNKNOWN_DATA)
            return None
        releases.require_fitting(data, source, holdings)
        reached = holdings.release_of(data) if holdings.is_known else holdings.release
        if not holdings.is_known and options.release is not None and options.release < reached:
            raise PoliticitError(
                f"The server is at the release `{reached}`, and a release never goes back. If this "
                f"is the data that is out, give --release {reached}."
            )
        releases.require_not_undone(self.competition, reached)
        release = max(reached, options.release or reached)
        if options.release is not None and options.release < reached:
            self.notes.append(f"The release `{reached}` is out, and a release never goes back.")
        releases.require_due(self.competition, release, f"--release {release}")
        self.notes += private_labels.require_not_out(self._site, track, release)
        if options.overwrite and options.release is release:
            self._site.record.private_gold = False
        else:
            private_labels.require_still_private(self._site, self.competition, release)
        target = Target.built(track, release, search)
        if data.synthetic:
            source += ", which is synthetic"
        self.notes += [*target.notes, f"The data folder is {source}. Name another with --data."]
        return target

    def _attach_files(self) -> Iterator[AttachFiles]:
        uploads, options = Uploads(self._site), self._options
        if self._target is None:
            return
        for index in range(3):
            yield AttachFiles(
                uploads,
                self._target,
                index,
                overwrite=options.overwrite,
                data_named=options.data_named,
            )

    def _competition_steps(self) -> list[Step]:
        """From the first upload to the last release."""
        site, target, options = self._site, self._target, self._options
        settings = list(plain_settings(site, self.competition, options.overwrite))
        publish: list[Step] = [Publish(site)] if options.public else []
        if target is None:
            return [*settings, *publish]
        reached = read_holdings(site).release_of(self._data)
        pages = page_settings(site, target, reached, options.overwrite)
        start: list[Step] = [Create(site, target, [*settings, *pages]), *settings]
        files, samples = self._attachments, TrySamples(site, target)
        if self.competition.practice.private_labels:
            # If its gold went out first, a run that was cut off would not know the release.
            files = [*files[EVALUATION:], files[PRACTICE]]
        going_up = self._secret_gold_going_up()
        if self._ever_holds_secret_gold(target.release) and is_public(site):
            self.notes += check_visitors(site, before_gold=bool(going_up))
        elif self._ever_holds_secret_gold(target.release) and options.public:
            publish.append(CheckVisitors(site, before_gold=bool(going_up)))
        if is_public(site) or not going_up:
            return [*start, *files, *pages, samples, *publish]

        # Secret gold goes up only once a public competition has shown that it is safe there.
        if not options.public:
            raise PoliticitError(
                f"{self.competition.phases[going_up[0]].name} needs its secret gold, and only a "
                "public competition shows whether this server keeps that from visitors. "
                "Add --public."
            )
        if self.competition.practice.private_labels:
            return [*start, *pages, *publish, *files, samples]
        safe, guarded = files[: going_up[0]], files[going_up[0] :]
        return [*start, *safe, *pages, samples, *publish, *guarded]

    def _ever_holds_secret_gold(self, reached: Release) -> bool:
        timeline, phases = self.competition.timeline, self.competition.phases
        coming = [release for release in Release if release >= reached]
        return any(starmap(timeline.holds_secret_gold, product(phases, coming)))

    def _secret_gold_going_up(self) -> list[int]:
        """The phases whose scorers would be given gold that participants do not have."""
        going_up = []
        for index, step in enumerate(self._attachments):
            assert self._target
            phase, release = self.competition.phases[index], self._target.release
            is_secret = self.competition.timeline.holds_secret_gold(phase, release)
            if is_secret and REFERENCE in step.slots():
                going_up.append(index)
        return going_up

    def _closing_steps(self) -> list[Step]:
        """Once Evaluation has closed: its stuck runs, and its official results."""
        site, official = self._site, self._official
        deadline = releases.last_deadline(site, self.competition) if site.exists else None
        if deadline is None or not releases.has_closed(site, self.competition):
            return []
        steps: list[Step] = [CancelStuckRuns(site, deadline)]
        if official is None:
            # Once the results are out, a rerun would only take its account's line.
            reruns = [] if published_title(site) else [RerunCode(site, self.competition, deadline)]
            return [*steps, *reruns]
        pages = self._target.manifest["pages"] if self._target else ()
        title = results_title(site, [page["title"] for page in pages])
        page = results_page(official, self.competition.task)
        return [
            *steps,
            GiveLines(site, official, deadline),
            WriteScores(site, official, deadline),
            PageSetting(site, title, page, self._options.overwrite),
        ]

    def _require_allowed(self) -> None:
        """The checks of what would newly go out, against the server as it is now."""
        site, competition = self._site, self.competition
        if not site.exists:
            return
        lifted = dict(private_labels.lifted_limits(site, competition, self._options.overwrite))
        for index in self._secret_gold_going_up():
            if index in lifted:
                raise PoliticitError(f"Nothing was changed. {lifted[index]}")
            if self._attachments[index].keeps_other_programs():
                raise PoliticitError(
                    f"{competition.phases[index].name} has a program that was put there on the "
                    "site, and it may run submitted code beside the secret gold. Add --overwrite."
                )
        going_out = self.going_out()
        if Release.TEST in going_out and self._start_was_edited():
            releases.require_begun(site, competition)
        if self._official and self._options.ranking:
            releases.require_due(competition, Release.LABELS, "--ranking")
            releases.require_ranked(site, competition, self._official)
        if Release.LABELS in going_out:
            deadline = releases.require_closed(site, competition, "--release labels")
            releases.require_fetched(site, deadline, self.saved_runs())
            if any(isinstance(step, RerunCode) and step.unrun() for step in self.steps):
                raise PoliticitError(
                    "--release labels is refused while code that came on time has not run. Deploy "
                    "once without it, which reruns that code, and fetch again."
                )

    def _start_was_edited(self) -> bool:
        start, overwrite = self.competition.evaluation.start, self._options.overwrite
        setting = PhaseSetting(self._site, self.competition, EVALUATION, "start", start, overwrite)
        setting.adopt()
        return bool(setting.edits())

    def _record_the_end(self) -> None:
        record, hosted, target = self._site.record, self._site.hosted, self._target
        attached = {key for index in range(3) for key in hosted.files(index).values()}
        record.files = {key: digest for key, digest in record.files.items() if key in attached}
        if target:
            origin = SYNTHETIC if target.data.synthetic else ""
            record.release, record.test_ids = str(target.release), origin + ids_digest(target.data)
            record.logo = target.logo
            record.private_gold |= self.competition.gold_stays_private
        if self._options.ranking:
            record_ranking(self._site, self._options.ranking)
        record.attaching = []
        self._site.save()
