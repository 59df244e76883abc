"""Saving Evaluation's submissions. What an earlier fetch saw is kept, as the server may drop it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from politicit.deployment.samples import is_sample
from politicit.errors import PoliticitError
from politicit.folders import ignore_in_git, require_new_folder
from politicit.platforms.codabench.api import ENDED, FINISHED, Api
from politicit.platforms.codabench.connection import ServerError
from politicit.platforms.codabench.fetched import (
    INDEX,
    OUTPUT,
    RECORD,
    SUBMISSION,
    Fetched,
    is_fetched,
    read_saved,
)
from politicit.platforms.codabench.hosted import EVALUATION, Hosted, Json
from politicit.saving import save
from politicit.wording import printable

CONNECTIONS = 8
STAMP = re.compile(r"/\d{4}-\d\d-\d\d-(\d{9,11})/")  # Storage paths hold the server's time.

Progress = Callable[[Iterator[Fetched], int], Iterable[Fetched]]


@dataclass(frozen=True)
class Result:
    """The ids of the submissions that are saved, by what is still missing of them."""

    ended: list[int]
    running: list[int]
    without_file: list[int]


def fetch(api: Api, hosted: Hosted, out: Path, progress: Progress) -> Result:
    """Save the submissions in `out`, with an index of what only the server knows about them."""
    phase = hosted.phases[EVALUATION]["id"]
    index = _earlier_index(out, {"url": api.url, "competition": hosted.id, "phase": phase})
    listed = [run for run in api.submissions(phase, deleted_too=True) if not is_sample(run, hosted)]
    # Only the leaderboard names an organization, and a rerun drops it.
    owners = {run["id"]: run["owner"] for run in listed}
    index["deadline"] = hosted.phases[EVALUATION]["end"]
    denied = [person for person in api.participants(hosted.id) if person["status"] == "denied"]
    index["unranked"] = {person["username"]: "the account was denied" for person in denied}
    index["unranked"] |= dict.fromkeys(hosted.organizers, "the account is an organizer's")
    for row in api.leaderboard(phase):
        team = row.get("organization")
        if team and row["id"] in owners:
            index["organizations"][owners[row["id"]]] = _team_name(team, index["organization_ids"])
    # The index comes first, so that `rank` refuses a folder that lacks any of these.
    index["submissions"] = sorted({*index["submissions"], *map(int, owners)})
    out.mkdir(parents=True, exist_ok=True)
    ignore_in_git(out)
    save({out / INDEX: json.dumps(index, indent=2).encode()})

    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        saving = pool.map(lambda run: _save(api, run, out / str(int(run["id"]))), listed)
        records = list(progress(saving, len(listed)))
    finally:
        pool.shutdown(cancel_futures=True)
    # One that was removed from the server before it could be saved.
    index["submissions"] = [n for n in index["submissions"] if (out / str(n) / RECORD).is_file()]
    save({out / INDEX: json.dumps(index, indent=2).encode()})
    return Result(
        [run.id for run in records if run.status in ENDED],
        [run.id for run in records if run.status not in ENDED],
        [run.id for run in records if not (out / str(run.id) / SUBMISSION).is_file()],
    )


def _earlier_index(out: Path, identity: dict[str, Any]) -> dict[str, Any]:
    if not is_fetched(out):
        require_new_folder(out)
        return identity | {"organizations": {}, "organization_ids": {}, "submissions": []}
    try:
        index: dict[str, Any] = json.loads((out / INDEX).read_bytes())
        if all(index[key] == value for key, value in identity.items()):
            return index
    except (ValueError, KeyError, TypeError):
        pass
    raise PoliticitError(f"{printable(str(out))} is another competition's. Name a new folder.")


def _team_name(team: Json | str, names: dict[str, str]) -> str:
    """An organization's name. If another in `names` has that too, its id follows it."""
    if isinstance(team, str):
        return team
    key, name = str(team.get("id")), team["name"]
    if key not in names:
        names[key] = f"{name} ({key})" if name in names.values() else name
    return names[key]


def _save(api: Api, listed: Json, folder: Path) -> Fetched:
    """Save whatever the folder lacks of one submission, and its record."""
    now = Fetched(
        int(listed["id"]),
        str(listed["owner"]),
        str(listed.get("filename") or ""),
        str(listed["status"]),
        str(listed["created_when"]),
        deleted=bool(listed.get("is_soft_deleted")),
    )
    try:
        earlier = read_saved(folder)
    except (OSError, ValueError, TypeError):
        earlier = None
    wanted = {SUBMISSION: "data_file"}
    if now.status == FINISHED:
        wanted[OUTPUT] = "scoring_result"
    lacking = {name: key for name, key in wanted.items() if not (folder / name).is_file()}
    if earlier and (now.deleted or (earlier.status == now.status and not lacking)):
        return earlier
    files = {}
    try:
        details = {} if now.deleted else api.details(now.id)
        for name, key in lacking.items():
            data = api.connection.download(details[key]) if details.get(key) else b""
            if data:  # A file that was never written is an empty download.
                files[folder / name] = data
    except ServerError as error:
        if error.status != 404:
            raise
        details = {}
    paths = {key: urlsplit(value).path for key, value in details.items() if isinstance(value, str)}
    starts = filter(None, (_stamp(path) for key, path in paths.items() if key.endswith("_result")))
    stored = paths.get("data_file", "")
    record = replace(
        now, uploaded=_stamp(stored), started=min(starts, default=""), stored_as=stored
    )
    record = replace(earlier, status=now.status) if earlier and not details else record
    save(files | {folder / RECORD: json.dumps(asdict(record), indent=2).encode()})
    return record


def _stamp(path: str) -> str:
    match = STAMP.search(path)
    return datetime.fromtimestamp(int(match[1]), UTC).isoformat() if match else ""
