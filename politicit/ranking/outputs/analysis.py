"""What an overview paper says beyond the ranks: who took part, and where the systems fail."""

from collections.abc import Iterator, Mapping

import numpy as np

from politicit.config.task import Measure, Task
from politicit.ranking.board import Board
from politicit.ranking.entrants import Entrant
from politicit.ranking.result import Ranking
from politicit.ranking.runs import Run, Status
from politicit.scoring.scores import Confusion

MOST_HARD_ITEMS = 1_000  # For each subtask and test set.


def participation(ranking: Ranking, board: Board) -> dict[str, int]:
    """How many teams and runs entered anything that the board averages, baselines aside."""
    overall = board is ranking.overall
    runs = [
        run
        for run in ranking.runs
        if run.status in (Status.COUNTED, Status.SUPERSEDED) and not run.team.baseline
        if overall or _entered_any(run, board.measure, ranking.task)
    ]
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
        return not task.partial_entries
    return any(cell in run.scores.cells for cell in measure.cells)


def pooled(entrant: Entrant, measure: Measure) -> list[Confusion]:
    """For each subtask in the measure, its confusions over the measure's test sets."""
    scores = entrant.scores
    matrices: dict[int, list[Confusion]] = {}
    for cell in scores.cells_of(measure):
        matrices.setdefault(cell.subtask, []).append(scores.confusion(cell))
    return [
        Confusion(own[0].subtask, np.sum([c.matrix for c in own], axis=0))
        for own in matrices.values()
    ]


def hardest_items(ranking: Ranking, texts: Mapping[str, str]) -> Iterator[list[object]]:
    """A header, then the items that over half of the teams got wrong, each team by its best run."""
    gold, task = ranking.gold, ranking.task
    ids = np.array(list(gold.ids), object)
    yield ["subtask", task.id_column, "teams_wrong", "teams", "gold", "commonest_mistake", "text"]
    boards = {
        b.measure.cells[0]: b for b in ranking.boards if len(b.measure.cells) == 1 and b.ranked
    }
    for cell, board in boards.items():
        subtask, truth = task.subtasks[cell.subtask], gold.cell(cell)
        best = {own.entrant.team: own.entrant.runs[cell] for own in reversed(board.ranked)}
        said = np.array([run.predictions.cell(cell) for run in best.values() if run.predictions])
        wrong = (said != truth).any(axis=2)
        if subtask.unscored:
            wrong &= truth[:, 0] < len(subtask.labels)
        teams, names = wrong.sum(axis=0), ids[gold.set_rows[cell.test_set]]
        hard = sorted(np.flatnonzero(2 * teams > len(said)), key=lambda at: (-teams[at], names[at]))
        for at in hard[:MOST_HARD_ITEMS]:
            mistakes, times = np.unique(said[wrong[:, at], at], axis=0, return_counts=True)
            labels = [subtask.label_of(codes) for codes in (truth[at], mistakes[times.argmax()])]
            counts = int(teams[at]), len(said)
            yield [task.cell_title(cell), names[at], *counts, *labels, texts.get(names[at], "")]
