"""Time every command as a whole process, beside what people would otherwise run. Unix only."""

import argparse
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SCORE = [ROOT / "scoring_program/score.py"]
POLITICIT = ["-m", "politicit"]
PLAIN = [ROOT / "benchmarks/plain.py"]
TRAIN_CLUSTERS, TEST_CLUSTERS = 1298, 453
Command = list[Any]


@dataclass(frozen=True)
class Case:
    name: str
    command: Command
    baseline: str = ""
    baseline_command: Command | None = None
    status: int = 0


def _generate(folder: Path, seed: int, draw: int, method: str, *arguments: object) -> object:
    from inputs import Inputs

    return getattr(Inputs(folder, seed, draw), method)(*arguments)


class Bench:
    def __init__(self, folder: Path, seed: int, large: bool) -> None:
        self.folder, self.seed, self.large = folder, seed, large
        self.out = folder / "out"
        self._made = 0

    def make(self, method: str, *arguments: object) -> Any:
        """In a process of its own: a child's peak memory starts from that of its parent."""
        self._made += 1
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(
                _generate, self.folder, self.seed, self._made, method, *arguments
            ).result()

    def pair(self, clusters: int) -> tuple[Path, Path]:
        return (
            self.make("labels", f"{clusters}/gold.csv", clusters, 0),
            self.make("labels", f"{clusters}/results.csv", clusters, 0.3),
        )

    def official(self, times: int = 1) -> tuple[Path, Path]:
        test, train = TEST_CLUSTERS * times, TRAIN_CLUSTERS * times
        return (
            self.make("tweets", f"official{times}/train.csv", range(test, test + train)),
            self.make("tweets", f"official{times}/test.csv", range(test)),
        )

    def score(self) -> Iterator[Case]:
        def versus_pandas(name: str, gold: Path, results: Path) -> Case:
            plain = [*PLAIN, "score", gold, results]
            return Case(name, [*SCORE, gold, results, self.out], "pandas and scikit-learn", plain)

        gold, results = self.pair(TEST_CLUSTERS)
        yield (small := versus_pandas("score, 453 clusters", gold, results))
        yield Case("--help", [*POLITICIT, "--help"], "score", small.command)
        check = [*POLITICIT, "check", results, "--test", gold]
        yield Case("check, 453 clusters", check, "score", small.command)
        yield Case(
            "pack, 453 clusters", [*POLITICIT, "pack", *check[3:], "--out", self.out / "s.zip"]
        )
        per_tweet = self.make("tweets", "per_tweet.csv", range(TEST_CLUSTERS))
        yield versus_pandas("score, gold of 36,240 tweets", per_tweet, results)
        gold, results = self.pair(10**6)
        yield (million := versus_pandas("score, 1,000,000 clusters", gold, results))
        wrong = [*SCORE, gold, self.make("all_wrong", "wrong.csv", 10**6), self.out]
        yield Case("refuse 1,000,000 wrong rows", wrong, "score", million.command, status=1)
        if self.large:
            yield versus_pandas("score, 10,000,000 clusters", *self.pair(10**7))

    def api(self) -> Iterator[Case]:
        per_tweet = self.make("tweets", "per_tweet.csv", range(TEST_CLUSTERS))
        gold, results = self.pair(TEST_CLUSTERS)
        pairs = {"453 clusters": (gold, results), "36,240 tweets": (per_tweet, results)}
        many = self.make("tweets", "many.csv", list(range(329)) * 4)
        pairs["105,280 rows of 329 clusters"] = many, self.pair(329)[1]
        for size, files in (pairs | {"100,000 clusters": self.pair(10**5)}).items():
            ours, plain = (
                [ROOT / "benchmarks/frames.py", side, *files] for side in ("ours", "plain")
            )
            yield Case(f"`politicit.score`, {size}", ours, "pandas and scikit-learn alone", plain)

    def classes(self) -> Iterator[Case]:
        for subtasks in 3, 30:
            config = self.make("task", f"{subtasks}.yaml", subtasks, 200)
            files = [self.make("wide", f"{n}.csv", 10**5, subtasks, 200, n) for n in (0, 0.3)]
            name = f"score, 100,000 items, {subtasks} subtasks of 200 classes"
            yield Case(name, [*POLITICIT, "score", *files, self.out, "--config", config])
        gold = self.make("wide", "gold.csv", TEST_CLUSTERS, 3, 200, 0)
        for team in range(50):
            runs = self.make("wide", f"runs/{team}.csv", TEST_CLUSTERS, 3, 200, 0.3).parent
        options = "--gold", gold, "--out", self.out, "--config", self.folder / "3.yaml"
        yield Case(
            "rank, 50 teams, 453 items, 3 subtasks of 200 classes",
            [*POLITICIT, "rank", runs, *options],
        )

    def posts(self) -> Iterator[Case]:
        config = self.make("task", "posts.yaml", 1, 4)
        test, results = self.make("posts", "test.csv", 1000, 4), self.folder / "results.csv"
        options: tuple[object, ...] = "--test", test, "--out", results, "--config", config
        for name, items in (
            ("svm", 2000),
            ("svm", 10_000),
            ("projection", 20_000),
            ("projection", 100_000),
        ):
            train = self.make("posts", f"{items}.csv", items, 4)
            plain = [*PLAIN, "svm", train, test, results] if name == "svm" else None
            command = [*POLITICIT, "baseline", name, "--train", train, *options]
            yield Case(f"baseline {name}, {items:,} single texts", command, "plain SVM", plain)
        options = "--train", self.folder / "2000.csv", "--config", config
        yield Case("crossval svm, 2,000 single texts", [*POLITICIT, "crossval", "svm", *options])

    def bundle(self) -> Iterator[Case]:
        yield Case("init", [*POLITICIT, "init", self.out])
        for times, size in [(1, "official size"), (10, "ten times that")][: 1 + self.large]:
            train, test = self.official(times)
            imported = [*POLITICIT, "import", "--train", train, "--test", test, "--out"]
            yield Case(f"import, {size}", [*imported, self.out])
            measure([*imported, data := self.folder / f"data{times}"])
            zipping = [*PLAIN, "zip_files", data, self.folder / "plain.zip"]
            for release in ("practice", "labels"):
                command = [ROOT / "bundle.py", "--data", data, "--release", release, "--out"]
                name = f"bundle --release {release}, {size}"
                yield Case(name, [*command, self.out], "zipping the data", zipping)
            if times == 1:
                measure([*command, self.folder / "dist"])
                yield Case(
                    f"dry-run, {size}", [*POLITICIT, "dry-run", self.folder / "dist/codabench.zip"]
                )

    def baseline(self) -> Iterator[Case]:
        train, test = self.official()
        results = self.folder / "results.csv"
        plain = [*PLAIN, "svm", train, test, results] if self.large else None
        for name in ("svm", "majority", "bow", "projection", "stack"):
            command = [
                *POLITICIT,
                "baseline",
                name,
                "--train",
                train,
                "--test",
                test,
                "--out",
                results,
            ]
            yield Case(f"baseline {name}, official size", command, "plain SVM", plain)
            plain = None

    def rank(self) -> Iterator[Case]:
        for teams, clusters in [(8, TEST_CLUSTERS), (100, 10_000)][: 1 + self.large]:
            gold = self.make("labels", f"rank{teams}/gold.csv", clusters, 0)
            for team in range(teams):
                runs = self.make("labels", f"rank{teams}/runs/{team}.csv", clusters, 0.3).parent
            command = [*POLITICIT, "rank", runs, "--gold", gold, "--out", self.out]
            plain = [*PLAIN, "intervals", gold, runs] if teams == 8 else None
            yield Case(
                f"rank, {teams} teams, {clusters:,} clusters", command, "scipy's intervals", plain
            )
            if plain:
                ours = [ROOT / "benchmarks/intervals.py", gold, runs]
                yield Case("its intervals and tests alone", ours, "scipy's intervals alone", plain)

    def numbers(self) -> Iterator[Case]:
        files = [self.make("numbers", f"{noise}.csv", 10**6, noise) for noise in (0, 0.3)]
        gold = self.make("numbers", "gold.csv", 3000, 0)
        for team in range(20):
            runs = self.make("numbers", f"runs/{team}.csv", 3000, 0.3).parent
        for metric in "pearson", "spearman":
            config = self.make("number_task", metric)
            score, plain = [*POLITICIT, "score", *files], [*PLAIN, "correlation", *files, metric]
            name = f"score, 1,000,000 numbers, {metric}"
            yield Case(name, [*score, "--config", config], "pandas and scipy", plain)
            yield Case("with the report", [*score, self.out, "--config", config])
            ours = [ROOT / "benchmarks/intervals.py", gold, runs, config]
            plain = [*PLAIN, "correlation_intervals", gold, runs, metric]
            name = f"intervals and tests alone, 20 teams, 3,000 numbers, {metric}"
            yield Case(name, ours, "scipy's intervals alone", plain)

    def corpus(self) -> Iterator[Case]:
        for times in (1, 10)[: 1 + self.large]:
            tweets, authors = self.make("raw", f"raw{times}", 371_822 * times, 468 * times)
            command = [
                *POLITICIT,
                "corpus",
                "--tweets",
                tweets,
                "--authors",
                authors,
                "--out",
                self.out,
            ]
            yield Case(f"corpus, {371_822 * times:,} tweets", command)

    def row(self, case: Case) -> str:
        """The best of up to nine runs of each side, in turns."""
        sides = [
            (case.command, case.status),
            *([(case.baseline_command, 0)] if case.baseline_command else []),
        ]
        runs: list[list[tuple[float, float]]] = [[] for _ in sides]
        start = time.perf_counter()
        while len(runs[0]) < 9 and time.perf_counter() - start < 15:
            for (command, status), own in zip(sides, runs, strict=True):
                shutil.rmtree(self.out, ignore_errors=True)
                own.append(measure(command, status, self_timed=case.baseline.endswith("alone")))
        best = [min(own) for own in runs]
        cells = [f"{seconds:.3g} s, {memory:,.0f} MiB" for seconds, memory in best]
        versus = (
            [f"{case.baseline}: {cells[1]}", f"{best[1][0] / best[0][0]:.1f}"]
            if cells[1:]
            else ["", ""]
        )
        return f"| {' | '.join([case.name, cells[0], *versus])} |"


def measure(command: Command, status: int = 0, *, self_timed: bool = False) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *command], cwd=ROOT, stdout=log, stderr=log)
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ended)
        log.seek(0)
        if process.returncode != status:
            raise SystemExit(f"{command} failed:\n{log.read()}")
        unit = 1 << (20 if sys.platform == "darwin" else 10)
        return float(log.read().split()[-1]) if self_timed else seconds, usage.ru_maxrss / unit


def main() -> None:
    groups = ["score", "api", "classes", "posts", "bundle", "baseline", "rank", "numbers", "corpus"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--large", action="store_true", help="add the cases that take minutes")
    parser.add_argument("--seed", type=int, default=int.from_bytes(os.urandom(3)))
    args = parser.parse_args()
    print(
        f"Seed {args.seed}\n\n| Work | This toolkit | Baseline | Times faster |\n|---|---|---|---|"
    )
    for group in args.only:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), args.seed, args.large)
            cases: Callable[[], Iterator[Case]] = getattr(bench, group)
            for case in cases():
                print(bench.row(case), flush=True)


if __name__ == "__main__":
    main()
