"""What an overview paper says beyond the ranks: who took part, and where the systems fail."""

from collections.abc import Iterator, Mapping

import numpy as np

from politicit.config.subtask import Subtask
from politicit.config.task import Measure, Task
from politicit.kinds.codes import NOT_ENTERED, Codes
from politicit.ranking.board import Board
from politicit.ranking.entrants import Entrant
from politicit.ranking.result import Ranking
from politicit.ranking.runs import Run, Status
from politicit.scoring.scores import Confusion

MOST_HARD_ITEMS = 1_000  # For each subtask and test set.


def participation(ranking: Ranking, board: Board) -> dict[str, int]:
    """How many teams and runs entered anything that the board averages, baselines aside."""
    overall = board is ranking.overall
    runs = []
    for run in ranking.runs:
        if run.team.baseline or run.status not in (Status.COUNTED, Status.SUPERSEDED):
            continue
        if overall or _entered_any(run, board.measure, ranking.task):
            runs.append(run)
    counted = sum(run.status is Status.COUNTED for run in runs)
    if len(board.measure.cells) == 1 and not overall:
        counted = len(board.ranked)
    return {
        "teams": len({run.team for run in runs}),
        "valid_runs": len(runs),
        "counted_runs": counted,
    }


def _entered_any(run: Run, measure: Measure, task: Task) -> bool:
    if run.scores is None:
        return len(task.parts) == 1  # It was never read, but it can only have entered that.
    return any(cell in run.scores.cells for cell in measure.cells)


def pooled(entrant: Entrant, measure: Measure) -> list[Confusion]:
    """For each subtask in the measure, its confusions over the measure's test sets."""
    scores = entrant.scores
    by_subtask: dict[int, list[Confusion]] = {}
    for cell in scores.cells_of(measure):
        by_subtask.setdefault(cell.subtask, []).append(scores.confusion(cell))
    sums = []
    for position, confusions in by_subtask.items():
        subtask = scores.task.subtasks[position] if confusions[1:] else confusions[0].subtask
        truth = [_in_columns_of(subtask, part.subtask, part.truth) for part in confusions]
        said = [_in_columns_of(subtask, part.subtask, part.said) for part in confusions]
        sums.append(Confusion(subtask, np.concatenate(truth), np.concatenate(said)))
    return sums


def _in_columns_of(whole: Subtask, as_asked: Subtask, codes: Codes) -> Codes:
    """One test set's codes, with NOT_ENTERED in the columns that are not asked there."""
    names = {column.name for column in as_asked.kind.columns}
    asked = [column.name in names for column in whole.kind.columns]
    widened = np.full((len(codes), len(asked)), NOT_ENTERED, codes.dtype)
    widened[:, asked] = codes
    return widened


def hardest_items(ranking: Ranking, texts: Mapping[str, str]) -> Iterator[list[object]]:
    """A header, then the items that over half of the teams got wrong, each team by its best run."""
    gold, task = ranking.gold, ranking.task
    ids = np.array(list(gold.ids), object)
    yield ["subtask", task.id_column, "teams_wrong", "teams", "gold", "commonest_mistake", "text"]
    boards = {}
    for board in ranking.boards:
        if len(board.measure.cells) == 1 and board.ranked:
            boards[board.measure.cells[0]] = board
    for cell, board in boards.items():
        kind, truth = task.subtask_in(cell).kind, gold.cell(cell)
        best = {}
        for standing in reversed(board.ranked):  # So that a team's best run is the one that stays.
            best[standing.entrant.team] = standing.entrant.runs[cell]
        said = np.array([run.predictions.cell(cell) for run in best.values() if run.predictions])
        wrong = kind.is_wrong(truth, said)
        teams_wrong = wrong.sum(axis=0)
        items = ids[gold.set_rows[cell.test_set]]
        hard = np.flatnonzero(2 * teams_wrong > len(said))
        hardest_first = sorted(hard, key=lambda row: (-teams_wrong[row], items[row]))
        for row in hardest_first[:MOST_HARD_ITEMS]:
            yield [
                task.cell_title(cell),
                items[row],
                int(teams_wrong[row]),
                len(said),
                kind.text_of(truth[row]),
                kind.text_of(kind.typical(said[wrong[:, row], row])),
                texts.get(items[row], ""),
            ]
