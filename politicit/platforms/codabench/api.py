"""Codabench's REST API, in the forms that lose nothing.

A task is always sent all four slots, and a competition all its pages and its whitelist, because
the server deletes whatever is left out. `phases` and `leaderboards` are never sent: that would
delete the others, with their submissions. No call here flips a flag or reruns a whole phase.
None downloads a dataset either, as newer servers give those to a browser's login only.
"""

import time
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from politicit.errors import PoliticitError
from politicit.platforms.codabench.connection import AGAIN, Connection, ServerError, write
from politicit.platforms.codabench.hosted import Hosted, Json
from politicit.platforms.upload import PUBLIC_SLOTS, TASK_SLOTS
from politicit.wording import printable

FINISHED, FAILED, CANCELLED = ENDED = ("Finished", "Failed", "Cancelled")
LONGEST_WAIT = 3600  # Seconds, for the queue.
SCORES_LAG = 60  # Seconds by which the scores may follow the status "Finished".
LOGS_LAG = 3
LARGE_PAGES = "page_size=all"  # Newer servers then give 1,000 rows at a time. Older give all.

Result = TypeVar("Result")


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
    if not sent and not stored:
        return True
    if isinstance(sent, str):
        return sent.strip() == stored
    return sent == stored


def wait_for(look: Callable[[], Result | None], seconds: float) -> Result | None:
    """The first result that is not None, or None once the time is up.

    The pauses grow with the time that has passed, so that a long wait takes few requests.
    """
    start = time.monotonic()
    while True:
        result = look()
        waited = time.monotonic() - start
        if result is not None or waited >= seconds:
            return result
        time.sleep(min(120, 0.1 + waited / 4))


def scores_of(submission: Json) -> dict[str, float]:
    return {score["column_key"]: float(score["score"]) for score in submission["scores"]}


