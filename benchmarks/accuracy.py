"""Every baseline's score: by repeated cross-validation in TRAIN, and on TEST."""

import argparse
import time
import warnings
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any

from pandas import DataFrame
from plain import PlainSvm
from sklearn.model_selection import RepeatedStratifiedKFold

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
    parser.add_argument("--test-only", action="store_true", help="skip the cross-validation")
    args = parser.parse_args()
    task = politicit.load_task(args.config)
    train, test = load_texts(args.train, task), load_texts(args.test, task)
    ids = sorted(train.labels.ids)
    strata = list(map(str, train.labels.only(ids).codes))
    with warnings.catch_warnings(action="ignore"):  # Some combinations have under five clusters.
        splits = list(RepeatedStratifiedKFold(n_repeats=3, random_state=1).split(ids, strata))
    folds = [[train.only(ids[at] for at in side) for side in split] for split in splits]
    print("| System | Cross-validation | Test | CPU seconds |\n|---|---|---|---|")
    for name in args.only:
        start = time.process_time()
        score, seconds = evaluate(name, train, test), time.process_time() - start
        validated = "" if args.test_only else f"{mean(evaluate(name, *own) for own in folds):.3f}"
        print(f"| {name} | {validated} | {score:.3f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
