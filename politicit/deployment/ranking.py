"""Which ranking a deployment keeps the leaderboard to: a new one, or the one that is out."""

import hashlib
from pathlib import Path

from politicit.data.tracks import Track
from politicit.deployment import releases
from politicit.deployment.official import Official, read_official
from politicit.deployment.record import relative_path
from politicit.deployment.site import Site
from politicit.errors import PoliticitError
from politicit.wording import listing


def new_ranking(site: Site, track: Track, path: Path) -> tuple[Official, list[str]]:
    """The ranking in a file, and notes on it."""
    if not (site.exists and track.data.evaluation):
        raise PoliticitError("--ranking needs a running competition, and its test set.")
    official = _read(path, track)
    people = site.api.participants(site.hosted.id)
    denied = {person["username"] for person in people if person["status"] == "denied"}
    ranked = [line.account for line in official.lines if line.account in denied]
    if not ranked:
        return official, []
    note = (
        f"The ranking has the denied accounts {listing(ranked)}. If it should not, run "
        "`politicit fetch` and `politicit rank` again."
    )
    return official, [note]


def published_ranking(site: Site, track: Track) -> tuple[Official | None, list[str]]:
    """The ranking that is out, if its file is as it was, and notes."""
    path = site.folder / site.record.ranking
    if not (site.exists and track.data.evaluation and path.is_file()):
        return None, []
    if _digest(path) != site.record.ranking_digest:
        return None, []
    if not releases.has_closed(site, track.competition):
        return None, []
    try:
        return _read(path, track), []
    except PoliticitError as error:
        return None, [f"The published ranking no longer fits: {error}"]


def record_ranking(site: Site, path: Path) -> None:
    site.record.ranking = relative_path(path, site.folder)
    site.record.ranking_digest = _digest(path)


def _read(path: Path, track: Track) -> Official:
    assert track.data.evaluation
    gold = track.data.evaluation.counted().gold
    return read_official(path, gold, secret=track.competition.gold_stays_private)


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
