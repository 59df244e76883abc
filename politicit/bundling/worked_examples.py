"""An example of each metric for the Evaluation page, worked out by the scorer itself."""

from dataclasses import dataclass

import numpy as np

from politicit.config.task import Subtask, Task
from politicit.metrics import Metric
from politicit.scoring.scores import Confusion, Scores, scored


@dataclass(frozen=True)
class WorkedExample:
    """For the subtasks that are scored alike."""

    subtasks: list[Subtask]
    score: float
    confusion: Confusion | None
    """Of invented items. An own metric has none: its score is the sample submission's."""

    @property
    def size(self) -> int:
        assert self.confusion is not None
        matrix = self.confusion.matrix
        return int((matrix[0] if self.subtasks[0].columns else matrix).sum())

    @property
    def rows(self) -> list[list[object]]:
        """Class, gold, predicted, correct, precision, recall and F1."""
        assert self.confusion is not None
        counts, classes = self.confusion.counts, self.subtasks[0].classes
        figures = zip(counts.precision, counts.recall, counts.f1, strict=True)
        return [
            [classes[at], counts.gold[at], counts.predicted[at], counts.hits[at]]
            + [f"{figure:.4f}" for figure in own]
            for at, own in enumerate(figures)
            if counts.gold[at]
        ]


def worked_examples(task: Task, sample: Scores) -> list[WorkedExample]:
    alike: dict[object, list[Subtask]] = {}
    for s in task.subtasks:
        alike.setdefault((s.metric, s.scored_labels, s.unscored, s.columns), []).append(s)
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
    order = [*named, *(at for at in range(size) if at not in named)]
    matrix = np.zeros((size, len(subtask.label_columns[0].values)), np.intp)
    matrix[named, named] = 1
    matrix[np.ix_(order[:2], order[:2])] = np.array([[2, 1], [2, 5]])[:size, :size]
    return Confusion(subtask, matrix)
