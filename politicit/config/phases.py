"""The three phases, and the releases of the data. `timeline.py` says what each release holds."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from enum import IntEnum, StrEnum
from itertools import pairwise

from politicit.config.dates import parse_time
from politicit.config.reader import Section
from politicit.wording import quote

SECOND = timedelta(seconds=1)
UNKNOWN = datetime.min.replace(tzinfo=UTC)  # Stands in for a date that drew a complaint.
LEAST_TIME_LIMIT = 5
PRIVATE_DAILY_LIMIT = 5


class Role(StrEnum):
    """What a phase is for. A competition has one phase of each, in this order."""

    PRACTICE = "practice"
    EVALUATION = "evaluation"
    POST_EVALUATION = "post_evaluation"


class Release(IntEnum):
    """How much of the data a bundle holds. Each includes the ones before it."""

    PRACTICE = 0
    TRAIN = 1
    TEST = 2
    LABELS = 3

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Phase:
    """A period on the platform, with its dates and its limits."""

    role: Role
    name: str
    description: str
    start: datetime
    end: datetime | None
    """The last second in which the phase is open."""
    max_submissions: int | None
    max_submissions_per_day: int | None
    execution_time_limit: int
    blind: bool
    private_labels: bool
    takes_code: bool

    @property
    def model_time_limit(self) -> int:
        """A model's seconds: a little under the platform's, so that we can say what happened."""
        return self.execution_time_limit - min(30, max(2, self.execution_time_limit // 10))


def has_private_practice(config: Section) -> bool:
    """For the commands that make data, which need nothing else of the phases."""
    return any(first.flag("private_labels", False) for first in config.sections("phases")[:1])


def parse_phases(config: Section, zone: tzinfo) -> tuple[Phase, ...]:
    time_limit = config.integer("execution_time_limit", 600, LEAST_TIME_LIMIT)
    code = config.flag("code_submissions", True)
    sections = config.sections("phases")
    if len(sections) != len(Role):
        fix = "List Practice, Evaluation and Post-evaluation, each starting with `- name:`."
        config.complain("phases", f"expected a list of three phases, found {len(sections)}.", fix)
    phases = [
        _phase(section, role, zone, time_limit, code)
        for section, role in zip(sections, Role, strict=False)
    ]
    for index, (phase, following) in enumerate(pairwise(phases)):
        if phase.end == following.start:  # Codabench wants a second between phases.
            phases[index] = replace(phase, end=following.start - SECOND)
        elif phase.end and UNKNOWN < following.start < phase.end:
            found = f"overlaps {quote(phase.name)}, which ends at {phase.end:%F %T} UTC."
            fix = "Start it later. An end date without a time means the end of that day."
            sections[index + 1].complain("start", found, fix)
    if len({phase.name.casefold() for phase in phases}) < len(phases):
        config.complain("phases", "two phases have the same name.", "Rename one.")
    return tuple(phases)


def _phase(section: Section, role: Role, zone: tzinfo, time_limit: int, code: bool) -> Phase:
    start = parse_time(section, "start", zone, is_end=False) or UNKNOWN
    open_ended = role is Role.POST_EVALUATION and not section.has("end")
    end = None if open_ended else parse_time(section, "end", zone, is_end=True)
    if end and end <= start:
        section.complain("end", "is not after the start.", "Correct one of the two.")
    is_evaluation = role is Role.EVALUATION
    blind = section.flag("blind", is_evaluation)
    if blind and not is_evaluation:
        fix = "Remove the key. To score here with hidden gold, use `private_labels: true`."
        section.complain("blind", "only Evaluation can be blind.", fix)
    private = section.flag("private_labels", False)
    if private and is_evaluation:
        fix = "To keep them back for good, move the key to the last phase."
        section.complain("private_labels", "Evaluation's labels are always private.", fix)
    phase = Phase(
        role=role,
        name=section.text("name", longest=50),
        description=section.text("description", "", longest=1000),
        start=start,
        end=end,
        max_submissions=_quota(section, "max_submissions"),
        max_submissions_per_day=_daily_limit(section, private=private),
        execution_time_limit=section.integer("execution_time_limit", time_limit, LEAST_TIME_LIMIT),
        blind=blind,
        private_labels=private,
        # Secret gold on a shared worker is not provably safe from submitted code.
        takes_code=code and not private and (blind or not is_evaluation),
    )
    section.refuse_other_keys()
    return phase


def _daily_limit(section: Section, *, private: bool) -> int | None:
    key = "max_submissions_per_day"
    limit = _quota(section, key)
    if private and limit is None and section.has(key):
        found = "cannot be unlimited with `private_labels`, as each score tells a little of them."
        section.complain(key, found, f"Give a number, or remove the key for {PRIVATE_DAILY_LIMIT}.")
    return limit or (PRIVATE_DAILY_LIMIT if private else None)


def _quota(section: Section, key: str) -> int | None:
    """A limit on submissions. None for unlimited, which Codabench also spells 0."""
    if section.text(key, "unlimited").casefold() == "unlimited":
        return None
    return section.integer(key, 0, least=0) or None
