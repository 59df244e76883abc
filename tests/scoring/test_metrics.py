"""Every metric and option against scikit-learn, and their intervals against scipy."""

import json
import random
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap, hmean
from sklearn import metrics
from support import politicit, scores, task_file, unzip, write

from politicit import load_task
from politicit.config.task_block import task_files

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SETS = {"column": "set", "names": ["x", "y"]}


def averaged(function, average):
    return lambda *pair, labels: function(*pair, labels=labels, average=average, zero_division=0)


ORACLES = {
    "macro_f1": averaged(metrics.f1_score, "macro"),
    "micro_f1": averaged(metrics.f1_score, "micro"),
    "weighted_f1": averaged(metrics.f1_score, "weighted"),
    "macro_precision": averaged(metrics.precision_score, "macro"),
    "macro_recall": averaged(metrics.recall_score, "macro"),
    "f1_of_means": lambda *pair, labels: hmean(
        [ORACLES[name](*pair, labels=labels) for name in ("macro_precision", "macro_recall")]
    ),
    "accuracy": lambda *pair, labels: metrics.accuracy_score(*pair),
    "mcc": lambda *pair, labels: metrics.matthews_corrcoef(*pair),
}


def random_subtask(draw, name, metric):
    classes = [f"{name}{n}" for n in range(draw.randint(2, 5))]
    averages = metric not in ("accuracy", "mcc")
    subtask = {
        "metric": metric,
        "columns" if averages and draw.random() < 0.3 else "labels": classes,
    }
    if averages and draw.random() < 0.4:
        subtask["scored_labels"] = draw.sample(classes, draw.randint(1, len(classes)))
    if "labels" in subtask and metric != "mcc" and draw.random() < 0.4:
        subtask["unscored"] = "NULL"
    return subtask


def expected(name, subtask, gold, said):
    oracle, scored = ORACLES[subtask["metric"]], subtask.get("scored_labels")
    if columns := subtask.get("columns"):
        labels = scored and list(map(columns.index, scored))
        return oracle(gold[columns].astype(int), said[columns].astype(int), labels=labels)
    counts = gold[name] != subtask.get("unscored")
    truth, guess = gold[name][counts], said[name][counts]
    occurring = sorted({*truth, *guess} - {subtask.get("unscored")})
    return oracle(truth, guess, labels=scored or occurring) if counts.any() else np.nan


def random_table(draw, subtasks, size):
    columns = {"id": list(map(str, range(size))), "set": list("xy" * size)[:size]}
    for name, subtask in subtasks.items():
        values = [*subtask.get("labels", "01"), *filter(None, [subtask.get("unscored")])]
        for column in subtask.get("columns", [name]):
            columns[column] = draw.choices(
                draw.sample(values, draw.randint(1, len(values))), k=size
            )
    return pd.DataFrame(columns)


@pytest.mark.parametrize("seed", range(80))
def test_random_tasks(tmp_path, seed):
    draw = random.Random(seed)
    subtasks = {name: random_subtask(draw, name, draw.choice(list(ORACLES))) for name in "abc"}
    sets = SETS["names"] if seed % 2 else []
    config = task_file(tmp_path, subtasks, **({"test_sets": SETS} if sets else {}))
    size = draw.randint(2, 40)
    gold, said = (random_table(draw, subtasks, size) for _ in "gp")
    whole, parts = {}, {}
    for name, subtask in subtasks.items():
        key = f"{name}_{'f1' if 'f1' in subtask['metric'] else subtask['metric']}"
        rows = {own: gold["set"] == own for own in sets} or {"": gold["set"] > ""}
        found = {own: expected(name, subtask, gold[at], said[at]) for own, at in rows.items()}
        whole[key] = pd.Series(found).mean()
        parts |= {f"{key}_{own}": score for own, score in found.items() if own}
    first = "mean_f1" if all(key.endswith("_f1") for key in whole) else "mean"
    wanted = pd.Series({first: pd.Series(whole).mean(), **whole, **parts}).fillna(0).to_dict()

    gold.to_csv(tmp_path / "gold.csv", index=False)
    said.sample(frac=1, random_state=seed).to_csv(tmp_path / "results.csv", index=False)
    # Through the file that the server gets, so that no setting may be lost on the way.
    shipped = write(tmp_path / "shipped.yaml", task_files(load_task(config))["competition.yaml"])
    assert load_task(shipped) == load_task(config)
    got = scores(tmp_path, tmp_path, tmp_path / "out", "--config", shipped)
    assert list(got) == list(wanted)
    assert got == pytest.approx(wanted, abs=1e-12)


OWN = "def own(gold, said):\n    return (gold['a'].to_numpy() == said['a'].to_numpy()).mean()\n"
INTERVALS = {
    "mcc": {"labels": list("pqr"), "metric": "mcc"},
    "unscored": {"labels": list("pq"), "unscored": "r", "metric": "micro_f1"},
    "scored": {"labels": list("pqr"), "scored_labels": ["q"], "metric": "f1_of_means"},
    "multi-label": {"columns": list("pqr"), "metric": "weighted_f1"},
    "many classes": {"labels": [f"c{n}" for n in range(40)], "metric": "macro_recall"},
    "own": {"labels": list("pqr"), "metric": "accuracy"},
}


