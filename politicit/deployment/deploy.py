"""A deployment: every check, then a plan, then its steps in an order that is safe to cut off."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from politicit.config.competition import Competition
from politicit.config.mode import Mode
from politicit.config.phases import Release
from politicit.data.folder import read_data
from politicit.deployment import releases, reruns
from politicit.deployment.changes import Change, Changes
from politicit.deployment.creation import create, unfinished
from politicit.deployment.record import RECORD, Record
from politicit.deployment.releases import EVALUATION
from politicit.deployment.samples import try_samples
from politicit.deployment.target import Target, content_digest
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api, Hosted
from politicit.wording import count, printable


@dataclass(frozen=True)
class Options:
    """What the command line asks for. Whatever is None stays as it was."""

    data: Path | None = None
    release: Release | None = None
    ranking: Path | None = None
    public: bool = False


class Deployment:
    """Making one changes nothing on the server, and raises if the deployment is refused."""

    def __init__(
        self, api: Api, competition: Competition, record: Record, options: Options
    ) -> None:
        self._api, self._competition, self._record = api, competition, record
        if record.competition is None and (number := unfinished(api, record)):
            record.competition, record.creating = number, {}
        self._hosted = None if record.competition is None else self._read()
        if self._hosted:
            releases.catch_up(record, api, self._hosted, competition)
        if options.data:
            record.data = _relative(options.data, competition.folder)
        self._data = data = read_data(
            competition.folder / record.data if record.data else competition.data, competition.task
        )
        reached, release, self._ids = releases.choose(record, data, options.release)
        releases.require_due(competition, release, reached)
        if self._hosted and release is Release.LABELS and (release > reached or record.releasing):
            releases.require_closed(api, self._hosted, record)
        self._target = Target.built(competition, data, release)
        source = (
            f"The data is {record.data or competition.data}"
            + ", which is synthetic" * data.synthetic
        )
        self.notes = [*self._target.notes, f"{source}. Name another with --data."]
        self._counted = self._read_ranking(options.ranking) if options.ranking else None

        public = bool(self._hosted and self._hosted.data["published"])
        self._publish = (options.public or record.publish) and not public
        self._changes = self._compare() if self._hosted else None
        self._steps = self._list_steps()
        if self._attaches_secret_gold and not (public or self._publish):
            raise PoliticitError(
                "A live Evaluation needs its gold, and only a public competition shows whether "
                "this server keeps that from visitors. Add --public."
            )

    def plan(self) -> list[str]:
        """A line for each step; none if the server already matches."""
        target, lines = self._target, [step.description for step in self._steps]
        if not self._hosted:
            title = target.manifest["title"]
            lines = [
                f"Create the private competition {title} on {self._api.url}, at the release "
                f"{target.release}"
            ]
            if twins := [n for n, own in self._api.my_competitions().items() if own == title]:
                lines[0] += (
                    f". Number {twins[0]} has that title too: to keep that one, name it in {RECORD}"
                )
        if self._record.samples_due or not self._hosted:
            lines.append("Send the sample submissions to any open phase, and remove them")
        lines += ["Make the competition public"] * self._publish
        lines += [
            "Check that visitors cannot download reference data, before any gold"
        ] * self._attaches_secret_gold
        if self._counted is not None:
            lines.append(
                f"Rerun what counts for {count(len(self._counted), 'account')}, where the "
                "leaderboard differs"
            )
        return lines

    def by_hand(self) -> list[str]:
        return list(self._changes.by_hand(self._record.logo)) if self._changes else []

    def carry_out(self) -> Iterator[str]:
        """A line as each step ends."""
        record = self._record
        record.url, record.publish = self._api.url, self._publish
        if not self._attaches_secret_gold:
            self._commit_release()
        if not self._hosted:
            yield from self._create()
        if self._attaches_secret_gold:
            yield from self._try_samples(Release.PRACTICE)
            yield from self._make_public()
            releases.require_reference_hidden(self._api, self._read())
            self._commit_release()
        for step in self._steps:
            by_hand = step.make()
            yield by_hand or f"Done: {step.description}"
        yield from self._try_samples(self._target.release)
        yield from self._make_public()
        hosted = self._read()
        used = {key for index in range(3) for key in hosted.files(index).values()}
        record.files = {key: digest for key, digest in record.files.items() if key in used}
        record.logo, record.releasing = self._target.logo, False
        self._save()
        if self._counted is not None:
            yield from reruns.rerun(self._api, hosted, hosted.phases[EVALUATION], self._counted)
        state = "public" if hosted.data["published"] else "private until `deploy --public`"
        yield (
            f"{self._api.url}/competitions/{hosted.id}/ is at the release {record.release}, and "
            f"{state}."
        )

    @property
    def _attaches_secret_gold(self) -> bool:
        target = self._target
        live = target.competition.evaluation.mode(target.release) is Mode.LIVE
        attaches = any(s.phase == EVALUATION and "reference_data" in s.slots for s in self._steps)
        return live and target.release is Release.TEST and (attaches or not self._hosted)

    def _commit_release(self) -> None:
        record, release = self._record, self._target.release
        record.releasing |= (record.release, record.test_ids) != (str(release), self._ids)
        record.release, record.test_ids = str(release), self._ids
        if release > Release.PRACTICE and not self._data.synthetic:
            record.real_ids_out = self._ids
        self._save()

    def _create(self) -> Iterator[str]:
        """Always at the release `practice`: the rest follows as changes, behind their checks."""
        record, first = self._record, self._at(Release.PRACTICE)
        record.samples_due = True
        try:
            record.competition = create(self._api, first, record, self._save)
            record.creating = {}
        finally:
            self._save()
        self._hosted = hosted = self._read()
        for index in range(3):
            parts = first.parts(index)
            record.files |= {
                key: content_digest(parts.get(slot)) for slot, key in hosted.files(index).items()
            }
        self._changes = self._compare()
        self._steps = self._list_steps()
        yield f"Created competition {hosted.id}, and recorded it in {RECORD}."

    def _try_samples(self, release: Release) -> Iterator[str]:
        if self._record.samples_due:
            yield from try_samples(self._api, self._read(), self._at(release))
            self._record.samples_due = False
            self._save()

    def _make_public(self) -> Iterator[str]:
        if self._record.publish:
            if not self._api.change_competition(self._read().id, {"published": True}):
                raise PoliticitError(
                    "The server did not publish the competition. Do so on the site."
                )
            self._record.publish = False
            self._save()
            yield "Done: the competition is public"

    def _at(self, release: Release) -> Target:
        same = release is self._target.release
        return self._target if same else Target.built(self._competition, self._data, release)

    def _compare(self) -> Changes:
        assert self._hosted is not None
        return Changes(self._api, self._hosted, self._target, self._record, self._save)

    def _list_steps(self) -> list[Change]:
        changes = self._changes
        return [*changes.settings(), *changes.files(), *changes.pages()] if changes else []

    def _read(self) -> Hosted:
        assert self._record.competition is not None
        hosted = self._api.competition(self._record.competition)
        if (owner := hosted.data["created_by"]) != self._api.user():
            raise PoliticitError(
                "Only the account that uploaded the competition can change its tasks. Sign in as "
                f"{printable(owner)}."
            )
        return hosted

    def _read_ranking(self, path: Path) -> dict[str, reruns.Counted]:
        if not (self._hosted and self._data.evaluation and self._target.release is Release.LABELS):
            raise PoliticitError("--ranking needs a running competition, and --release labels.")
        counted = reruns.read_counted(path, self._data.evaluation.gold)
        reruns.require_known(self._api, self._hosted.phases[EVALUATION], counted)
        return counted

    def _save(self) -> None:
        self._record.save(self._competition.folder)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return str(path.resolve())
