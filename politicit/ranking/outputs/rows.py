"""A board's rows, which the terminal, the page, LaTeX, JSON and CSV all render.

To add a column to the tables, add a line to `_entries`. A field of the JSON goes in `record`,
and plain.py picks the CSV's columns from those.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from politicit.ranking.board import Board, Standing
from politicit.ranking.entrants import Entrant
from politicit.ranking.result import Ranking
from politicit.scoring.scores import DECIMALS
from politicit.wording import capitalized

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
        return self.text + f" ({self.rank})" * bool(self.rank)


def fields(ranking: Ranking, board: Board, *, paper: bool = False) -> list[list[Field]]:
    """A row for each standing. A paper has less room."""
    tagged = any(tag(own.entrant) for own in board.standings)
    return [list(_entries(ranking, board, own, tagged, paper)) for own in board.standings]


def as_strings(rows: list[list[Field]]) -> tuple[list[list[str]], int]:
    """The rows under their header, and how many columns are names."""
    header = [field.heading for field in rows[0]]
    return [header, *(list(map(str, row)) for row in rows)], sum(f.is_name for f in rows[0])


def _entries(
    ranking: Ranking, board: Board, own: Standing, tagged: bool, paper: bool
) -> Iterator[Field]:
    task, measure = ranking.task, board.measure
    yield Field("Rank", str(own.rank or "-"), is_name=True)
    name = own.name + " (baseline)" * (not own.rank and not paper)
    is_level = own.name in (board.level_with_winner or ())
    yield Field("Team", name, is_name=True, level_with_winner=is_level)
    if tagged:
        yield Field("Tag", tag(own.entrant), is_name=True)
    heading = "Mean" if measure.title == "Mean" else capitalized(measure.metric_title)
    yield Field(heading, f"{own.score:.{4 if paper else DECIMALS}f}", best=own.rank == 1)
    interval = own.intervals[measure.key]
    yield Field("95% interval", "{:.3f}-{:.3f}".format(*interval) if interval else "-")
    if not paper:
        yield Field("Ranks", "-".join(map(str, dict.fromkeys(own.rank_interval or ()))))
    for other in _side_boards(ranking) if board is ranking.overall else ():
        rank, score = other.rank_of(own.entrant), own.entrant.scores.of(other.measure)
        yield Field(task.heading(other.measure), f"{score:.4f}", best=rank == 1, rank=rank)


def _side_boards(ranking: Ranking) -> list[Board]:
    """The boards whose scores the overall table shows too: all, or those of whole subtasks."""
    task = ranking.task
    boards = [b for b in ranking.boards if b.measure in task.shown_measures[1:] and b.standings]
    whole = [board for board in boards if len(board.measure.cells) == len(task.set_names)]
    return boards if len(boards) <= MOST_SIDE_COLUMNS else whole


def tag(entrant: Entrant) -> str:
    return ", ".join(sorted({run.team.tag for run in entrant.runs.values()} - {""}))


def record(ranking: Ranking, board: Board, own: Standing) -> dict[str, Any]:
    """A standing as data. On the overall board it has every score."""
    entrant = own.entrant
    data: dict[str, Any] = {"team": own.name, "rank": own.rank}
    if board is ranking.overall:
        for measure in ranking.task.measures:
            data[measure.key] = entrant.scores.of(measure) if entrant.scores.has(measure) else None
        data["intervals"] = own.intervals
        if own.rank:
            entered = [other for other in ranking.boards if entrant.scores.has(other.measure)]
            data["ranks"] = {other.measure.key: other.rank_of(entrant) for other in entered}
    data |= {"score": own.score, "interval": own.intervals[board.measure.key]}
    if own.rank:
        data |= {"rank_interval": own.rank_interval, "p": own.p, "p_holm": own.p_holm}
    files = list(dict.fromkeys(run.entry.name for run in entrant.runs.values()))
    return data | {"entered_by": entrant.team.name, "tag": tag(entrant), "files": files}
