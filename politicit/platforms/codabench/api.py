"""Codabench's REST API, in the forms that lose nothing.

A task is always sent all four slots, and a competition all its pages and its whitelist, because
the server deletes whatever is left out. `phases` and `leaderboards` are never sent: that would
delete the others, with their submissions. No call here flips a flag or reruns a whole phase.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from politicit.errors import PoliticitError
from politicit.platforms.codabench.connection import AGAIN, Connection, ServerError, write
from politicit.platforms.upload import PUBLIC_SLOTS, TASK_SLOTS
from politicit.wording import printable

FINISHED = "Finished"
ENDED = (FINISHED, "Failed", "Cancelled")
LONGEST_WAIT = 3600  # Seconds, for the queue.
SCORES_LAG = 60  # Seconds by which the scores may follow the status "Finished".

Json = dict[str, Any]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Hosted:
    """A competition as the server describes it."""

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

    def files(self, index: int) -> dict[str, str]:
        """The keys of a phase's datasets, by slot."""
        phase = self.phases[index]
        keys = {own["type"]: own["key"] for own in phase["tasks"][0]["public_datasets"]}
        return keys | {slot: phase[slot]["key"] for slot in PUBLIC_SLOTS if phase.get(slot)}


def sign_in(url: str, user: str, password: str) -> str:
    """The account's token."""
    try:
        answer = Connection(url).send(
            "POST", "/api-token-auth/", {"username": user, "password": password}
        )
    except ServerError as error:
        if error.status == 400:
            raise PoliticitError("The server does not know that user name and password.") from None
        raise
    return str(answer["token"])


def same(sent: object, stored: object) -> bool:
    """Whether the server holds what was sent. It strips texts, and writes times its own way."""
    if isinstance(sent, datetime):
        return bool(stored) and datetime.fromisoformat(str(stored)) == sent
    return (sent.strip() if isinstance(sent, str) else sent) == stored or not (sent or stored)


def wait_for(look: Callable[[], Result | None], seconds: float) -> Result | None:
    """The first result that is not None, or None once the time is up."""
    deadline, pause = time.monotonic() + seconds, 0.1
    while (result := look()) is None and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(5, 1.5 * pause)
    return result


