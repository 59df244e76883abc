"""A board's rows, which the terminal, the page, LaTeX, JSON and CSV all render.

To add a column to the tables, add a line to `_row`. A field of the JSON goes in `record`,
and plain.py picks the CSV's columns from those.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from politicit.ranking.board import Board, Standing
from politicit.ranking.entrants import Entrant
from politicit.ranking.result import Ranking
from politicit.scoring.scores import DECIMALS
from politicit.wording import capitalized, span

MOST_SIDE_COLUMNS = 8


@dataclass(frozen=True)
class Field:
    """One cell of a board's table."""

    heading: str
    text: str
    is_name: bool = False
    """Whether it stands flush left."""
    best: bool = False
    rank: int | None = None
    """Shown in brackets."""
    level_with_winner: bool = False

    def __str__(self) -> str:
        return f"{self.text} ({self.rank})" if self.rank else self.text


def fields(ranking: Ranking, board: Board, *, paper: bool = False) -> list[list[Field]]:
    """A row for each standing. A paper has less room."""
    tagged = any(tag(standing.entrant) for standing in board.standings)
    return [list(_row(ranking, board, standing, tagged, paper)) for standing in board.standings]


def as_strings(rows: list[list[Field]]) -> tuple[list[list[str]], int]:
    """The rows under their header, and how many columns are names."""
    header = [field.heading for field in rows[0]]
    body = [list(map(str, row)) for row in rows]
    return [header, *body], sum(field.is_name for field in rows[0])


def _row(
    ranking: Ranking, board: Board, standing: Standing, tagged: bool, paper: bool
) -> Iterator[Field]:
    task, measure = ranking.task, board.measure
    yield Field("Rank", str(standing.rank or "-"), is_name=True)
    name = standing.name
    if not standing.rank and not paper:
        name += " (baseline)"
    is_level = standing.name in (board.level_with_winner or ())
    yield Field("Team", name, is_name=True, level_with_winner=is_level)
    if tagged:
        yield Field("Tag", tag(standing.entrant), is_name=True)
    heading = "Mean" if measure.title == "Mean" else capitalized(measure.metric_title)
    decimals = 4 if paper else DECIMALS
    yield Field(heading, f"{standing.score:.{decimals}f}", best=standing.rank == 1)
    interval = standing.intervals[measure.key]
    yield Field("95% interval", span(*interval) if interval else "-")
    if not paper:
        ends = dict.fromkeys(standing.rank_interval or ())  # One number if the two are equal.
        yield Field("Ranks", "-".join(map(str, ends)))
    if board is ranking.overall:
        for other in side_boards(ranking, paper=paper):
            rank, score = other.rank_of(standing.entrant), standing.entrant.scores.of(other.measure)
            yield Field(task.heading(other.measure), f"{score:.4f}", best=rank == 1, rank=rank)


def side_boards(ranking: Ranking, *, paper: bool) -> list[Board]:
    """The boards whose scores the overall table shows too: all, or those of whole subtasks."""
    task = ranking.task
    measures = task.shown_measures[1:]
    boards = [board for board in ranking.boards if board.measure in measures and board.standings]
    if len(boards) <= MOST_SIDE_COLUMNS and not paper:  # That has a table of test sets.
        return boards
    return [board for board in boards if len(board.measure.cells) == len(task.set_names)]


def tag(entrant: Entrant) -> str:
    """The teams table's tags for the entrant's runs, joined."""
    return ", ".join(sorted({run.team.tag for run in entrant.runs.values()} - {""}))


def record(ranking: Ranking, board: Board, standing: Standing) -> dict[str, Any]:
    """A standing as data. On the overall board it has every score."""
    entrant = standing.entrant
    data: dict[str, Any] = {"team": standing.name, "rank": standing.rank}
    if board is ranking.overall:
        for measure in ranking.task.measures:
            data[measure.key] = entrant.scores.of(measure) if entrant.scores.has(measure) else None
        data["intervals"] = standing.intervals
        if standing.rank:
            entered = [other for other in ranking.boards if entrant.scores.has(other.measure)]
            data["ranks"] = {other.measure.key: other.rank_of(entrant) for other in entered}
    data |= {"score": standing.score, "interval": standing.intervals[board.measure.key]}
    if standing.rank:
        data |= {
            "rank_interval": standing.rank_interval,
            "p": standing.p,
            "p_holm": standing.p_holm,
        }
    files = list(dict.fromkeys(run.entry.name for run in entrant.runs.values()))
    return data | {"entered_by": entrant.team.name, "tag": tag(entrant), "files": files}
