"""An example of each metric for the Evaluation page, worked out by the scorer itself."""

from dataclasses import dataclass, field

from politicit.config.subtask import Subtask
from politicit.config.task import Task
from politicit.metrics.metric import Question
from politicit.scoring.scores import Confusion, Scores


@dataclass(frozen=True)
class WorkedExample:
    """A score and the figures behind it, for a group of subtasks that are scored alike."""

    subtasks: list[Subtask]
    score: float
    """Of invented items. If the metric shows no workings, it is the sample submission's."""
    size: int = 0
    header: list[object] = field(default_factory=list)
    rows: list[list[object]] = field(default_factory=list)
    confusion: Confusion | None = None


def worked_examples(task: Task, sample: Scores) -> list[WorkedExample]:
    """An example for each way of scoring. `sample` has the sample submission's scores."""
    alike: dict[object, list[Subtask]] = {}
    for subtask in task.subtasks:
        scoring = subtask.metric, subtask.kind.scored_as
        alike.setdefault(scoring, []).append(subtask)
    return [_example(subtasks, sample) for subtasks in alike.values()]


def invented_confusion(subtask: Subtask) -> Confusion:
    return Confusion(subtask, *subtask.kind.invented_run())


def _example(subtasks: list[Subtask], sample: Scores) -> WorkedExample:
    first = subtasks[0]
    kind, metric = first.kind, first.metric
    truth, said = metric.invented_run(kind)
    workings = metric.workings(kind, truth, said)
    if not workings:
        return WorkedExample(subtasks, sample.as_dict()[first.key])
    score = metric.score(Question.alone(kind), truth, said)
    header, *rows = workings
    return WorkedExample(subtasks, score, len(truth), header, rows, invented_confusion(first))
