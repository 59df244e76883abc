"""An example of each metric for the Evaluation page, worked out by the scorer itself."""

from dataclasses import dataclass

import numpy as np

from politicit.config.task import Subtask, Task
from politicit.metrics import Metric
from politicit.scoring.scores import Confusion, Scores, scored


@dataclass(frozen=True)
class WorkedExample:
    """A score and the counts behind it, for a group of subtasks that are scored alike."""

    subtasks: list[Subtask]
    score: float
    confusion: Confusion | None
    """Of invented items. An own metric has none: its score is the sample submission's."""

    @property
    def size(self) -> int:
        """How many invented items there are."""
        assert self.confusion is not None
        matrix = self.confusion.matrix
        return int((matrix[0] if self.subtasks[0].columns else matrix).sum())

    @property
    def rows(self) -> list[list[object]]:
        """Class, gold, predicted, correct, precision, recall and F1."""
        assert self.confusion is not None
        counts, classes = self.confusion.counts, self.subtasks[0].classes
        rows = []
        for code, figures in enumerate(
            zip(counts.precision, counts.recall, counts.f1, strict=True)
        ):
            if counts.gold[code]:
                row = [classes[code], counts.gold[code], counts.predicted[code], counts.hits[code]]
                rows.append(row + [f"{figure:.4f}" for figure in figures])
        return rows


def worked_examples(task: Task, sample: Scores) -> list[WorkedExample]:
    """An example for each way of scoring. `sample` has the sample submission's scores."""
    alike: dict[object, list[Subtask]] = {}
    for subtask in task.subtasks:
        scoring = subtask.metric, subtask.scored_labels, subtask.unscored, subtask.columns
        alike.setdefault(scoring, []).append(subtask)
    examples = []
    for subtasks in alike.values():
        first = subtasks[0]
        if isinstance(first.metric, Metric):
            confusion = invented_confusion(first)
            score = float(first.metric.of_counts(scored(first, confusion.counts)))
            examples.append(WorkedExample(subtasks, score, confusion))
        else:
            examples.append(WorkedExample(subtasks, sample.as_dict()[first.key], None))
    return examples


def invented_confusion(subtask: Subtask) -> Confusion:
    """Ten items in two classes, and one more in each further class that is always averaged."""
    size = len(subtask.classes)
    if subtask.columns:
        outcomes = np.array([[2, 1, 2, 5], [5, 2, 1, 2], [1, 0, 1, 8]])
        return Confusion(subtask, outcomes[np.arange(size) % len(outcomes)])
    named = [subtask.labels.index(label) for label in subtask.scored_labels]
    order = [*named, *(code for code in range(size) if code not in named)]
    matrix = np.zeros((size, len(subtask.label_columns[0].values)), np.intp)
    matrix[named, named] = 1
    matrix[np.ix_(order[:2], order[:2])] = np.array([[2, 1], [2, 5]])[:size, :size]
    return Confusion(subtask, matrix)
