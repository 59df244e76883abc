"""How the commands' CPU time and memory grow with teams, test sets, columns and tracks.

Each row is a whole process with its children, run once with one thread. Unix only.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

OWN = """
def agreement(gold, said):
    return (gold["y0"].array == said["y0"].array).mean()

def nothing(gold, said):
    return 0.5
"""
PHASES = [
    {"name": "Practice", "start": "2030-01-01", "end": "2030-01-31"},
    {"name": "Evaluation", "start": "2030-02-01", "end": "2030-02-15"},
    {"name": "Post-evaluation", "start": "2030-02-16"},
]
Row = tuple[str, Sequence[object]]


def _write_tables(folder: Path, seed: int, sizes: dict[str, int], columns: int, sets: int) -> None:
    import numpy as np
    from inputs import Inputs

    inputs = Inputs(folder, seed, 0)
    header = ["id", *(f"y{number}" for number in range(columns)), "part", "text"]
    golds: dict[str, Any] = {}
    for name, size in sizes.items():
        is_run = name.startswith("runs/")
        if is_run:
            wrong = inputs.random.random((size, columns)) < inputs.random.uniform(0.3, 0.7)
            labels = np.where(wrong, inputs.random.integers(3, size=wrong.shape), golds["test"])
        else:
            labels = golds[name] = inputs.random.integers(3, size=(size, columns))
        texts = [""] * size if is_run else inputs.texts(size, 0)
        ids = [inputs.cluster(n + 10**7 * (name == "train"))[0] for n in range(size)]
        rows = ([ids[n], *row, f"s{n % sets}", texts[n]] for n, row in enumerate(labels.tolist()))
        inputs.write(f"{name}.csv", header, rows)


def made(folder: Path, seed: int, sizes: dict[str, int], columns: int = 1, sets: int = 1) -> None:
    """Synthetic tables, from a process of their own, so that no peak of memory is theirs."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(_write_tables, folder, seed, sizes, columns, sets).result()


def configure(
    folder: Path, columns: int, sets: int, metric: str = "macro_f1", **keys: object
) -> None:
    subtasks = {f"y{number}": {"labels": [0, 1, 2], "metric": metric} for number in range(columns)}
    task: dict[str, object] = {"id_column": "id", "text_column": "text", "item": "post"}
    if sets > 1:
        task["test_sets"] = {"column": "part", "names": [f"s{number}" for number in range(sets)]}
    config = {"title": "Growth", "data": "data", "task": task | {"subtasks": subtasks}}
    (folder / "competition.yaml").write_text(json.dumps(config | {"phases": PHASES} | keys))
    (folder / "own.py").write_text(OWN)


def ranking(folder: Path, seed: int, teams: int, items: int, sets: int, metric: str) -> list[str]:
    runs = dict.fromkeys((f"runs/{team}" for team in range(teams)), items)
    made(folder, seed, {"test": items} | runs, sets=sets)
    configure(folder, 1, sets, metric)
    return ["rank", "runs", "--gold", "test.csv", "--out", "results"]


def teams(folder: Path, seed: int) -> Iterator[Row]:
    for number in 20, 200:
        yield (
            f"rank, {number} teams, 2,000 items",
            ranking(folder, seed, number, 2000, 1, "macro_f1"),
        )


def own_metric(folder: Path, seed: int) -> Iterator[Row]:
    metrics = {
        "accuracy": "a built-in metric",
        "own.py:nothing": "an own metric that does nothing",
        "own.py:agreement": "an own metric that compares two columns",
    }
    for metric, name in metrics.items():
        yield f"rank, 20 teams, 10 test sets, {name}", ranking(folder, seed, 20, 2000, 10, metric)


def test_sets(folder: Path, seed: int) -> Iterator[Row]:
    command = ranking(folder, seed, 20, 20_000, 100, "macro_f1")
    yield "rank, 20 teams, 100 test sets, 20,000 items", command


def columns(folder: Path, seed: int) -> Iterator[Row]:
    for number in 20, 100:
        made(folder, seed, {"train": 3000, "test": 2000}, number, 10)
        configure(folder, number, 10, data=f"data{number}")
        command = ["import", "--train", "train.csv", "--test", "test.csv", "--out", f"data{number}"]
        yield f"import, 10 test sets, {number} label columns", command
        yield f"bundle, 10 test sets, {number} label columns", ["bundle"]


def first_steps(folder: Path, seed: int) -> Iterator[Row]:
    made(folder, seed, {"train": 15_000, "test": 3000}, sets=10)
    configure(folder, 1, 10)
    files = ["--train", "train.csv", "--test", "test.csv"]
    yield "import, 15,000 training items, 10 test sets", ["import", *files, "--out", "data"]
    yield "init from those files", ["init", "new", *files, "--labels", "y0"]
    yield "bundle of them", ["bundle"]
    yield "dry-run of that", ["dry-run", "dist/codabench.zip"]


def tracks(folder: Path, seed: int) -> Iterator[Row]:
    for number in 2, 20:
        configure(folder, 1, 1, data=f"data{number}", tracks={f"t{n}": {} for n in range(number)})
        yield f"sample, {number} tracks", ["sample", "--out", f"data{number}"]
        yield f"bundle, {number} tracks", ["bundle", "--release", "practice"]


def measure(command: Sequence[object], folder: Path) -> tuple[float, float]:
    """CPU seconds, and peak memory in MiB."""
    words = [sys.executable, "-m", "politicit", *map(str, command)]
    with tempfile.TemporaryFile("w+") as log:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(words, cwd=folder, env=environment, stdout=log, stderr=log)
        _, ended, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ended)
        log.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{log.read()}")
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit


def main() -> None:
    makers: list[Callable[[Path, int], Iterator[Row]]]
    makers = [teams, own_metric, test_sets, columns, first_steps, tracks]
    groups = {maker.__name__: maker for maker in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(groups), default=list(groups))
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(3)))
    args = parser.parse_args()
    print(f"Seed {args.seed}\n\n| Work | CPU seconds | MiB |\n|---|---|---|")
    for group in args.only:
        with tempfile.TemporaryDirectory() as folder:
            for name, command in groups[group](Path(folder), args.seed):
                seconds, memory = measure(command, Path(folder))
                print(f"| {name} | {seconds:.1f} | {memory:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
