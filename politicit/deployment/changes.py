"""What differs between a competition on the server and its target, and how to change each."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from politicit.deployment.record import Record
from politicit.deployment.target import Target, content_digest
from politicit.errors import PoliticitError
from politicit.platforms.codabench.api import Api, Hosted, same
from politicit.platforms.upload import PUBLIC_SLOTS, TASK_SLOTS
from politicit.wording import listing

ESSENTIAL = ("start", "end", "terms", "published")  # If one is not taken, the run stops.


@dataclass(frozen=True)
class Change:
    """One step of a plan. `make` returns what is left to do by hand, if anything."""

    description: str
    make: Callable[[], str | None]
    phase: int | None = None
    slots: tuple[str, ...] = ()


class Changes:
    """For one competition. Datasets are uploaded once, whichever phases they go to."""

    def __init__(
        self, api: Api, hosted: Hosted, target: Target, record: Record, save: Callable[[], None]
    ) -> None:
        self._api, self._hosted, self._target = api, hosted, target
        self._known, self._save = record.files, save
        self._uploaded: dict[tuple[str, str], str] = {}
        self._require_same_shape()

    def settings(self) -> Iterator[Change]:
        hosted, target = self._hosted, self._target
        for index, phase in enumerate(hosted.phases):
            change = partial(self._api.change_phase, hosted.id, index)
            yield from self._fields(
                f"{phase['name']}: ", target.phase_settings(index), phase, change
            )
        change = partial(self._api.change_competition, hosted.id)
        yield from self._fields("", target.settings, hosted.data, change)

    def files(self) -> Iterator[Change]:
        for index, phase in enumerate(self._target.competition.phases):
            parts, held = self._target.parts(index), self._hosted.files(index)
            slots = tuple(
                slot
                for slot in TASK_SLOTS + PUBLIC_SLOTS
                if (slot in parts, content_digest(parts.get(slot)))
                != (slot in held, self._digest(held.get(slot)))
            )
            if slots:
                names = listing([slot.replace("_", " ") for slot in slots])
                mode = phase.mode(self._target.release)
                make = partial(self._attach, index, {slot: parts.get(slot) for slot in slots})
                yield Change(
                    f"{phase.name}: replace the {names}; it is then {mode}", make, index, slots
                )

    def pages(self) -> Iterator[Change]:
        stored = {page["title"]: page["content"] for page in self._hosted.data["pages"]}
        new = {t: page for t, page in self._target.pages.items() if not same(page, stored.get(t))}

        def make() -> None:
            if not self._api.change_competition(self._hosted.id, {}, new):
                raise _not_taken("the pages")

        if new:
            yield Change(f"Replace or add the pages {listing(list(new), 20)}", make)

    def by_hand(self, logo: str) -> Iterator[str]:
        """What the API cannot change without the risk of deleting something."""
        hosted, manifest = self._hosted, self._target.manifest
        board, edit = manifest["leaderboards"][0], "Under Edit,"
        shown = [(column["key"], column["title"]) for column in hosted.columns]
        if shown != (wanted := [(column["key"], column["title"]) for column in board["columns"]]):
            columns = listing([f"{key} ({title})" for key, title in wanted], 50)
            yield f"{edit} Leaderboard, make the columns {columns}."
        if hosted.data["leaderboards"][0]["submission_rule"] != board["submission_rule"]:
            yield f"{edit} Leaderboard, choose the submission rule {board['submission_rule']}."
        if bool(manifest.get("queue")) != bool(hosted.data.get("queue")):
            yield f"{edit} Details, choose the queue that the configuration names, or none."
        if logo not in ("", self._target.logo):
            yield f"{edit} Details, upload the new logo."
        if extra := [
            p["title"] for p in hosted.data["pages"] if p["title"] not in self._target.pages
        ]:
            yield (
                f"Only the server has the pages {listing(extra)}. They stay, unless you delete "
                "them there."
            )

    def _require_same_shape(self) -> None:
        phases = self._hosted.phases
        if len(phases) != 3 or any(len(phase["tasks"]) != 1 for phase in phases):
            raise PoliticitError(
                "The competition on the server does not have three phases with one task each, so "
                "nothing was changed. Put that back under Edit, Phases."
            )
        written = [measure.key for measure in self._target.competition.task.measures]
        if lost := [own["key"] for own in self._hosted.columns if own["key"] not in written]:
            raise PoliticitError(
                f"The leaderboard has columns that this task does not score: {listing(lost)}. A "
                "missing score is ranked first, so nothing was changed. Under Edit, Leaderboard, "
                f"give the columns the keys {listing(written, 50)}, and deploy again."
            )

    def _fields(
        self,
        where: str,
        wanted: Mapping[str, Any],
        stored: Mapping[str, Any],
        change: Callable[[dict[str, Any]], bool],
    ) -> Iterator[Change]:
        def make(key: str, shown: str) -> str | None:
            if change({key: wanted[key]}):
                return None
            if key in ESSENTIAL:
                raise _not_taken(f"{where}{key}")
            return f"The server did not take it, so set it under Edit: {where}{key}{shown}."

        for key, value in wanted.items():
            if not same(value, stored.get(key)):
                shown = (
                    self._target.competition.when(value)
                    if isinstance(value, datetime)
                    else str(value)
                )
                shown = "" if "\n" in shown else f" to {shown}"
                yield Change(f"{where}set {key}{shown}", partial(make, key, shown))

    def _digest(self, key: str | None) -> str:
        if key and key not in self._known and (digest := content_digest(self._api.dataset(key))):
            self._known[key] = digest
        return self._known.get(key or "", "")

    def _attach(self, index: int, parts: Mapping[str, bytes | None]) -> None:
        keys = {
            slot: None if data is None else self._upload(index, slot, data)
            for slot, data in parts.items()
        }
        self._api.attach(self._hosted.id, index, keys)

    def _upload(self, index: int, slot: str, data: bytes) -> str:
        digest = content_digest(data)
        if (slot, digest) not in self._uploaded:
            phase = self._target.competition.phases[index]
            # An account's datasets need distinct names, even after an upload that was cut off.
            name = f"{phase.mode(self._target.release)} {phase.role} {slot} {secrets.token_hex(4)}"
            self._api.complete(key := self._api.upload(slot, f"{slot}.zip", data, name))
            self._uploaded[slot, digest], self._known[key] = key, digest
            self._save()
        return self._uploaded[slot, digest]


def _not_taken(what: str) -> PoliticitError:
    return PoliticitError(
        f"The server accepted a change to {what} but kept the old value. Deploy again; if that "
        "fails too, change it under Edit on the site."
    )
