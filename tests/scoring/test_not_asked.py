"""Columns that some test sets do without."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, mean_absolute_error
from support import ROOT, politicit, read, scores, sentences, task_file, write

import politicit as api

COLUMNS = ["anger", "disgust", "joy"]
ASKED = {"eng": ["anger", "joy"], "deu": COLUMNS}
SETS = {"column": "lang", "names": ["eng", "deu"]}
KINDS = {
    "labels": ({}, lambda gold, run: f1_score(gold, run, average="macro")),
    "numbers": ({"range": [0, 1], "metric": "mae"}, mean_absolute_error),
}


def table(seed, size=80, start=0):
    cells = np.random.default_rng(seed).integers(0, 2, (size, 3))
    made = pd.DataFrame(cells, columns=COLUMNS).assign(lang=["eng", "deu"] * (size // 2))
    return made.assign(id=range(start, start + size), text=sentences(size, start))


def configured(folder, kind="labels", **keys):
    subtask = {"columns": COLUMNS, "not_asked": {"eng": ["disgust"]}, **KINDS[kind][0]}
    return "--config", task_file(folder, {"mood": subtask}, test_sets=SETS, **keys)


def csv(frame, in_english=""):
    cells = frame["disgust"].astype(str).where(frame["lang"] == "deu", in_english)
    return frame.assign(disgust=cells).to_csv(index=False)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("partial", [False, True])
def test_it_is_ignored_in_runs_and_never_scored(tmp_path, kind, partial):
    config, gold, run = configured(tmp_path, kind, partial_entries=partial), table(1), table(2)
    expected = [
        KINDS[kind][1](gold.loc[gold["lang"] == name, asked], run.loc[run["lang"] == name, asked])
        for name, asked in ASKED.items()
    ]
    english, german = (run[run["lang"] == name][["id", *asked]] for name, asked in ASKED.items())
    forms = [{"results.csv": csv(run, cell)} for cell in ("", "1", "nonsense")]
    forms.append({"eng.csv": english.to_csv(index=False), "deu.csv": german.to_csv(index=False)})
    gold_file = write(tmp_path / "gold.csv", csv(gold))
    for form in forms:
        found = scores(gold_file, write(tmp_path / "run.zip", form), *config)
        assert list(found.values())[2:] == pytest.approx(expected, abs=1e-12)
    assert api.score(gold, run, config[1]).mean == pytest.approx(np.mean(expected))

    lacking = write(tmp_path / "run.csv", run.drop(columns="disgust").to_csv(index=False))
    words = "disgust has no label in 40 rows" if partial else 'The column "disgust" is missing'
    politicit("score", gold_file, lacking, *config).refused(words)


@pytest.mark.parametrize(("kind", "step"), [("labels", 1), ("labels", 2), ("numbers", 1)])
def test_it_is_blank_in_our_files_and_models_learn_the_rest(tmp_path, kind, step):
    """With a step of 2, training is in English only."""
    config, data = configured(tmp_path, kind), tmp_path / "data/evaluation"
    test = table(2, start=1000)
    english = test[test["lang"] == "eng"].drop(columns=["disgust", "lang"])
    files = [
        *("--train", write(tmp_path / "train.csv", csv(table(1)[::step], "0"))),
        *("--test", f"eng={write(tmp_path / 'eng.csv', english.to_csv(index=False))}"),
        write(tmp_path / "deu.csv", csv(test[test["lang"] == "deu"])),
    ]
    politicit("import", *files, "--out", tmp_path / "data", *config).ok()
    for name in "train.csv", "gold.csv":
        assert all((row[4] == "eng") == (row[2] == "") for row in read(data / name)[1:])
    inputs = "--train", data / "train.csv", "--test", data / "test.csv"
    for name, model in ("svm", "svm"), ("kit", ROOT / "starting_kit/model.py"):
        politicit("baseline", model, *inputs, "--out", tmp_path / f"runs/{name}.csv", *config).ok()
    write(tmp_path / "runs/gold.csv", (data / "gold.csv").read_bytes())
    options = "--data", tmp_path / "data", "--out", tmp_path / "results"
    politicit("rank", tmp_path / "runs", *options, *config).ok()
    winner = json.loads((tmp_path / "results/ranking.json").read_text())["teams"][0]
    assert winner["interval"] == [1 if kind == "labels" else 0] * 2


@pytest.mark.parametrize(
    ("subtask", "words"),
    [
        ({"labels": [0, 1], "not_asked": {"eng": ["mood"]}}, "is for a subtask with `columns`"),
        ({"columns": COLUMNS, "not_asked": {"en": ["joy"]}}, 'Did you mean "eng"'),
        ({"columns": COLUMNS, "not_asked": {"eng": ["jo"]}}, 'Did you mean "joy"'),
        ({"columns": COLUMNS, "not_asked": {"eng": COLUMNS}}, "leaves nothing to score"),
    ],
)
def test_mistakes(tmp_path, gold, subtask, words):
    config = task_file(tmp_path, {"mood": subtask}, test_sets=SETS)
    politicit("score", gold, gold, "--config", config).refused(words, status=2)


def test_a_column_is_read_under_another_name_in_any_file_that_has_it(tmp_path):
    config = configured(tmp_path)
    renamed = csv(table(1)).replace("text", "Tweet", 1).replace("joy", "text", 1)
    files = "--train", write(tmp_path / "train.csv", renamed), "--out", tmp_path / "data", *config
    politicit("import", *files).refused('"joy" is missing', "--rename OLD=NEW", status=2)
    politicit("import", *files, "--rename", "tweet=txt").refused('mean "text"', status=2)
    politicit("import", *files, "--rename", "tweet=text").refused('"joy" is missing', status=2)
    politicit("import", *files, "--rename", "tweet=text", "--rename", "text=joy").ok()
    kept = pd.read_csv(tmp_path / "data/evaluation/train.csv").sort_values("id")
    assert (
        kept[["joy", "text"]].to_numpy().tolist() == table(1)[["joy", "text"]].to_numpy().tolist()
    )