@pytest.mark.parametrize("name", INTERVALS)
def test_intervals(tmp_path, name):
    draw, subtask = np.random.default_rng(0), INTERVALS[name]
    values = [*subtask.get("labels", "01"), *subtask.get("unscored", "")]
    columns = subtask.get("columns", ["a"])
    gold = pd.DataFrame(draw.choice(values, (200, len(columns))), columns=columns)
    said = gold.where(draw.random(gold.shape) < 0.6, draw.choice(values, gold.shape))
    gold.to_csv(tmp_path / "gold.csv", index_label="id")
    said.to_csv(tmp_path / "run.csv", index_label="id")
    write(tmp_path / "m.py", OWN)
    config = task_file(tmp_path, {"a": subtask | ({"metric": "m.py:own"} if name == "own" else {})})
    options = "--gold", tmp_path / "gold.csv", "--out", tmp_path / "out", "--config", config
    politicit("rank", tmp_path / "run.csv", *options).ok()
    found = json.loads((tmp_path / "out/ranking.json").read_text())["teams"][0]["interval"]

    oracle = bootstrap(
        [np.arange(200)],
        lambda rows: expected("a", subtask, *(t.iloc[rows].reset_index() for t in (gold, said))),
        vectorized=False,
        n_resamples=300,
        method="percentile",
        random_state=0,
    )
    assert found == pytest.approx(
        list(oracle.confidence_interval), abs=0.55 * oracle.standard_error
    )


@pytest.mark.parametrize(
    ("subtasks", "cause"),
    [
        ({"a": {"labels": [0, 1], "metric": "macro_f2"}}, 'Did you mean "macro_f1"'),
        ({"a": {"labels": [0, 1], "metric": "mcc", "unscored": 2}}, "unscored"),
        ({"a": {"columns": ["p", "q"], "metric": "accuracy"}}, "accuracy cannot go with"),
        ({"a": {"columns": ["p", "q"], "labels": [0, 1]}}, "cannot go with `columns`"),
        ({"a": {"labels": [0, 1], "scored_labels": [2]}}, '"2" is not a label'),
        ({"a": {"labels": [0, 1], "metric": "absent.py:f"}}, "absent.py was not found"),
        ({"mean": {"labels": [0, 1]}}, 'the key "mean_f1"'),
        ({"a" * 30: {"labels": [0, 1], "metric": "accuracy"}}, "too long"),
    ],
)
def test_settings_without_a_meaning(tmp_path, subtasks, cause):
    options = "--config", task_file(tmp_path, subtasks), "--out", tmp_path / "d"
    politicit("bundle", *options).refused(cause, status=2)


def own_task(folder, body, **keys):
    write(folder / "m.py", f"def f(gold, said):\n    {body}\n")
    subtasks = {"a": {"labels": ["SECRET", "b"], "unscored": "no", "metric": "m.py:f"}}
    return task_file(folder, subtasks | {"other": {"labels": [0, 1]}}, **keys)


def test_what_an_own_metric_gets(tmp_path):
    body = "print([gold.to_dict(), said.to_dict()], file=open(__file__ + '.log', 'a'))"
    config = own_task(tmp_path, f"{body}; return len(gold)", test_sets=SETS, partial_entries=True)
    gold = write(tmp_path / "g.csv", "id,a,other,set\n1,no,0,x\n2,b,1,x\n3,b,0,y\n")
    found = scores(gold, write(tmp_path / "r.csv", "id,a\n2,no\n1,b\n"), "--config", config)
    assert (found["a_f_x"], found["a_f_y"], found["a_f"], found["mean"]) == (1, 0, 0.5, 0.25)
    frames = [{"a": {0: "b"}, "other": {0: "1"}}, {"a": {0: "no"}, "other": {0: ""}}]
    assert (tmp_path / "m.py.log").read_text().splitlines()[-1] == str(frames)


@pytest.mark.parametrize(
    "body",
    [
        "raise ValueError(str(gold))",
        "print(gold); return float('nan')",
        "return gold['a']",
        "import sys; sys.exit(str(gold))",
        "return (",
    ],
)
def test_a_faulty_own_metric_is_the_organizers_fault(tmp_path, body):
    config = "--config", own_task(tmp_path, body)
    gold = write(tmp_path / "g.csv", "id,a,other\n1,SECRET,0\n2,b,1\n")
    result = politicit("score", gold, gold, *config).refused(
        "m.py:f", "organizers' fault", status=2
    )
    assert "SECRET" not in result.out + result.err
    politicit("sample", "--out", tmp_path / "data", *config).ok()
    options = "--data", tmp_path / "data", "--out", tmp_path / "dist"
    politicit("bundle", *options, *config).refused("m.py:f", status=2)


