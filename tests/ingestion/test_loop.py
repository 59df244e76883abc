"""A participant's loop: baseline on their own model, crossval, and score --mistakes."""

import json
import re
import sys

import pytest
from sklearn.metrics import f1_score
from support import ROOT, SAMPLE, labelled, politicit, read, task_file, with_tweets, write

TRAIN, TEST = (SAMPLE / "evaluation" / name for name in ("train.csv", "test.csv"))
# Right on any item that it has seen, and otherwise as the id's last digit says.
MEMORY = """
class Model:
    def fit(self, train):
        self.seen = set(train.label)

    def predict(self, test):
        assert not self.seen & set(test.label) and "gender" not in test
        ids = test[["label"]].drop_duplicates()
        gender = ["male" if own[-1] in "02468" else "female" for own in ids.label]
        return ids.assign(gender=gender, ideology_binary="left", ideology_multiclass="left")
"""


def test_a_file_and_a_folder_run_as_the_baseline_of_that_name(tmp_path):
    source = ROOT / "politicit/baselines/bow.py"
    write(tmp_path / "entry/model.py", "from helper import Model")
    write(tmp_path / "entry/helper.py", source.read_text())
    for n, model in enumerate(["bow", source, tmp_path / "entry"]):
        out = tmp_path / f"{n}.csv"
        politicit("baseline", model, "--train", TRAIN, "--test", TEST, "--out", out).ok()
        assert read(out) == read(tmp_path / "0.csv")


def test_crossval_scores_each_item_once_and_unseen(tmp_path):
    model = write(tmp_path / "model.py", MEMORY)
    command = "crossval", model, "svm", "--train", TRAIN, "--folds", "2"
    out = politicit(*command).ok().out
    gender = {row[0]: row[1] for row in read(TRAIN)[1:]}
    said = ["male" if own[-1] in "02468" else "female" for own in gender]
    score, low, high = re.search(r"gender +(\S+) \((\S+)-(\S+)\)", out).groups()
    assert score == f"{f1_score(list(gender.values()), said, average='macro'):.4f}"
    assert float(low) < float(score) < float(high)
    (p,) = re.findall(r"minus svm: -0\.\d+, p = ([\d.]+e-\d+): a real difference", out)

    found = json.loads(politicit(*command, "--json").ok().out)
    assert list(found) == [str(model), "svm"]
    first = found[str(model)]
    assert [first["gender_f1"], *first["intervals"]["gender_f1"]] == pytest.approx(
        [float(score), float(low), float(high)], abs=6e-4
    )
    assert set(first) == {*first["intervals"], "intervals", "p"} > {"mean_f1"}
    assert first["p"] == {"svm": pytest.approx(float(p), rel=0.05)}
    assert found["svm"]["p"] == {str(model): first["p"]["svm"]}


def test_a_baseline_that_gives_nearly_all_one_label_says_so(tmp_path):
    config = task_file(tmp_path, {"even": {"labels": [0, 1]}, "rare": {"labels": [0, 1]}})
    rows = [[f"a{n}", n % 2, 0, "#irony so" if n % 2 else "plain so"] for n in range(60)]
    train = write(tmp_path / "train.csv", [["id", "even", "rare", "text"], *rows])
    options = "--train", train, "--config", config, "--out", tmp_path / "results.csv"
    assert "one label" not in politicit("baseline", "svm", "--test", train, *options).ok().err
    shifted = [[f"b{n}", "#irony so" if n else "plain so"] for n in range(40)]
    test = write(tmp_path / "test.csv", [["id", "text"], *shifted])
    notes = politicit("baseline", "svm", "--test", test, *options).ok().err
    assert 'even: the model gave one label, "1", to 39 of the 40' in notes
    assert "rare" not in notes


def test_the_order_of_the_rows_does_not_change_the_folds(tmp_path):
    header, *rows = read(TRAIN)
    turned = write(tmp_path / "train.csv", [header, *rows[::-1]])
    first, second = (politicit("crossval", "bow", "--train", own).ok() for own in (TRAIN, turned))
    assert first.out == second.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["smv"], "The baselines are majority"),
        (["svm", "--folds", "1"], "--folds must be from 2"),
        (["svm", "--set", "epochs=1"], "There is no setting epochs"),
        (["encoder"], 'pip install ".[neural]"'),
    ],
)
def test_wrong_usage(arguments, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "politicit.baselines.encoder", raising=False)
    politicit("crossval", *arguments, "--train", TRAIN).refused(message, status=2)


def test_mistakes_are_listed_with_their_texts(tmp_path):
    header, *rows = labelled(6)
    write(tmp_path / "gold.csv", [header, *rows])
    write(tmp_path / "test.csv", [["label", "tweet"], *([row[0], "=1+1"] for row in rows)])
    truth = rows[2][1]
    rows[2][1] = "male" if truth == "female" else "female"
    run = write(tmp_path / "results.csv", with_tweets([header, *rows[::-1]], "x"))
    politicit("score", tmp_path / "gold.csv", run, "--mistakes", tmp_path / "wrong.csv").ok()
    assert read(tmp_path / "wrong.csv")[1:] == [[rows[2][0], "gender", truth, rows[2][1], "'=1+1"]]
    for own in run, tmp_path / "test.csv":
        politicit("score", tmp_path / "gold.csv", run, "--mistakes", own).refused("", status=2)


def test_a_subtask_that_is_entered_in_some_folds_only(tmp_path):
    config = task_file(tmp_path, {name: {"labels": [0, 1]} for name in "ab"}, partial_entries=True)
    rows = [["id", "a", "b", "text"], *([f"p{n}", n % 2, 0, "t"] for n in range(9))]
    source = """
class Model:
    def fit(self, train): pass
    def predict(self, test): return test[["id"]].assign(a="0", b="0" if len(test) == 4 else "")
"""
    options = "--train", write(tmp_path / "t.csv", rows), "--config", config, "--folds", "2"
    result = politicit("crossval", write(tmp_path / "model.py", source), *options)
    result.refused("in some folds only", status=2)
