"""Cross-validate models on a training file, and test whether they differ.

Each item is predicted once, by a model that saw none of its texts. All models get the same folds.

examples:
  %(prog)s model.py svm --train practice/train.csv
  %(prog)s svm hybrid --train practice/train.csv --set layers=8
"""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from itertools import combinations

from politicit.cli.baseline import MODEL_HELP, add_training
from politicit.cli.printing import relay
from politicit.config.task import Measure
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError
from politicit.ingestion.crossval import deal, held_out
from politicit.ingestion.systems import find_systems
from politicit.scoring.bootstrap import Bootstrap
from politicit.scoring.figures import Prepared
from politicit.scoring.scores import compare
from politicit.scoring.significance import ALPHA, OWN_RESAMPLES, RESAMPLES, PairedTests, run_tests
from politicit.tables.labels import Labels
from politicit.tables.texts import load_texts
from politicit.wording import columns, printable, span


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", metavar="MODEL", nargs="+", help=MODEL_HELP)
    add_training(parser)
    parser.add_argument("--folds", metavar="N", type=int, default=5, help="default: 5")


def run(args: Namespace) -> None:
    data = load_texts(args.train, load_task(args.config, args.track))
    folds = deal(data.labels, args.folds)
    runs = {}
    for name, system in find_systems(args.models, args.set, relay).items():
        name = printable(name, 200)
        for done, so_far in enumerate(held_out(system, data, folds), 1):
            print(f"{name}: fold {done} of {args.folds}", file=sys.stderr)
            runs[name] = so_far
    print(f"{data.labels.size} in {args.folds} folds, with 95% intervals:")
    print(_comparison(data.labels, runs))


def _comparison(gold: Labels, runs: Mapping[str, Labels]) -> str:
    """A table of the models' scores, and a paired test for each two of them.

    It shows the measures that every model entered. The tests use the first of those.
    """
    scores = {name: compare(gold, run) for name, run in runs.items()}
    shown = []
    for measure in gold.task.shown_measures:
        if all(run_scores.has(measure) for run_scores in scores.values()):
            shown.append(measure)
    if not shown:
        raise PoliticitError("These models have no subtask in common. Run them one at a time.")
    tested = shown[0]
    figures = {}
    for name, run in runs.items():
        for measure in shown:
            figures[name, measure] = tuple((run, cell) for cell in scores[name].cells_of(measure))
    observed = [run_scores.of(tested) for run_scores in scores.values()]
    prepared = Prepared(gold, figures.values())
    bootstrap = Bootstrap(prepared, list(figures.values()), RESAMPLES, OWN_RESAMPLES)
    tests = PairedTests(prepared, [figures[name, tested] for name in runs], observed)
    run_tests(prepared, [tests])

    def with_interval(name: str, measure: Measure) -> str:
        ends = bootstrap.interval(figures[name, measure])
        interval = span(*ends) if ends else "no interval"
        return f"{scores[name].of(measure):.4f} ({interval})"

    rows = [["", *runs]]
    for measure in [*shown[1:], tested]:
        rows.append([measure.title, *(with_interval(name, measure) for name in runs)])
    lines = [columns(rows, 1)]
    if not gold.task.higher_is_better:
        lines.append("Lower is better.")
    _, corrected = tests.p_values()
    for (first, first_name), (second, second_name) in combinations(enumerate(runs), 2):
        gap = observed[first] - observed[second]
        verdict = _verdict(corrected[first, second])
        lines.append(f"{tested.title}, {first_name} minus {second_name}: {gap:+.4f}, {verdict}.")
    failure = prepared.failure(tests.cells)
    if failure:
        lines.append(f"{failure} on some resamples.")
    return "\n".join(lines)


def _verdict(p_value: float) -> str:
    if math.isnan(p_value):
        return "not tested"
    meaning = "a real difference" if p_value < ALPHA else "could be chance"
    return f"p = {p_value:.2g}: {meaning}"
