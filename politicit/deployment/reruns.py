"""Making the leaderboard show the official ranking, by rerunning the runs that counted."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from politicit.errors import CheckError, PoliticitError, Problem
from politicit.platforms.codabench.api import ENDED, FINISHED, Api, Hosted, Json, scores_of
from politicit.scoring.signature import signature
from politicit.tables.labels import Labels
from politicit.wording import printable

TOLERANCE = 1e-9  # The server keeps ten decimals.


@dataclass(frozen=True)
class Counted:
    """An account's counted run, with the scores that `rank` gave it."""

    id: int
    scores: dict[str, float]


def read_counted(path: Path, gold: Labels) -> dict[str, Counted]:
    """By account: its counted run, or the best of them."""
    try:
        content = json.loads(path.read_bytes())
        signed = content["signature"].split("|")
        runs = [
            (own["account"], Counted(int(own["id"]), dict(own["scores"])))
            for own in content["inputs"]
            if own["status"] == "counted" and own["id"]
        ]
        runs.sort(key=lambda run: float(next(iter(run[1].scores.values()))))
    except (ValueError, KeyError, TypeError, AttributeError, StopIteration, RecursionError):
        raise PoliticitError(
            f"{printable(str(path))} is not a ranking.json with submission ids. Run "
            "`politicit rank` on what `politicit fetch` saved."
        ) from None
    if not set(signature(gold.task, gold).split("|")[1:]) <= set(signed):
        raise PoliticitError(
            f"{printable(str(path))} was made with other gold labels or another task than this "
            "deployment's. Run `politicit rank` again."
        )
    return dict(runs)


def require_known(api: Api, phase: Json, counted: dict[str, Counted]) -> None:
    owners = {own["id"]: own["owner"] for own in api.submissions(phase["id"])}
    if strange := [run.id for account, run in counted.items() if owners.get(run.id) != account]:
        raise PoliticitError(
            f"The ranking counts submission {strange[0]}, which Evaluation on this server does not "
            "have from that account. Fetch into a new folder, and rank again."
        )


def rerun(api: Api, hosted: Hosted, phase: Json, counted: dict[str, Counted]) -> Iterator[str]:
    """A line for each account. Raises CheckError if the leaderboard then differs."""
    keys = [column["key"] for column in hosted.columns]
    for own in api.submissions(phase["id"]):  # Reruns from a deployment that was cut off.
        if own["status"] not in ENDED:
            api.outcome(own["id"], len(keys))

    def differing() -> dict[str, Json | None]:
        """The accounts whose leaderboard entry lacks their counted scores, and that entry."""
        shown = _on_the_board(api, phase)
        return {
            a: shown.get(a) for a, run in counted.items() if not _agrees(shown.get(a), run, keys)
        }

    sent = {own["id"]: own for own in api.submissions(phase["id"])}
    reruns = {account: api.rerun(phase["id"], sent[counted[account].id]) for account in differing()}
    ended = {account: api.outcome(number, len(keys)) for account, number in reruns.items()}
    left = differing()
    for account in sorted(counted.keys() - left.keys()):
        run = counted[account]
        yield (
            f"{account}: submission {run.id}, {keys[0]} {run.scores[keys[0]]:.6f}, as on the "
            "leaderboard"
        )
    for account in sorted(_on_the_board(api, phase).keys() - counted.keys()):
        yield (
            f"{account} is on the leaderboard, but has no run that counts. Removing it would "
            "delete the run."
        )
    if left:
        problems = [_cause(a, counted[a], shown, ended.get(a), keys) for a, shown in left.items()]
        raise CheckError(
            "The leaderboard differs from the ranking, which stays the official one", problems
        )


def _on_the_board(api: Api, phase: Json) -> dict[str, Json]:
    """By account. The list of submissions has the scores unrounded."""
    held = {own["id"] for own in api.leaderboard(phase["id"])}
    return {own["owner"]: own for own in api.submissions(phase["id"]) if own["id"] in held}


def _agrees(submission: Json | None, run: Counted, keys: list[str]) -> bool:
    scores = scores_of(submission)
    return all(key in scores and abs(scores[key] - run.scores[key]) < TOLERANCE for key in keys)


def _cause(
    account: str, run: Counted, shown: Json | None, ended: Json | None, keys: list[str]
) -> Problem:
    scores = scores_of(shown)
    key = next(k for k in keys if not _agrees(shown, run, [k]))
    has = f"{scores[key]:.6f}" if key in scores else "nothing"
    found = printable(
        f"{account}: it shows {has} for {key}; submission {run.id} has {run.scores[key]:.6f}."
    )
    if ended and ended["status"] != FINISHED:
        return Problem(
            found, f"Its rerun, {ended['id']}, failed. Read its log on the site, and deploy again."
        )
    if ended and not _agrees(ended, run, keys):
        return Problem(
            found, "Its rerun scored differently: code is trained again, and may have no seed."
        )
    other = f"submission {shown['id']}" if shown else "no entry"
    return Problem(
        found, f"The leaderboard keeps {other}, as the best one or as the one that ended last."
    )
