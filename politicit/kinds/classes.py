"""What the kinds with classes share: one label, and a set of labels."""

from abc import abstractmethod
from functools import cached_property

from politicit.kinds.codes import Codes
from politicit.kinds.counts import Counts
from politicit.kinds.kind import Kind, Strata
from politicit.kinds.label_column import LabelColumn
from politicit.wording import listing


class Classes(Kind):
    """A kind whose answers put an item into classes. The metrics of class counts take these."""

    default_metric = "macro_f1"
    name: str
    scored_labels: tuple[str, ...]
    """The classes that a metric covers. None stands for all."""

    @property
    @abstractmethod
    def columns(self) -> tuple[LabelColumn, ...]: ...

    @property
    @abstractmethod
    def absent_classes_count(self) -> bool:
        """Whether a class in neither the gold nor the predictions is averaged too, as 0."""

    @abstractmethod
    def classes_of(self, codes: Codes) -> Codes:
        """Each code's class, or the number of classes where it gives none.

        The codes are shaped (item, gold and runs, column), and so is the result.
        """

    def scored(self, counts: Counts) -> Counts:
        """The counts of the classes that a metric covers."""
        rows = self._scored_rows or slice(None)
        hits, gold, predicted = counts.hits[rows], counts.gold[rows], counts.predicted[rows]
        return Counts(hits, gold, predicted, self.absent_classes_count)

    @cached_property
    def _scored_rows(self) -> list[int]:
        return [self.classes.index(label) for label in self.scored_labels]

    def strata(self, codes: Codes) -> Strata:
        return Strata(self.columns, codes)

    def gap(self, truth: Codes, item: str, where: str) -> str:
        sizes = self.distribution(truth)
        absent = [name for name in self.classes if not sizes[name]]
        if not absent:
            return ""
        return f"In the gold, no {item} has {self.name} {listing(absent)}{where}."
