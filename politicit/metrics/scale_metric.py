"""A metric of answers on a scale: statistics of each item, then a score from their totals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from politicit.kinds.codes import Codes, Floats, Positions
from politicit.kinds.kind import Kind
from politicit.kinds.numbers import Numbers
from politicit.kinds.scale import Scale
from politicit.metrics.metric import Answers, Metric, Question, Scorer, Weights
from politicit.metrics.totals import Totals, TotalsScorer

Statistics = Callable[[Floats, Floats, Floats], Sequence[Floats]]
"""From one column's gold, a run's answers and how many items each row stands for."""


@dataclass(frozen=True)
class ScaleMetric(Metric):
    """An error: lower is better. It is named after its function, and averaged over the columns."""

    of_totals: Callable[[Floats], Floats]
    """Its argument has the totals of the statistics along the first axis."""
    statistics: Statistics
    title: str
    meaning: str
    takes: type = Numbers
    for_swaps: Statistics | None = None
    """The statistics for the paired test, if it needs others."""
    averages_classes: bool = False
    refuses = ("scored_labels", "unscored")
    higher_is_better = False

    @property
    def name(self) -> str:
        return self.of_totals.__name__

    def worst(self, kind: Kind) -> float:
        return cast(Scale, kind).width

    def score(self, question: Question, truth: Codes, said: Codes) -> float:
        tables = [truth[:, question.span], said[:, question.span]]
        if question.kind.classes:  # Few pairs of them can occur, and each is then scored once.
            answers = Answers.of(tables)
        else:
            answers = Answers(np.stack(tables, axis=1), np.ones(len(truth), np.intp))
        scorer = ScaleScorer(self, Question.alone(question.kind), answers)
        return float(scorer.scores(answers.sizes[:, None].astype(np.float64))[0, 0])

    def scorer(self, question: Question, answers: Answers) -> Scorer:
        return ScaleScorer(self, question, answers)

    def remark(self, kind: Kind) -> str:
        return f"The order is {', '.join(kind.classes)}." if kind.classes else kind.remark

    def invented_run(self, kind: Kind) -> tuple[Codes, Codes]:
        return cast(Scale, kind).invented_distances()

    def workings(self, kind: Kind, truth: Codes, said: Codes) -> list[list[object]]:
        rows: list[list[object]] = [["Gold", "Predicted", "Times"]]
        pairs, times = np.unique(np.stack([truth, said], axis=1), axis=0, return_counts=True)
        for (gold, predicted), number in zip(pairs, times, strict=True):
            rows.append([kind.text_of(gold), kind.text_of(predicted), number])
        return rows


@dataclass(frozen=True)
class Correlation(ScaleMetric):
    """A measure of agreement, from -1 to 1. Where it is undefined, it is 0."""

    higher_is_better = True

    def worst(self, kind: Kind) -> float:
        return -1.0

    def with_a_gap(self, kind: Kind) -> str:
        return "" if kind.classes else "A correlation with that is undefined, and counts as 0."

    def note(self, kind: Kind, said: Codes) -> str:
        is_constant = (said == said[0]).all(axis=0)
        if not is_constant.any():
            return ""
        column = kind.columns[int(is_constant.argmax())].name
        return f"every prediction of {column} is the same, so its {self.title} is 0."


class ScaleScorer(TotalsScorer):
    """The totals are those of the metric's statistics, in each column."""

    def __init__(self, metric: ScaleMetric, question: Question, answers: Answers) -> None:
        self._metric, self._question, self._answers = metric, question, answers
        numbers = cast(Scale, question.kind).as_numbers(answers.codes[:, :, question.span])
        self.numbers = np.nan_to_num(numbers.T)  # A run may not have entered this.
        """Shaped (column, gold and then each run, row)."""
        sizes = answers.sizes.astype(np.float64)
        by_column = []
        for gold, *runs in self.numbers:
            by_column.append([metric.statistics(gold, said, sizes) for said in runs])
        # Shaped (statistic, column, run, row).
        self._of_rows = np.ascontiguousarray(np.array(by_column).transpose(2, 0, 1, 3))
        super().__init__(answers, len(self._of_rows) * len(self.numbers))

    def gaps(self, swapped: Weights, first: Positions, second: Positions) -> Floats:
        return TotalsScorer.gaps(self._for_swaps, swapped, first, second)

    @cached_property
    def _for_swaps(self) -> "ScaleScorer":
        if self._metric.for_swaps is None:
            return self
        metric = replace(self._metric, statistics=self._metric.for_swaps)
        return ScaleScorer(metric, self._question, self._answers)

    def add_up(self, weights: Weights) -> list[Totals]:
        totals = self._of_rows.reshape(-1, len(weights)) @ weights
        nothing = np.zeros(0)  # The gold's totals are among each run's.
        return [nothing, totals.reshape(-1, self._runs, weights.shape[1])]

    def of_totals(self, gold: Totals, *runs: Totals) -> Floats:
        by_column = runs[0].reshape(-1, len(self.numbers), *runs[0].shape[1:])
        return np.asarray(self._metric.of_totals(by_column).mean(axis=0))
