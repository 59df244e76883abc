"""Some models' predictions for the same items, side by side, as `crossval` shows them."""

import math
from collections.abc import Mapping

from politicit.config.task import Measure
from politicit.errors import PoliticitError
from politicit.scoring.bootstrap import Bootstrap
from politicit.scoring.figures import Figure, Prepared
from politicit.scoring.scores import compare
from politicit.scoring.significance import OWN_RESAMPLES, RESAMPLES, PairedTests, run_tests
from politicit.tables.labels import Labels


class Comparison:
    """The scores of some named runs with their intervals, and a paired test for each two runs."""

    def __init__(self, gold: Labels, runs: Mapping[str, Labels]) -> None:
        self.task = gold.task
        self.scores = {name: compare(gold, run) for name, run in runs.items()}
        self.shared = [
            measure
            for measure in gold.task.shown_measures
            if all(scores.has(measure) for scores in self.scores.values())
        ]
        """The measures that every run entered. The tests use the first."""
        if not self.shared:
            raise PoliticitError("These models have no subtask in common. Run them one at a time.")
        self._figures: dict[tuple[str, Measure], Figure] = {}
        for name, scores in self.scores.items():
            for measure in filter(scores.has, gold.task.measures):
                cells = scores.cells_of(measure)
                self._figures[name, measure] = tuple((runs[name], cell) for cell in cells)
        figures = list(self._figures.values())
        prepared = Prepared(gold, figures)
        self._bootstrap = Bootstrap(prepared, figures, RESAMPLES, OWN_RESAMPLES)
        tested = [self._figures[name, self.shared[0]] for name in runs]
        observed = [scores.of(self.shared[0]) for scores in self.scores.values()]
        tests = PairedTests(prepared, tested, observed)
        run_tests(prepared, [tests])
        _, self._corrected = tests.p_values()
        self.failure = prepared.failure(tests.cells)

    def interval(self, name: str, measure: Measure) -> list[float] | None:
        """None if the run did not enter the measure, or an own metric failed too often."""
        figure = self._figures.get((name, measure))
        return self._bootstrap.interval(figure, self.scores[name].of(measure)) if figure else None

    def p(self, first: str, second: str) -> float | None:
        """With Holm's correction. None if the pair was not tested."""
        names = list(self.scores)
        p = float(self._corrected[names.index(first), names.index(second)])
        return None if math.isnan(p) else p
