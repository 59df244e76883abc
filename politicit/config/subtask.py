"""A subtask: its keys in competition.yaml, and the kind of answer that follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from politicit.kinds.kind import Kind
from politicit.kinds.label import Label
from politicit.kinds.label_set import LabelSet
from politicit.kinds.numbers import Numbers
from politicit.metrics import METRICS
from politicit.metrics.metric import Metric
from politicit.wording import listing

DEFAULT_METRIC = METRICS[Label.default_metric]


@dataclass(frozen=True)
class Subtask:
    """One thing to predict. Its fields are the keys of competition.yaml.

    The keys that say what an answer is are for `kind` and for templates. Other code asks `kind`.
    """

    name: str
    title: str
    labels: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    implies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each other subtask, the label there that follows from a label here."""
    metric: Metric = DEFAULT_METRIC
    scored_labels: tuple[str, ...] = ()
    unscored: str = ""
    """A further value. Items that have it in the gold do not count here."""
    range: tuple[float, ...] = ()
    column_aliases: tuple[str, ...] = ()
    not_asked: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a test set's name, the columns that it does without."""

    @cached_property
    def kind(self) -> Kind:
        name, scored, other_names = self.name, self.scored_labels, self.column_aliases
        if self.range:
            low, high = self.range
            return Numbers(self.columns or (name,), low, high, () if self.columns else other_names)
        if self.columns:
            return LabelSet(name, self.columns, scored)
        return Label(name, self.labels, self.aliases, scored, self.unscored, other_names)

    def asked_in(self, test_set: str) -> "Subtask":
        """The subtask as one test set has it: without the columns that are not asked there."""
        left_out = self.not_asked.get(test_set)
        if not left_out:
            return self
        columns = tuple(name for name in self.columns if name not in left_out)
        scored = tuple(name for name in self.scored_labels if name not in left_out)
        return replace(self, columns=columns, scored_labels=scored, not_asked={})

    def roles(self) -> dict[str, dict[str, object]]:
        """What a model is told of the columns: for a key of `train.attrs`, a value for each."""
        if self.range or not self.not_asked:
            return self.kind.roles()
        # A cell that is not asked is empty in training, and no model should predict that.
        return {"unscored": {name: "" for names in self.not_asked.values() for name in names}}

    @property
    def column(self) -> str:
        """Its column or columns, for a page."""
        return ", ".join(column.name for column in self.kind.columns)

    @property
    def key(self) -> str:
        """The name of this subtask's score."""
        return f"{self.name}_{self.metric.in_key}"

    @property
    def worst(self) -> float:
        """The score that a leaderboard shows where there is none."""
        return self.metric.worst(self.kind)

    @property
    def metric_title(self) -> str:
        """The metric with the classes that it covers, as in "macro-F1 of against, favor"."""
        title, scored = self.metric.title, self.scored_labels
        if len(scored) == 1:
            title = "F1" if self.metric.is_f1 else title.removeprefix("macro ")
            return f"{title} of class {scored[0]}"
        if len(scored) > 3:
            return f"{title} of {len(scored)} classes"
        return f"{title} of {listing(scored)}" if scored else title
