"""A submission as an export has it, before anything is judged."""

from dataclasses import dataclass
from datetime import UTC, datetime

from politicit.archives import File
from politicit.errors import InputError


@dataclass(frozen=True, eq=False)
class Entry:
    """One submission. What an export does not say is empty."""

    name: str
    """Unique among the entries, so that `--choose` can use it."""
    account: str
    file: File | None
    """None if the export lacks it."""
    team: str | None = ""
    """The platform's own team. None if the account has one that the export does not name."""
    number: int | None = None
    """The platform's id. Ids rise with time."""
    phase_id: int | None = None
    phase_name: str = ""
    earliest: datetime | None = None
    latest: datetime | None = None
    """It was sent between these two times."""
    listed: datetime | None = None
    """The time in Codabench's list, which is whatever the sender said."""
    doubt: str = ""
    """Why its own time is not believed."""
    upload: str = ""
    """Codabench's name for the uploaded file, which a rerun shares with its original."""
    failed: bool = False
    unfinished: bool = False
    """Whether the platform never ran it to its end, as when it was stuck or cancelled."""
    unranked: str = ""
    """Why its account takes no part, unless the teams table names it."""
    caveat: str = ""
    """What its export does not tell, as a sentence for the organizer."""
    site_deadline: datetime | None = None
    """The deadline that the platform showed."""
    board_only: bool = False
    """Whether it comes from an export that holds the leaderboard's entries and no others."""
    output: File | None = None
    """The output of the platform's scoring run."""
    paths: tuple[str, ...] = ()
    """For a run from outside a platform, the ways in which a teams table may name its file."""

    def is_before(self, other: "Entry") -> bool:
        """Whether it was certainly sent first."""
        if self.number is not None and other.number is not None:
            return self.number < other.number
        return bool(self.latest and other.earliest and self.latest < other.earliest)

    def has_the_file_of(self, other: "Entry") -> bool:
        """Whether both have the same file: by its contents, or by its name if this one lacks it."""
        if not (self.file and other.file):
            return not self.file and bool(self.upload) and self.upload == other.upload
        try:
            return self.file.size == other.file.size and self.file.digest() == other.file.digest()
        except InputError:
            return False


def missing_entry(number: int) -> Entry:
    """A submission that a platform's list has and its export lacks."""
    return Entry(f"submission {number}", "", None, number=number)


def listed_time(text: str) -> datetime:
    """An ISO time in whole seconds, in UTC unless it says otherwise. Raises ValueError."""
    if ":" not in text:
        raise ValueError(text)
    time = datetime.fromisoformat(text).replace(microsecond=0)
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