class Api:
    """One account's view of a server. Every change is read back."""

    def __init__(self, url: str, token: str) -> None:
        self.connection = Connection(url, token)
        self.url, self._get, self._send = (
            self.connection.url,
            self.connection.get,
            self.connection.send,
        )

    def user(self) -> str:
        return str(self._get("/my_profile/")["username"])

    def competition(self, number: int, query: str = "") -> Hosted:
        return Hosted(self._get(f"/competitions/{number}/" + f"?{query}" * bool(query)))

    def my_competitions(self) -> dict[int, str]:
        """Titles by id."""
        listed = self.connection.get_all("/competitions/?mine=true&type=any")
        return {own["id"]: own["title"] for own in listed}

    def upload(self, kind: str, file_name: str, data: bytes, name: str = "") -> str:
        """A new dataset's key. It is of no use until `complete` is called."""
        body = {"type": kind, "file_size": len(data), **({"name": name} if name else {})}
        body |= {"request_sassy_file_name": file_name, "file_name": file_name}
        made = self._send("POST", "/datasets/", body)
        key = str(made["key"])

        def put() -> bool:
            self.connection.upload(made["sassy_url"], data)
            return True

        write(put, lambda: self.dataset(key) == data or None)
        if self.dataset(key) not in (None, data):
            raise ServerError(
                f"The server holds other bytes than were sent for {file_name}. {AGAIN}"
            )
        return key

    def complete(self, key: str) -> Json:
        """For a bundle, each call makes a competition."""
        return dict(self._send("PUT", f"/datasets/completed/{key}/"))

    def creation(self, status_id: int) -> Json:
        return dict(self._get(f"/competitions/{status_id}/creation_status/"))

    def dataset(self, key: str) -> bytes | None:
        """None where the server gives datasets to a browser's login only."""
        try:
            return self.connection.download(f"/datasets/download/{key}/")
        except ServerError as error:
            if error.may_pass:
                raise
            return None

    def attach(self, number: int, index: int, keys: Mapping[str, str | None]) -> None:
        """Put datasets into some of a phase's slots. None empties one."""
        hosted = self.competition(number)
        phase, wanted = hosted.phases[index], {**hosted.files(index), **keys}

        def holds(slots: tuple[str, ...]) -> Callable[[Hosted], bool]:
            return lambda now: all(now.files(index).get(slot) == wanted.get(slot) for slot in slots)

        if keys.keys() & set(TASK_SLOTS):
            body = {slot: wanted[slot] for slot in TASK_SLOTS}
            self._require(
                number, f"/tasks/{phase['tasks'][0]['id']}/", lambda: body, holds(TASK_SLOTS)
            )
        if public := {s: key and self._id_of(key) for s, key in keys.items() if s in PUBLIC_SLOTS}:
            self._require(number, f"/phases/{phase['id']}/", lambda: public, holds(PUBLIC_SLOTS))

    def change_phase(self, number: int, index: int, fields: Json) -> bool:
        """Whether the server took the new values."""
        body = {k: v.isoformat() if isinstance(v, datetime) else v for k, v in fields.items()}
        path = f"/phases/{self.competition(number).phases[index]['id']}/"
        return self._patch(number, path, lambda: body, lambda now: _has(now.phases[index], fields))

    def change_competition(self, number: int, fields: Json, pages: Mapping[str, str] = {}) -> bool:
        """`pages` are contents by title. Any other page stays."""

        def body() -> Json:
            now = self.competition(number).data
            kept = [
                {**page, "content": pages.get(page["title"], page["content"])}
                for page in now["pages"]
            ]
            titles, first = (
                [page["title"] for page in kept],
                1 + max([-1, *(p["index"] for p in kept)]),
            )
            new = [title for title in pages if title not in titles]
            kept += [
                {"title": t, "content": pages[t], "index": at} for at, t in enumerate(new, first)
            ]
            return {
                "whitelist_emails": now["whitelist_emails"],
                **fields,
                **({"pages": kept} if pages else {}),
            }

        def done(now: Hosted) -> bool:
            stored = {page["title"]: page["content"] for page in now.data["pages"]}
            return _has(now.data, fields) and _has(stored, pages)

        return self._patch(number, f"/competitions/{number}/", body, done)

    def submissions(self, phase: int, *, deleted_too: bool = False) -> list[Json]:
        """In the order of their ids. A participant sees their own."""
        queries = ["", "&show_is_soft_deleted=true"][: 1 + deleted_too]
        listed = [
            s for q in queries for s in self.connection.get_all(f"/submissions/?phase={phase}{q}")
        ]
        return sorted({own["id"]: own for own in listed}.values(), key=lambda own: own["id"])

    def details(self, submission: int) -> Json:
        return dict(self._get(f"/submissions/{submission}/get_details/"))

    def leaderboard(self, phase: int) -> list[Json]:
        return list(self._get(f"/phases/{phase}/get_leaderboard/")["submissions"])

    def refusal(self, phase: int) -> str:
        """Why this account may not submit now; nothing if it may. It does not look at the dates."""
        answer = self._get(f"/can_make_submission/{phase}/")
        return "" if answer["can"] else printable(str(answer["reason"]))

    def submit(
        self, phase: int, file_name: str, data: bytes, organization: int | None = None
    ) -> int:
        """The new submission's id."""
        self.complete(key := self.upload("submission", file_name, data))
        body = {
            "data": key,
            "phase": phase,
            **({"organization": organization} if organization else {}),
        }
        return self._new_submission(phase, self.user(), "/submissions/", body)

    def rerun(self, phase: int, submission: Json) -> int:
        path = f"/submissions/{submission['id']}/re_run_submission/"
        return self._new_submission(phase, submission["owner"], path, None)

    def delete(self, phase: int, submission: int) -> None:
        def gone() -> bool | None:
            return all(own["id"] != submission for own in self.submissions(phase)) or None

        write(lambda: self._send("DELETE", f"/submissions/{submission}/") or True, gone)
        if not gone():
            raise ServerError(f"Submission {submission} is still there. {AGAIN}")

    def outcome(self, submission: int, columns: int) -> Json:
        """The submission once it has ended and, if it finished, has its scores."""

        def once(ready: Callable[[Json], bool]) -> Callable[[], Json | None]:
            return lambda: own if ready(own := self._get(f"/submissions/{submission}/")) else None

        def scored(own: Json) -> bool:
            return own["status"] != FINISHED or len(own["scores"]) >= columns

        if not (ended := wait_for(once(lambda own: own["status"] in ENDED), LONGEST_WAIT)):
            raise ServerError(
                f"Submission {submission} is still in the queue after an hour. Look for it on the "
                "site."
            )
        return ended if scored(ended) else wait_for(once(scored), SCORES_LAG) or ended

    def log(self, submission: int, *names: str) -> str:
        """The first of these logs that has any text. They may arrive a little after the status."""

        def look() -> str | None:
            logs = {log["name"]: log["data_file"] for log in self.details(submission)["logs"]}
            texts = (self.connection.download(logs[name]) for name in names if logs.get(name))
            return next(filter(bytes.strip, texts), b"").decode(errors="replace") or None

        return wait_for(look, 3) or ""

    def _id_of(self, key: str) -> int:
        return int(self.connection.get_all(f"/datasets/?key={key}")[0]["id"])

    def _new_submission(self, phase: int, owner: str, path: str, body: object) -> int:
        before = max([0, *(own["id"] for own in self.submissions(phase))])

        def made() -> int | None:
            new = (own for own in self.submissions(phase) if own["id"] > before)
            return next((int(own["id"]) for own in new if own["owner"] == owner), None)

        return write(lambda: int(self._send("POST", path, body)["id"]), made)

    def _patch(
        self, number: int, path: str, body: Callable[[], Json], done: Callable[[Hosted], bool]
    ) -> bool:
        write(
            lambda: self._send("PATCH", path, body()) or True,
            lambda: done(self.competition(number)) or None,
        )
        return done(self.competition(number))

    def _require(
        self, number: int, path: str, body: Callable[[], Json], done: Callable[[Hosted], bool]
    ) -> None:
        if not self._patch(number, path, body, done):
            fix = "Run the command again; if that fails too, attach the files by hand."
            raise ServerError(
                f"The server accepted a change to {path} but kept the old files. {fix}"
            )


def _has(stored: Mapping[str, object], fields: Mapping[str, object]) -> bool:
    return all(same(value, stored.get(key)) for key, value in fields.items())


def scores_of(submission: Json | None) -> dict[str, float]:
    return {own["column_key"]: float(own["score"]) for own in (submission or {}).get("scores", ())}