class Api:
    """One account's view of a server. Every change is read back."""

    def __init__(
        self, url: str, token: str, say: Callable[[str], object] = lambda news: None
    ) -> None:
        self.connection = Connection(url, token, say)
        self.url = self.connection.url
        self._get, self._send = self.connection.get, self.connection.send

    @cached_property
    def user(self) -> str:
        """The name of the account that is signed in."""
        return str(self._get("/my_profile/")["username"])

    def competition(self, number: int, query: str = "") -> Hosted:
        path = f"/competitions/{number}/"
        return Hosted(self._get(f"{path}?{query}" if query else path))

    def my_competitions(self) -> dict[int, str]:
        """The titles of this account's competitions, by id."""
        listed = self.connection.get_all("/competitions/?mine=true&type=any")
        return {competition["id"]: competition["title"] for competition in listed}

    def upload(self, kind: str, file_name: str, data: bytes, name: str = "") -> str:
        """Upload a dataset, and return its key. It is of no use until `complete` is called."""
        body = {"type": kind, "file_size": len(data), "file_name": file_name}
        body["request_sassy_file_name"] = file_name
        if name:
            body["name"] = name
        made = self._send("POST", "/datasets/", body)
        self.connection.upload(made["sassy_url"], data)
        return str(made["key"])

    def complete(self, key: str) -> Json:
        """Tell the server that an upload is whole. For a bundle, each call makes a competition."""
        return dict(self._send("PUT", f"/datasets/completed/{key}/"))

    def creation(self, status_id: int) -> Json:
        """How far the server is with making a competition from a bundle."""
        return dict(self._get(f"/competitions/{status_id}/creation_status/"))

    def attach(self, number: int, index: int, keys: Mapping[str, str | None]) -> None:
        """Put datasets into some of a phase's slots, the task's first. None empties one."""
        hosted = self.competition(number)
        phase = hosted.phases[index]
        wanted = {**hosted.files(index), **keys}

        def require(path: str, body: Json) -> None:
            def done(now: Hosted) -> bool:
                return all(now.files(index).get(slot) == wanted.get(slot) for slot in body)

            if not self._patch(number, path, lambda: body, done):
                raise ServerError(
                    f"The server accepted a change to {path} but kept the old files. Run the "
                    "command again; if that fails too, attach the files by hand."
                )

        if keys.keys() & set(TASK_SLOTS):
            task = phase["tasks"][0]
            require(f"/tasks/{task['id']}/", {slot: wanted[slot] for slot in TASK_SLOTS})
        # A task takes its datasets by key, and a phase takes them by id.
        ids: Json = {}
        for slot, key in keys.items():
            if slot in PUBLIC_SLOTS:
                ids[slot] = self._id_of(key) if key else key
        if ids:
            require(f"/phases/{phase['id']}/", ids)

    def change_phase(self, number: int, index: int, key: str, value: object) -> bool:
        """Change one setting of a phase. Whether the server took the new value."""
        body = {key: value.isoformat() if isinstance(value, datetime) else value}
        path = f"/phases/{self.competition(number).phases[index]['id']}/"
        return self._patch(
            number, path, lambda: body, lambda now: same(value, now.phases[index].get(key))
        )

    def change_competition(self, number: int, key: str, value: object) -> bool:
        """Change one setting of the competition. Whether the server took the new value."""

        def body() -> Json:
            return {
                "whitelist_emails": self.competition(number).data["whitelist_emails"],
                key: value,
            }

        path = f"/competitions/{number}/"
        return self._patch(number, path, body, lambda now: same(value, now.data.get(key)))

    def change_page(self, number: int, title: str, content: str) -> bool:
        """Replace or add one page. Whether the server took it."""

        def body() -> Json:
            now = self.competition(number).data
            pages = now["pages"]
            if all(page["title"] != title for page in pages):
                last = max((page["index"] for page in pages), default=-1)
                pages.append({"title": title, "index": last + 1})
            for page in pages:
                if page["title"] == title:
                    page["content"] = content
            return {"whitelist_emails": now["whitelist_emails"], "pages": pages}

        path = f"/competitions/{number}/"
        return self._patch(number, path, body, lambda now: same(content, now.pages.get(title)))

    def participants(self, number: int) -> list[Json]:
        """Everyone who has asked to join, the organizers included."""
        return self.connection.get_all(f"/participants/?competition={number}&{LARGE_PAGES}")

    def answer_request(self, number: int, participant: int, status: str) -> None:
        """Approve or deny. The server sends an e-mail, and refuses a repeat."""

        def done() -> bool | None:
            now = {person["id"]: person["status"] for person in self.participants(number)}
            return now.get(participant) == status or None

        path = f"/participants/{participant}/"
        write(lambda: self._send("PATCH", path, {"status": status}) or True, done)

    def submissions(self, phase: int, *, deleted_too: bool = False) -> list[Json]:
        """A phase's submissions in the order of their ids. A participant sees only their own."""
        path = f"/submissions/?phase={phase}&{LARGE_PAGES}"
        listed = self.connection.get_all(path)
        if deleted_too:
            listed += self.connection.get_all(f"{path}&show_is_soft_deleted=true")
        by_id = {submission["id"]: submission for submission in listed}
        return [by_id[number] for number in sorted(by_id)]

    def submission(self, number: int) -> Json:
        return dict(self._get(f"/submissions/{number}/"))

    def details(self, submission: int) -> Json:
        return dict(self._get(f"/submissions/{submission}/get_details/"))

    def leaderboard(self, phase: int) -> list[Json]:
        """The leaderboard's lines from the top.

        Their scores are rounded, and `owner` may be a display name.
        """
        path = f"/phases/{phase}/get_leaderboard/?{LARGE_PAGES}"
        return self.connection.get_all(path, "submissions")

    def set_score(self, score: int, value: float) -> None:
        """Overwrite one of a submission's scores, by its id. The server keeps ten decimals."""
        path, body = f"/submission_scores/{score}/", {"score": f"{value:.10f}"}
        write(lambda: self._send("PATCH", path, body), lambda: None)

    def refusal(self, phase: int) -> str:
        """Why this account may not submit now; nothing if it may. It does not look at the dates."""
        answer = self._get(f"/can_make_submission/{phase}/")
        return "" if answer["can"] else printable(str(answer["reason"]))

    def submit(
        self, phase: int, file_name: str, data: bytes, organization: int | None = None
    ) -> int:
        """Upload a zip and submit it. The new submission's id."""
        key = self.upload("submission", file_name, data)
        self.complete(key)
        body = {"data": key, "phase": phase}
        if organization:
            body["organization"] = organization
        return self._new_submission(phase, self.user, "/submissions/", body)

    def cancel(self, submission: int) -> None:
        self._get(f"/submissions/{submission}/cancel_submission/")

    def rerun(self, phase: int, submission: Json) -> int:
        """The id of the new submission that repeats this one."""
        path = f"/submissions/{submission['id']}/re_run_submission/"
        return self._new_submission(phase, submission["owner"], path, None)

    def delete(self, phase: int, number: int) -> None:
        def gone() -> bool | None:
            return all(other["id"] != number for other in self.submissions(phase)) or None

        write(lambda: self._send("DELETE", f"/submissions/{number}/") or True, gone)
        if not gone():
            raise ServerError(f"Submission {number} is still there. {AGAIN}")

    def outcome(self, number: int, columns: int) -> Json:
        """The submission once it has ended and, if it finished, has so many scores."""

        def ended() -> Json | None:
            now = self.submission(number)
            return now if now["status"] in ENDED else None

        def scored() -> Json | None:
            now = self.submission(number)
            return now if len(now["scores"]) >= columns else None

        found = wait_for(ended, LONGEST_WAIT)
        if found is None:
            raise ServerError(
                f"Submission {number} is still in the queue after an hour. Check that the "
                f"competition's queue has a worker. {AGAIN}"
            )
        if found["status"] != FINISHED or len(found["scores"]) >= columns:
            return found
        return wait_for(scored, SCORES_LAG) or found

    def log(self, submission: int, *names: str, patience: float = LOGS_LAG) -> str:
        """The first of these logs that has any text. They may arrive a little after the status."""

        def look() -> str | None:
            logs = {log["name"]: log["data_file"] for log in self.details(submission)["logs"]}
            for name in names:
                if logs.get(name):
                    text = self.connection.download(logs[name])
                    if text.strip():
                        return text.decode(errors="replace")
            return None

        return wait_for(look, patience) or ""

    def _id_of(self, key: str) -> int:
        return int(self.connection.get_all(f"/datasets/?key={key}")[0]["id"])

    def _new_submission(self, phase: int, owner: str, path: str, body: object) -> int:
        """Post a request that makes a submission, and return its id. No retry makes a second."""
        before = max((other["id"] for other in self.submissions(phase)), default=0)

        def made() -> int | None:
            for other in self.submissions(phase):
                if other["id"] > before and other["owner"] == owner:
                    return int(other["id"])
            return None

        return write(lambda: int(self._send("POST", path, body)["id"]), made)

    def _patch(
        self, number: int, path: str, body: Callable[[], Json], done: Callable[[Hosted], bool]
    ) -> bool:
        """Send a change, and return whether `done` then finds it in competition `number`."""
        write(
            lambda: self._send("PATCH", path, body()) or True,
            lambda: done(self.competition(number)) or None,
        )
        return done(self.competition(number))
