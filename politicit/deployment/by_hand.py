"""What the API cannot change without the risk of deleting something, so that it is only named."""

from collections.abc import Iterator

from politicit.config.task import Task
from politicit.deployment.results_page import TITLES
from politicit.deployment.site import Site
from politicit.deployment.target import Target
from politicit.errors import PoliticitError
from politicit.platforms.codabench.hosted import Hosted
from politicit.wording import listing

SORTINGS = {"asc": "ascending", "desc": "descending"}


def to_do_by_hand(site: Site, target: Target) -> Iterator[str]:
    hosted, manifest = site.hosted, target.manifest
    board = manifest["leaderboards"][0]
    wanted = [(column["key"], column["title"]) for column in board["columns"]]
    if [(column["key"], column["title"]) for column in hosted.columns] != wanted:
        columns = listing([f"{key} ({title})" for key, title in wanted], 50)
        yield f"Under Edit, Leaderboard, make the columns {columns}."
    sorting = board["columns"][0]["sorting"]
    if any(column["sorting"] != sorting for column in hosted.columns):
        yield f"Under Edit, Leaderboard, set every column's sorting to {SORTINGS[sorting]}."
    if hosted.data["leaderboards"][0]["submission_rule"] != board["submission_rule"]:
        yield f"Under Edit, Leaderboard, choose the submission rule {board['submission_rule']}."
    if bool(manifest.get("queue")) != bool(hosted.data.get("queue")):
        yield "Under Edit, Details, choose the queue that the configuration names, or none."
    if site.record.logo not in ("", target.logo):
        yield "Under Edit, Details, upload the new logo."
    ours = {*TITLES, *(page["title"] for page in manifest["pages"])}
    extra = [title for title in hosted.pages if title not in ours]
    if extra:
        yield f"Only the server has the pages {listing(extra)}. They stay, unless you delete them."


def require_scored_columns(hosted: Hosted, task: Task) -> None:
    written = [measure.key for measure in task.measures]
    lost = [column["key"] for column in hosted.columns if column["key"] not in written]
    if lost:
        raise PoliticitError(
            f"The leaderboard has columns that this task does not score: {listing(lost)}. A "
            "missing score is ranked first, so nothing was changed. Under Edit, Leaderboard, "
            f"give the columns the keys {listing(written, 50)}, and deploy again."
        )
