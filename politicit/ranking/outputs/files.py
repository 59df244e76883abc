"""Every file that `politicit rank` writes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
from matplotlib.ticker import MaxNLocator

from politicit.markup import table
from politicit.ranking.board import Board
from politicit.ranking.outputs import plain
from politicit.ranking.outputs.analysis import hardest_items, participation
from politicit.ranking.outputs.figures import CONFUSIONS, figures
from politicit.ranking.outputs.paper import PRIVATE, Rows, paper_files
from politicit.ranking.outputs.rows import as_strings, fields
from politicit.ranking.result import Ranking
from politicit.ranking.runs import Status
from politicit.saving import spreadsheet_bytes
from politicit.scoring import report
from politicit.scoring.confusion_tables import confusion_table
from politicit.scoring.significance import ALPHA
from politicit.tables.distribution import distribution
from politicit.tables.labels import Labels
from politicit.wording import capitalized


def ranking_files(
    ranking: Ranking,
    title: str,
    track_title: str,
    splits: Mapping[str, Labels],
    texts: Mapping[str, str],
    corpus: Mapping[str, Rows],
    changes: Sequence[str],
) -> dict[str, bytes]:
    """The files by path. Only those under PRIVATE say anything of single items.

    `splits` are the other sets' labels. If the gold stays private, so does whatever counts its
    classes.
    """
    public_labels = labels = distribution({**splits, "Test": ranking.gold}, shares=True)
    if ranking.gold_stays_private:
        public_labels = distribution(splits, shares=True) if splits else []
    for_the_paper = paper_files(ranking, title, track_title, labels, public_labels, corpus)
    for_the_paper |= figures(ranking)
    if ranking.gold_stays_private:
        for_the_paper[f"{PRIVATE}/{CONFUSIONS}"] = for_the_paper.pop(CONFUSIONS)
    return {
        "ranking.json": plain.as_json(ranking, changes),
        "ranking.csv": plain.as_csv(ranking),
        "boards.csv": plain.boards_csv(ranking),
        "ranking.html": _page(ranking, title, public_labels, changes),
        **for_the_paper,
        f"{PRIVATE}/.gitignore": b"*\n",
        f"{PRIVATE}/hardest_items.csv": spreadsheet_bytes(hardest_items(ranking, texts)),
    }


def _page(ranking: Ranking, title: str, labels: list[list[str]], changes: Sequence[str]) -> bytes:
    source = Path(__file__).with_name("ranking.html.jinja").read_text(encoding="utf-8")
    page: str = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined).render(
        ranking=ranking,
        title=title,
        task=ranking.task,
        board_table=lambda board: table(*as_strings(fields(ranking, board))),
        participation=participation(ranking, ranking.overall),
        counted=[run for run in ranking.runs if run.status is Status.COUNTED],
        labels=labels,
        changes=changes,
        report=report,
        confusion_table=confusion_table,
        table=table,
        ticks=_ticks,
        capitalized=capitalized,
        alpha=ALPHA,
    )
    return page.encode("ascii", "xmlcharrefreplace")


def _ticks(board: Board) -> list[float]:
    """Round values that span the board's scores and intervals."""
    ends = []
    for standing in board.standings:
        ends += [standing.score, *(standing.intervals[board.measure.key] or ())]
    locator = MaxNLocator(5, steps=[1, 2, 5, 10])
    # Adding 0 turns -0.0 into 0.0.
    return [round(tick, 9) + 0 for tick in locator.tick_values(min(ends) - 1e-3, max(ends))]
