"""The metrics. `metric.py` has the interface, which built-in and own metrics share.

To add one, write its function in `class_counts.py` or `scales.py`, and give it a line in the list
at the end of that file. The score, the intervals, the tests, the leaderboard and the pages follow.
"""

from politicit.kinds.codes import Floats
from politicit.metrics.class_counts import CLASS_METRICS
from politicit.metrics.metric import Metric
from politicit.metrics.scales import SCALE_METRICS

METRICS: dict[str, Metric] = {metric.name: metric for metric in (*CLASS_METRICS, *SCALE_METRICS)}

__all__ = ["METRICS", "Floats"]