def test_an_own_metric_travels_and_is_searched_for_leaks(tmp_path):
    config = "--config", own_task(tmp_path, "return 0.5")
    politicit("sample", "--out", tmp_path / "data", *config).ok()
    options = "--data", tmp_path / "data", "--out", tmp_path / "d", "--release", "test", *config
    politicit("bundle", *options).ok()
    for part in ("scoring_program", "starting_kit"):
        assert "metrics/m.py" in unzip(tmp_path / f"d/parts/codabench/practice_{part}.zip")
    own_task(tmp_path, f"return 0.5  # {(tmp_path / 'data/evaluation/gold.csv').read_text()!r}")
    politicit("bundle", *options).refused("metrics/m.py holds what is not released")
    own_task(tmp_path, "import tqdm; return 0.5")
    politicit("bundle", *options).refused("imports tqdm", status=2)


def test_one_subtask_is_shown_once_under_its_metrics_name(tmp_path):
    config = "--config", task_file(tmp_path, {"a": {"labels": [0, 1], "scored_labels": [1]}})
    gold = write(tmp_path / "g.csv", "id,a\n1,0\n2,1\n3,1\n")
    said = write(tmp_path / "r.csv", "id,a\n1,0\n2,1\n3,0\n")
    out = politicit("score", gold, said, tmp_path / "out", *config).ok().out
    assert re.search(r"subtasks:a=macro_f1\[1\].*\|posts:3", out)
    for text in (out, (tmp_path / "out/detailed_results.html").read_text()):
        assert text.count("0.666667") == 1
        assert "F1 of class 1" in text
    assert list(json.loads((tmp_path / "out/scores.json").read_text())) == ["mean_f1", "a_f1"]


def test_intervals_cover_the_expected_score_however_rare_the_classes(tmp_path, monkeypatch):
    """Equally good runs, on 300 classes with two items each. A resample lacks many of them."""
    monkeypatch.setattr("politicit.ranking.board.RESAMPLES", 400)
    monkeypatch.setattr("politicit.scoring.significance.SWAPS", 10)
    draw, truth = np.random.default_rng(0), np.arange(600) % 300
    for run in range(40):
        said = np.where(draw.random(600) < 0.7, truth, draw.integers(300, size=600))
        write(tmp_path / f"runs/{run}.csv", [["id", "a"], *enumerate(said)])
    gold = write(tmp_path / "runs/perfect.csv", [["id", "a"], *enumerate(truth)])
    config = task_file(tmp_path, {"a": {"labels": list(range(300))}})
    options = "--gold", write(tmp_path / "g.csv", gold.read_text()), "--config", config
    politicit("rank", tmp_path / "runs", "--out", tmp_path / "out", *options).ok()
    perfect, *teams = json.loads((tmp_path / "out/ranking.json").read_text())["teams"]
    assert perfect["interval"] == [1, 1]
    expected = np.mean([team["score"] for team in teams])
    assert sum(low < expected < high for low, high in (t["interval"] for t in teams)) >= 36


PERCENT = """
import numpy as np

def f1(gold, said):
    gold, said = (np.eye(20)[table.a.to_numpy(int)] for table in (gold, said))
    return 100 * np.mean(2 * (gold * said).sum(0) / np.maximum((gold + said).sum(0), 1))

def worst_miss(gold, said):
    return np.abs(gold.a.to_numpy() - said.a.to_numpy()).max() + gold.a.nunique()
"""
FEW, RARE = [0] * 100 + [1] * 100, [*range(5)] * 30 + [*range(5, 60)]


@pytest.mark.parametrize(
    ("keys", "truth", "said", "limits"),
    [
        # Two rare classes make humps, and no resample of the two large ones scores under 0.8.
        ({"labels": [0, 1, 2, 3]}, [*FEW, 2, 3], [*FEW[10:], *FEW[:12]], (0.4, 1)),
        ({"labels": [*range(60)], "metric": "macro_mae"}, RARE, RARE[:150] + RARE[-58:-3], (0, 3)),
        (
            {"labels": [*range(20)], "metric": "m.py:f1"},
            [*range(20), *FEW],
            [1, *range(1, 20), *FEW],
            (0, 100),
        ),
        ({"range": [0, 60], "metric": "m.py:worst_miss"}, RARE, RARE[::-1], (0, 200)),
    ],
)
def test_an_interval_holds_its_score_and_stays_on_the_scale(tmp_path, keys, truth, said, limits):
    write(tmp_path / "m.py", PERCENT)
    gold, run = (
        write(tmp_path / name, [["id", "a"], *enumerate(answers)])
        for name, answers in (("gold.csv", truth), ("run.csv", said))
    )
    options = "--gold", gold, "--config", task_file(tmp_path, {"a": keys})
    politicit("rank", run, "--out", tmp_path / "out", *options).ok()
    (team,) = json.loads((tmp_path / "out/ranking.json").read_text())["teams"]
    low, high = team["interval"]
    assert limits[0] <= low <= team["score"] <= high <= limits[1]
