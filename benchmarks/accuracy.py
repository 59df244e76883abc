"""Every baseline's mean macro-F1: by repeated cross-validation in TRAIN, and on TEST.

First, the time of `svm` beside that of the plain SVM.
"""

import argparse
import tempfile
import warnings
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

from pandas import DataFrame
from plain import PlainSvm
from sklearn.model_selection import RepeatedStratifiedKFold
from speed import PLAIN, POLITICIT, Bench, Case

import politicit
from politicit.baselines import LIGHT
from politicit.tables.texts import Texts, load_texts


def evaluate(name: str, train: Texts, test: Texts) -> float:
    plain = name == "plain"
    model: Any = PlainSvm() if plain else import_module(f"politicit.baselines.{name}").Model()
    model.fit(train.frame())
    predictions: DataFrame = model.predict(test.without_labels().frame())
    return politicit.score(test.frame(), predictions, train.labels.task).mean_f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--config", type=Path, default=Path("competition.yaml"))
    parser.add_argument("--only", nargs="+", default=[*LIGHT, "plain"])
    args = parser.parse_args()
    if "plain" in args.only:
        time_svm(args)
    task = politicit.load_task(args.config)
    train, test = load_texts(args.train, task), load_texts(args.test, task)
    ids = sorted(train.labels.ids)
    strata = list(map(str, train.labels.only(ids).codes))
    with warnings.catch_warnings(action="ignore"):  # Some combinations have under five clusters.
        splits = list(RepeatedStratifiedKFold(n_repeats=3, random_state=1).split(ids, strata))
    folds = [[train.only(ids[at] for at in side) for side in split] for split in splits]
    print("| System | Cross-validation | Test |\n|---|---|---|")
    for name in args.only:
        validated = mean(evaluate(name, *fold) for fold in folds)
        print(f"| {name} | {validated:.3f} | {evaluate(name, train, test):.3f} |", flush=True)


def time_svm(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = args.train.resolve(), args.test.resolve(), Path(folder, "results.csv")
        options = [f"--{k}={v}" for k, v in zip(("train", "test", "out"), files, strict=True)]
        ours = [*POLITICIT, "baseline", "svm", *options, "--config", args.config.resolve()]
        case = Case("svm, whole process", ours, "plain", [*PLAIN, "svm", *files])
        print(Bench(Path(folder), 0, large=False).row(case), end="\n\n")


if __name__ == "__main__":
    main()
