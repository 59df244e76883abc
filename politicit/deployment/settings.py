"""The steps that set a date, a limit, a title or a page, unless it was edited on the site."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from datetime import UTC, datetime
from os.path import commonprefix

from politicit.config.competition import Competition
from politicit.config.phases import Release
from politicit.deployment.site import Site
from politicit.deployment.step import Edit, Step
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.manifest import manifest
from politicit.platforms.upload import EMPTY, TASK_SLOTS, Manifest
from politicit.wording import quote

COMPETITION_KEYS = (
    "title",
    "description",
    "docker_image",
    "registration_auto_approve",
    "forum_enabled",
    "contact_email",
)
PHASE_KEYS = ("name", "description", "max_submissions_per_day", "execution_time_limit")


class Setting(Step):
    """One value on the site. It is replaced only while it is what this folder last put there."""

    essential = True
    """Whether the deployment stops if the server does not take it."""

    def __init__(self, site: Site, key: str, label: str, wanted: object, overwrite: bool) -> None:
        self._site, self._key, self._label = site, key, label
        self._wanted, self._overwrite = wanted, overwrite
        self.ours: list[object] = [wanted]
        """The values that came from the folder if the site has one, whatever the record says."""

    @abstractmethod
    def stored(self) -> object:
        """The value on the site."""

    @abstractmethod
    def send(self) -> bool:
        """Whether the server took the folder's value."""

    def adopt(self) -> None:
        stored = _fingerprint(self.stored())
        if stored in map(_fingerprint, self.ours):
            self._site.record.deployed[self._key] = stored

    def description(self) -> str:
        if not self._differs() or self._is_kept():
            return ""
        if "\n" in str(self._wanted):
            return f"Replace {self._label}" if self.stored() else f"Add {self._label}"
        return f"Set {self._label} to {self.shown(self._wanted)}"

    def make(self) -> list[str]:
        if self.send():
            self._site.record.deployed[self._key] = _fingerprint(self._wanted)
            return []
        if self.essential:
            raise PoliticitError(
                f"The server accepted a change to {self._label} but kept the old value. Deploy "
                "again; if that fails too, change it under Edit on the site."
            )
        shown = self.shown(self._wanted)
        return [f"The server did not take it, so set it under Edit: {self._label} to {shown}."]

    def edits(self) -> list[Edit]:
        if not (self._differs() and self._is_kept()):
            return []
        stored, wanted = self.stored(), self._wanted
        if isinstance(stored, str) and isinstance(wanted, str) and "\n" in wanted:
            stored, wanted = _from_the_difference(stored, wanted)
        return [Edit(self._label, self.shown(stored), self.shown(wanted))]

    def shown(self, value: object) -> str:
        if value is None or value == "":
            return "none"
        return quote(value) if isinstance(value, str) else str(value)

    def _differs(self) -> bool:
        return self._site.exists and _fingerprint(self.stored()) != _fingerprint(self._wanted)

    def _is_kept(self) -> bool:
        deployed = self._site.record.deployed.get(self._key)
        return not self._overwrite and deployed != _fingerprint(self.stored())


class PhaseSetting(Setting):
    """A phase's name, date or limit."""

    def __init__(
        self,
        site: Site,
        competition: Competition,
        index: int,
        field: str,
        wanted: object,
        overwrite: bool,
    ) -> None:
        self._competition, self._index, self._field = competition, index, field
        phase = competition.phases[index]
        guards_the_gold = phase.private_labels and field == "max_submissions_per_day"
        self.essential = guards_the_gold or field in ("start", "end")
        super().__init__(
            site, f"{phase.role}.{field}", f"{phase.name}'s {field}", wanted, overwrite
        )

    def stored(self) -> object:
        if self._field in ("start", "end"):
            return self._site.hosted.time(self._index, self._field)
        return self._site.hosted.phases[self._index].get(self._field)

    def send(self) -> bool:
        number = self._site.hosted.id
        return self._site.api.change_phase(number, self._index, self._field, self._wanted)

    def shown(self, value: object) -> str:
        if isinstance(value, datetime):
            return self._competition.when(value.astimezone(UTC))
        return super().shown(value)


class CompetitionSetting(Setting):
    """A field of the competition itself, such as its title or its terms."""

    def __init__(self, site: Site, field: str, wanted: object, overwrite: bool) -> None:
        self.essential = field == "terms"
        super().__init__(site, field, f"the {field}", wanted, overwrite)

    def stored(self) -> object:
        return self._site.hosted.data.get(self._key)

    def send(self) -> bool:
        return self._site.api.change_competition(self._site.hosted.id, self._key, self._wanted)


class PageSetting(Setting):
    """A page. One that the site lacks is added, unless it was deleted there."""

    def __init__(self, site: Site, title: str, content: str, overwrite: bool) -> None:
        self._title = title
        super().__init__(site, f"page.{title}", f"the page {title}", content, overwrite)
        if self._key not in site.record.deployed:
            self.ours.append(None)

    def stored(self) -> object:
        return self._site.hosted.pages.get(self._title)

    def send(self) -> bool:
        return self._site.api.change_page(self._site.hosted.id, self._title, str(self._wanted))


def bare_manifest(competition: Competition) -> Manifest:
    """The manifest as far as it follows from the configuration alone."""
    return manifest(competition, [dict.fromkeys(TASK_SLOTS, EMPTY)] * 3, (), "")


def plain_settings(site: Site, competition: Competition, overwrite: bool) -> Iterator[Setting]:
    """The settings that need no data."""
    wanted = bare_manifest(competition)
    for index, (phase, listed) in enumerate(zip(competition.phases, wanted["phases"], strict=True)):
        fields = {"start": phase.start, "end": phase.end} | {key: listed[key] for key in PHASE_KEYS}
        fields["max_submissions_per_person"] = listed["max_submissions"]
        for field, value in fields.items():
            yield PhaseSetting(site, competition, index, field, value, overwrite)
    for field in COMPETITION_KEYS:
        yield CompetitionSetting(site, field, wanted.get(field), overwrite)


def page_settings(site: Site, target: Target, reached: Release, overwrite: bool) -> list[Setting]:
    """The pages and the terms. One that the site has as at the release `reached` is no edit."""
    now, before = target.pages(target.release), target.pages(reached)
    terms = target.manifest["terms"]
    settings: dict[Setting, str] = {CompetitionSetting(site, "terms", now[terms], overwrite): terms}
    for page in target.manifest["pages"]:
        settings[PageSetting(site, page["title"], now[page["file"]], overwrite)] = page["file"]
    for setting, file in settings.items():
        setting.ours.append(before[file])
    return list(settings)


def _fingerprint(value: object) -> str:
    """The same for values that differ only in how the server or its editor stores them."""
    if isinstance(value, datetime):
        value = value.astimezone(UTC).isoformat()
    text = " ".join(str(value or "").split())
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _from_the_difference(one: str, other: str) -> tuple[str, str]:
    """Two long texts, each from a few words before the place where they part."""
    one, other = " ".join(one.split()), " ".join(other.split())
    start = len(commonprefix([one, other])) - 20  # noqa: RUF071 (these are no paths)
    return (one, other) if start <= 0 else (f"...{one[start:]}", f"...{other[start:]}")
