"""A step: one change to a live competition."""

from abc import ABC, abstractmethod
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """Something that the site has otherwise than the folder, and that is left as it is."""

    what: str
    site: str
    folder: str

    def __str__(self) -> str:
        return f"{self.what}: the site has {self.site}, and the folder has {self.folder}"


class Step(ABC):
    """The plan that is shown, the work that is done and `status` all ask the same steps.

    A step looks at the server to tell whether it is needed, so a run that was cut off goes on.
    """

    @abstractmethod
    def description(self) -> str:
        """What it would do now, as a line of the plan. Nothing if it is not needed."""

    @abstractmethod
    def make(self) -> list[str]:
        """Make the change. Returns what the organizer should know beyond that."""

    def adopt(self) -> None:  # noqa: B027 (most steps have nothing to adopt)
        """Record as this folder's whatever the site has just as the folder would have put it."""

    def edits(self) -> list[Edit]:
        """What it leaves alone, because that was edited on the site."""
        return []
