"""A competition as Codabench's API describes it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from politicit.platforms.upload import PUBLIC_SLOTS

PRACTICE, EVALUATION, POST_EVALUATION = range(3)

Json = dict[str, Any]


@dataclass(frozen=True)
class Hosted:
    """One answer of the server about a competition."""

    data: Json

    @property
    def id(self) -> int:
        return int(self.data["id"])

    @property
    def phases(self) -> list[Json]:
        return sorted(self.data["phases"], key=lambda phase: phase["index"])

    @property
    def columns(self) -> list[Json]:
        columns = self.data["leaderboards"][0]["columns"]
        return sorted(columns, key=lambda column: column["index"])

    @property
    def organizers(self) -> list[str]:
        """The accounts of its creator and of its collaborators."""
        collaborators = [person["username"] for person in self.data.get("collaborators") or ()]
        return [self.data["created_by"], *collaborators]

    @property
    def pages(self) -> dict[str, str]:
        """The contents by title."""
        return {page["title"]: page["content"] for page in self.data["pages"]}

    def datasets(self, index: int) -> dict[str, Json]:
        """A phase's files, by slot."""
        phase = self.phases[index]
        of_task = {dataset["type"]: dataset for dataset in phase["tasks"][0]["public_datasets"]}
        return of_task | {slot: phase[slot] for slot in PUBLIC_SLOTS if phase.get(slot)}

    def files(self, index: int) -> dict[str, str]:
        """The keys of a phase's files, by slot."""
        return {slot: dataset["key"] for slot, dataset in self.datasets(index).items()}

    def time(self, index: int, key: str) -> datetime | None:
        """A phase's `start` or `end`."""
        text = self.phases[index].get(key)
        return datetime.fromisoformat(text) if text else None
