"""Cross-validate models on a training file, and test whether they differ.

Each item is predicted once, by a model that saw none of its texts. All models get the same folds.

examples:
  %(prog)s model.py svm --train practice/train.csv
  %(prog)s svm hybrid --train practice/train.csv --set layers=8
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from itertools import combinations

from politicit.cli.baseline import MODEL_HELP, add_training
from politicit.cli.printing import print_notes, relay
from politicit.config.task_block import load_task
from politicit.ingestion.crossval import deal, held_out
from politicit.ingestion.systems import find_systems
from politicit.scoring.comparison import Comparison
from politicit.scoring.scores import DECIMALS
from politicit.scoring.significance import ALPHA
from politicit.tables.texts import load_texts
from politicit.wording import columns, printable, span


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", metavar="MODEL", nargs="+", help=MODEL_HELP)
    add_training(parser)
    parser.add_argument("--folds", metavar="N", type=int, default=5, help="default: 5")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(args: Namespace) -> None:
    data = load_texts(args.train, load_task(args.config, args.track))
    folds = deal(data.labels, args.folds)
    runs = {}
    for name, system in find_systems(args.models, args.set, relay).items():
        for done, so_far in enumerate(held_out(system, data, folds), 1):
            print(f"{printable(name, 200)}: fold {done} of {args.folds}", file=sys.stderr)
            runs[name] = so_far
    comparison = Comparison(data.labels, runs)
    if args.json:
        print(json.dumps({name: _as_json(comparison, name) for name in runs}, indent=2))
    else:
        print(f"{data.labels.size} in {args.folds} folds, with 95% intervals:")
        print(_as_text(comparison))
    if comparison.failure:
        print_notes([f"{comparison.failure} on some resamples."])


def _as_json(comparison: Comparison, name: str) -> dict[str, object]:
    """A model's scores by key, their intervals, and its corrected p against each other model."""
    scores = comparison.scores[name]
    figures, intervals = {}, {}
    for measure in scores.task.measures:
        figures[measure.key] = round(scores.of(measure), DECIMALS) if scores.has(measure) else None
        intervals[measure.key] = comparison.interval(name, measure)
    p = {other: comparison.p(name, other) for other in comparison.scores if other != name}
    return {**figures, "intervals": intervals, "p": p}


def _as_text(comparison: Comparison) -> str:
    """A table of the models' scores, and a line on the paired test of each two of them."""
    scores, (tested, *others) = comparison.scores, comparison.shared
    shown = {name: printable(name, 200) for name in scores}
    rows = [["", *shown.values()]]
    for measure in [*others, tested]:
        row = [measure.title]
        for name in scores:
            ends = comparison.interval(name, measure)
            row.append(f"{scores[name].of(measure):.4f} ({span(*ends) if ends else 'no interval'})")
        rows.append(row)
    lines = [columns(rows, 1)]
    if not comparison.task.higher_is_better:
        lines.append("Lower is better.")
    for first, second in combinations(scores, 2):
        gap = scores[first].of(tested) - scores[second].of(tested)
        verdict = _verdict(comparison.p(first, second))
        pair = f"{shown[first]} minus {shown[second]}"
        lines.append(f"{tested.title}, {pair}: {gap:+.4f}, {verdict}.")
    return "\n".join(lines)


def _verdict(p_value: float | None) -> str:
    if p_value is None:
        return "not tested"
    meaning = "a real difference" if p_value < ALPHA else "could be chance"
    return f"p = {p_value:.2g}: {meaning}"
