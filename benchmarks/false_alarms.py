"""How often `rank` tells some pair apart among teams that are all equally good."""

import numpy as np

from politicit.config.subtask import Subtask
from politicit.config.task import Task
from politicit.metrics import METRICS
from politicit.scoring.figures import Prepared
from politicit.scoring.scores import compare
from politicit.scoring.significance import ALPHA, PairedTests, run_tests
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels

ITEMS = 500
TRIALS = {5: 1_000, 30: 500, 200: 100}
SUBTASKS = {
    0.5: Subtask("y", "accuracy", ("0", "1"), metric=METRICS["accuracy"]),
    0.05: Subtask("y", "F1 of a class of 5%", ("0", "1"), scored_labels=("1",)),
}


def shows_a_difference(task: Task, share: float, teams: int, random: np.random.Generator) -> bool:
    """Each team knows half of the labels, and gives the other items a label at random."""
    ids = Ids(map(str, range(ITEMS)))
    truth = (random.random((ITEMS, 1)) < share).astype(np.int16)
    gold, runs = Labels.in_one_set(task, ids, truth), []
    for _ in range(teams):
        guesses = (random.random(truth.shape) < share).astype(np.int16)
        runs.append(
            Labels.in_one_set(task, ids, np.where(random.random(truth.shape) < 0.5, guesses, truth))
        )
    figures = [((run, task.cells[0]),) for run in runs]
    prepared = Prepared(gold, figures)
    tests = PairedTests(prepared, figures, [compare(gold, run).mean for run in runs])
    run_tests(prepared, [tests])
    return bool(np.nanmin(tests.p_values()[1]) < ALPHA)


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    for positive_share, subtask in SUBTASKS.items():
        for size, trials in TRIALS.items():
            arguments = Task("id", (subtask,)), positive_share, size, generator
            alarms = sum(shows_a_difference(*arguments) for _ in range(trials))
            print(f"{subtask.title}, {size} teams: {alarms} of {trials} trials", flush=True)
