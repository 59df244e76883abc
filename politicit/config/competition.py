"""Everything in competition.yaml that a bundle needs."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path

from politicit.config.dates import parse_zone
from politicit.config.phases import SECOND, UNKNOWN, Phase, Release, parse_phases
from politicit.config.reader import Config, Section
from politicit.config.task import Task
from politicit.config.task_block import parse_task
from politicit.config.timeline import Timeline
from politicit.config.tracks import data_folder, title_of
from politicit.wording import quote

DEFAULT_IMAGE = "codalab/codalab-legacy:py312"
EMAIL = r"[\w.%+-]+@(?:[\w-]+\.)+[A-Za-z]{2,}"
UUID = r"[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}"
# What a file without phases may have, besides the task and the rules for counting.
OTHER_KEYS = (
    *("title", "description", "image", "contact_email", "docker_image", "queue", "data"),
    *("registration_auto_approve", "forum_enabled", "timezone", "corpus"),
)


@dataclass(frozen=True)
class Counting:
    """Which of a team's valid runs are ranked: the last or the best, and how many."""

    rule: str = "last"
    runs: int = 1


@dataclass(frozen=True)
class Hold:
    """A release that waits until another track has closed, as it would tell of that one's gold."""

    release: Release
    track: str
    deadline: datetime
    reason: str


@dataclass(frozen=True)
class Competition:
    """A task with its title, its three phases and its settings on the platforms."""

    folder: Path
    task: Task
    title: str
    description: str
    image: str
    contact_email: str
    docker_image: str
    queue: str
    registration_auto_approve: bool
    forum_enabled: bool
    data: Path
    zone: tzinfo
    counting: Counting
    phases: tuple[Phase, ...]
    tracks: tuple[str, ...] = ()
    """The names of all tracks, if this is one."""
    holds: tuple[Hold, ...] = ()
    """What the audit across tracks has found."""

    @property
    def track(self) -> str:
        return self.task.track

    @property
    def counted_run(self) -> str:
        return self.counting.rule

    @property
    def practice(self) -> Phase:
        return self.phases[0]

    @property
    def evaluation(self) -> Phase:
        return self.phases[1]

    @property
    def gold_stays_private(self) -> bool:
        return self.phases[2].private_labels

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.of(self.phases)

    @property
    def deadline(self) -> datetime:
        assert self.evaluation.end is not None  # Only the last phase may lack one.
        return self.evaluation.end

    def due(self, release: Release) -> datetime:
        """The first time at which participants may see what this release adds."""
        times = {
            Release.PRACTICE: UNKNOWN,  # Before any other time.
            Release.TRAIN: UNKNOWN,
            Release.TEST: self.evaluation.start,
            Release.LABELS: self.deadline + SECOND,
        }
        held = [hold.deadline + SECOND for hold in self.holds if hold.release <= release]
        return max([times[release], *held])

    def why_due(self, release: Release) -> str:
        """Why a release is due no sooner, if another track is the cause."""
        for hold in self.holds:
            if hold.release <= release and hold.deadline + SECOND == self.due(release):
                return hold.reason
        return ""

    @property
    def board_keeps_best(self) -> bool:
        """Whether the leaderboard keeps each account's best run, and not its last.

        The platform's rule holds for every phase, and in a blind phase all runs show alike.
        """
        return self.counted_run == "best" and not self.evaluation.blind

    def when(self, time: datetime) -> str:
        """A time in the competition's zone, and in UTC if that differs."""
        local = time.astimezone(self.zone)
        utc = f"{time:%Y-%m-%d %H:%M:%S} UTC"
        return f"{local:%Y-%m-%d %H:%M:%S} {self.zone} ({utc})" if local.utcoffset() else utc


def parse_counting(config: Section) -> Counting:
    rule = config.choice("counted_run", ("last", "best"))
    return Counting(rule, config.integer("runs_per_team", 1))


def parse_competition(config: Config, data: Path | None = None) -> Competition:
    """`data` is the value of --data."""
    zone = parse_zone(config, "timezone")
    competition = Competition(
        folder=config.file.parent,
        task=parse_task(config),
        title=title_of(config),
        description=config.text("description", ""),
        image=config.text("image", ""),
        contact_email=_matching(config, "contact_email", EMAIL, "an e-mail address"),
        docker_image=_matching(config, "docker_image", r"\w[\w./:@-]*", "a Docker image's name")
        or DEFAULT_IMAGE,
        queue=_matching(config, "queue", UUID, "a queue's vhost, which is a UUID"),
        registration_auto_approve=config.flag("registration_auto_approve", False),
        forum_enabled=config.flag("forum_enabled", True),
        data=data_folder(config, data),
        zone=zone,
        counting=parse_counting(config),
        phases=parse_phases(config, zone),
        tracks=config.tracks,
    )
    config.refuse_other_keys("corpus")
    return competition


def _matching(config: Section, key: str, pattern: str, meaning: str) -> str:
    """An optional text that must fit a pattern. `meaning` names it in the complaint."""
    value = config.text(key, "", longest=128)
    if value and not re.fullmatch(pattern, value):
        config.complain(key, f"{quote(value)} is not {meaning}.", "Correct it, or remove the key.")
    return value
