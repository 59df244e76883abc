"""Outside its own package, nothing asks which kind or which metric it has."""

import re

from support import ROOT

KNOW = {"kinds", "metrics", "config", "proposal"}  # The last one writes a configuration.
ASKING = re.compile(
    r"subtask\.(columns|labels|range)\b|\b(Label|LabelSet|Numbers|OwnMetric|CountMetric)\)"
)


def test_no_package_tests_for_a_kind_or_a_metric():
    package = ROOT / "politicit"
    files = [path for path in package.rglob("*.py") if path.parent.name not in KNOW]
    assert len(files) > 100
    assert [path.name for path in files if ASKING.search(path.read_text("utf-8"))] == []
