"""The steps that make a live competition match its folder, in an order that is safe to cut off.

Making a plan changes nothing on the server, and raises if the deployment is refused.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.folder import read_data
from politicit.deployment import releases
from politicit.deployment.by_hand import require_scored_columns, to_do_by_hand
from politicit.deployment.creation import Create
from politicit.deployment.files import REFERENCE, AttachFiles, Uploads
from politicit.deployment.holdings import SYNTHETIC, ids_digest, read_holdings
from politicit.deployment.leaderboard import GiveLines, WriteScores, check_leaderboard
from politicit.deployment.official import Official, read_official
from politicit.deployment.publishing import CheckVisitors, Publish, check_visitors, is_public
from politicit.deployment.queue import CancelStuckRuns, RerunCode
from politicit.deployment.record import RECORD
from politicit.deployment.results_page import TITLES, results_page
from politicit.deployment.samples import TrySamples
from politicit.deployment.settings import PageSetting, PhaseSetting, page_settings, plain_settings
from politicit.deployment.site import Site
from politicit.deployment.step import Edit, Step
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import EVALUATION
from politicit.wording import printable

UNKNOWN_DATA = (
    f"Neither the server nor {RECORD} tells which data the competition holds, so no file and no "
    "page is changed. To vouch for a data folder, give --data, --release and --overwrite together."
)


@dataclass(frozen=True)
class Options:
    """What the command line asks for. Whatever is None stays as it is."""

    data: Path | None = None
    release: Release | None = None
    ranking: Path | None = None
    public: bool = False
    overwrite: bool = False


class Plan:
    """One deployment: its steps, of which each knows whether it is needed."""

    def __init__(self, site: Site, competition: Competition, options: Options) -> None:
        self._site, self._competition, self._options = site, competition, options
        self.notes: list[str] = []
        if site.exists:
            require_scored_columns(site.hosted, competition.task)
        if options.data:
            site.record.data = _relative(options.data, competition.folder)
        folder = competition.folder / site.record.data if site.record.data else competition.data
        self._data, self._source = read_data(folder, competition.task), printable(str(folder))
        self._target = self._choose_target()
        self._official = self._read_ranking(options.ranking) if options.ranking else None
        self._attachments = list(self._attach_files())
        self.steps = [*self._competition_steps(), *self._closing_steps()]
        self._require_allowed()

    def lines(self) -> list[str]:
        """A line for each step that is needed; none if the server already matches."""
        return list(filter(None, (step.description() for step in self.steps)))

    def edits(self) -> list[Edit]:
        return [edit for step in self.steps for edit in step.edits()]

    def by_hand(self) -> list[str]:
        site, target = self._site, self._target
        return list(to_do_by_hand(site, target)) if site.exists and target else []

    def carry_out(self) -> Iterator[str]:
        """Make the steps, with a line as each ends."""
        site = self._site
        site.changed()
        self._require_allowed()  # The question may have stood for hours.
        for step in self.steps:
            if description := step.description():
                news = step.make()
                site.changed()
                site.save()
                yield f"Done: {description}"
                yield from news
        self._record_the_end()
        if self._official:
            deadline = releases.require_closed(site, self._competition, "--ranking")
            yield from check_leaderboard(site, self._official, deadline)
        state = "public" if is_public(site) else "private until `deploy --public`"
        yield f"{site.page} is at the release {read_holdings(site).release}, and {state}."

    def _choose_target(self) -> Target | None:
        """What the server should hold. None if its files must be left as they are."""
        options, holdings, data = self._options, read_holdings(self._site), self._data
        vouched = options.overwrite and options.data and options.release is not None
        if not (holdings.is_known or vouched):
            if options.release is not None and options.release > holdings.release:
                raise PoliticitError(f"--release {options.release} is refused. {UNKNOWN_DATA}")
            self.notes.append(UNKNOWN_DATA)
            return None
        releases.require_fitting(data, self._source, holdings)
        reached = holdings.release_of(data)
        releases.require_not_undone(self._competition, reached)
        release = max(reached, options.release or reached)
        if options.release is not None and options.release < reached:
            self.notes.append(f"The release `{reached}` is out, and a release never goes back.")
        releases.require_due(self._competition, release, f"--release {release}")
        target = Target.built(self._competition, data, release)
        source = f"{self._source}, which is synthetic" if data.synthetic else self._source
        self.notes += [*target.notes, f"The data folder is {source}. Name another with --data."]
        return target

    def _read_ranking(self, path: Path) -> Official:
        if not (self._site.exists and self._data.evaluation):
            raise PoliticitError("--ranking needs a running competition, and its test set.")
        return read_official(path, self._data.evaluation.counted().gold)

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
                data_named=bool(options.data),
            )

    def _competition_steps(self) -> list[Step]:
        """From the first upload to the last release."""
        site, target, options = self._site, self._target, self._options
        settings = list(plain_settings(site, self._competition, options.overwrite))
        publish: list[Step] = [Publish(site)] if options.public else []
        if target is None:
            return [*settings, *publish]
        reached = read_holdings(site).release_of(self._data)
        pages = page_settings(site, target, reached, options.overwrite)
        files, last = list(self._attachments), []
        # Secret gold goes up only once a public competition has shown that it is safe there.
        if not self._competition.evaluation.blind and target.release < Release.LABELS:
            is_going_up = (
                target.mode(EVALUATION) is Mode.LIVE and REFERENCE in files[EVALUATION].slots()
            )
            if is_public(site):
                self.notes += check_visitors(site, before_gold=is_going_up)
            elif options.public:
                publish.append(CheckVisitors(site, before_gold=is_going_up))
                last = [files.pop(EVALUATION)] if is_going_up else []
            elif is_going_up:
                raise PoliticitError(
                    "A live Evaluation needs its gold, and only a public competition shows whether "
                    "this server keeps that from visitors. Add --public."
                )
        create = Create(site, target, [*settings, *pages])
        return [create, *settings, *files, *pages, TrySamples(site, target), *publish, *last]

    def _closing_steps(self) -> list[Step]:
        """Once Evaluation has closed: its stuck runs, and its official results."""
        site, official = self._site, self._official
        deadline = releases.last_deadline(site, self._competition) if site.exists else None
        if deadline is None or not releases.has_closed(site, self._competition):
            return []
        steps: list[Step] = [CancelStuckRuns(site, deadline)]
        if official is None:
            return [*steps, RerunCode(site, deadline)]
        pages = self._target.manifest["pages"] if self._target else ()
        is_taken = any(page["title"] == TITLES[0] for page in pages)
        page = results_page(official, self._competition.task)
        return [
            *steps,
            GiveLines(site, official, deadline),
            WriteScores(site, official, deadline),
            PageSetting(site, TITLES[1] if is_taken else TITLES[0], page, self._options.overwrite),
        ]

    def _require_allowed(self) -> None:
        """The checks of what would newly go out, against the server as it is now."""
        site, competition = self._site, self._competition
        if not site.exists:
            return
        going_out = [step.wanted.release for step in self._attachments if step.releases_more()]
        if Release.TEST in going_out and self._start_was_edited():
            releases.require_begun(site, competition)
        if self._official:
            releases.require_due(competition, Release.LABELS, "--ranking")
            deadline = releases.require_closed(site, competition, "--ranking")
            releases.require_ranked(site, deadline, self._official.senders)
        if Release.LABELS in going_out:
            deadline = releases.require_closed(site, competition, "--release labels")
            ranked = self._official.senders if self._official else ()
            releases.require_fetched(site, deadline, {*site.record.fetched, *ranked})
            if not self._official and RerunCode(site, deadline).unrun():
                raise PoliticitError(
                    "--release labels is refused while code that came on time has not run. Deploy "
                    "once without it, which reruns that code, and fetch again."
                )

    def _start_was_edited(self) -> bool:
        start, overwrite = self._competition.evaluation.start, self._options.overwrite
        setting = PhaseSetting(self._site, self._competition, EVALUATION, "start", start, overwrite)
        return bool(setting.edits())

    def _record_the_end(self) -> None:
        record, hosted, target = self._site.record, self._site.hosted, self._target
        attached = {key for index in range(3) for key in hosted.files(index).values()}
        record.files = {key: digest for key, digest in record.files.items() if key in attached}
        if target:
            origin = SYNTHETIC if target.data.synthetic else ""
            record.release, record.test_ids = str(target.release), origin + ids_digest(target.data)
            record.logo = target.logo
        self._site.save()


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return str(path.resolve())
