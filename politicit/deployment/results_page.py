"""The Results page on the site. It holds scores only, so it may be out before the labels."""

from collections.abc import Collection

from politicit.config.task import Task
from politicit.deployment.official import Official, Place
from politicit.deployment.site import Site
from politicit.markup import table, tag
from politicit.platforms.portable import portable
from politicit.scoring.scores import DECIMALS
from politicit.wording import capitalized

TITLES = ("Results", "Official results")  # The second, if another page has the first.
MARK = "These are the official results."
ABOUT = (
    f"{MARK} On the leaderboard, a line shows the team's official scores, "
    "not those of one upload. They stand on the line of the account that sent the team's best "
    "counted run. The worst possible score stands wherever a team is on no board, and on the lines "
    "of its other accounts and of accounts that are not ranked."
)


def published_title(site: Site) -> str:
    """The title of the page with the official results; nothing until they are out."""
    for title in TITLES:
        if MARK in site.hosted.pages.get(title, ""):
            return title
    return ""


def results_title(site: Site, taken: Collection[str]) -> str:
    """The title for that page. `taken` are those of the folder's own pages."""
    is_taken = TITLES[0] in taken or TITLES[0] in site.hosted.pages
    is_edited = f"page.{TITLES[0]}" in site.record.deployed and TITLES[0] not in taken
    return published_title(site) or (TITLES[1] if is_taken and not is_edited else TITLES[0])


def results_page(official: Official, task: Task) -> str:
    """A table for each board that has any line."""
    blocks = [tag("h1", "Results"), tag("p", ABOUT)]
    for metric, paragraphs in task.explanations(task.measures[0]).items():
        blocks.append(tag("p", f"{metric}: {' '.join(paragraphs)}"))
    for measure in task.shown_measures:
        places = official.boards[measure.key]
        if places:
            is_overall = measure is task.measures[0] and len(measure.cells) > 1
            header = ["Rank", "Team", capitalized(measure.metric_title), "95% interval"]
            blocks.append(tag("h2", "Overall" if is_overall else measure.title))
            blocks.append(table([header, *map(_row, places)], 2, inline=True))
    return portable("\n".join(blocks))


def _row(place: Place) -> list[str]:
    name = place.name if place.rank else f"{place.name} (baseline)"
    interval = " to ".join(f"{end:.3f}" for end in place.interval)
    return [str(place.rank or "-"), name, f"{place.score:.{DECIMALS}f}", interval or "-"]
