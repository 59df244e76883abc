"""The paired tests: against scipy, under chance, and with metrics of the organizer's own."""

import json

import numpy as np
import pytest
from scipy.stats import binomtest, permutation_test
from scipy.stats import t as student
from sklearn.metrics import f1_score
from support import politicit, task_file, write

from politicit import load_task
from politicit.scoring.figures import Prepared
from politicit.scoring.scores import compare
from politicit.scoring.significance import PairedTests, _two_tails, run_tests
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels

ACCURACY = "def f(g, p):\n    return (g['y'].to_numpy() == p['y'].to_numpy()).mean()\n"


def refuse_constants(word):
    raise AssertionError(f"{word} is not JSON")


def ranked(folder, truth, runs, own=None, **subtask):
    if own:
        subtask["metric"] = f"{write(folder / 'm.py', own).name}:f"
    config = task_file(folder, {"y": {"labels": sorted(set(map(int, truth))), **subtask}})
    for name, said in {"../gold": truth, **runs}.items():
        write(folder / f"runs/{name}.csv", [["id", "y"], *enumerate(said)])
    options = "--gold", folder / "gold.csv", "--out", folder / "out", "--config", config
    result = politicit("rank", folder / "runs", *options).ok()
    text = (folder / "out/ranking.json").read_text()
    result.json = json.loads(text, parse_constant=refuse_constants)
    result.teams = {team["team"]: team for team in result.json["teams"]}
    return result


def spoilt(truth, wrong):
    """Right but for these items."""
    said = np.array(truth)
    said[wrong] = (said[wrong] + 1) % (said.max() + 1)
    return said


def test_p_agrees_with_scipys_permutation_test_and_holm(tmp_path):
    draw = np.random.default_rng(0)
    truth = draw.integers(3, size=150)
    shares = {"a": 0.3, "b": 0.4, "c": 0.5}
    runs = {name: spoilt(truth, draw.random(150) < share) for name, share in shares.items()}
    result = ranked(tmp_path, truth, runs)

    def f1(said):
        classes = [(truth == label, said == label) for label in range(3)]
        return sum(2 * (t & s).sum(-1) / (t.sum() + s.sum(-1)) for t, s in classes) / 3

    assert f1(runs["a"]) == pytest.approx(f1_score(truth, runs["a"], average="macro"))
    found = []
    for one, other in "ab", "ac", "bc":
        oracle = permutation_test(
            (runs[one], runs[other]),
            lambda x, y, axis: abs(f1(x) - f1(y)),
            permutation_type="samples",
            alternative="greater",
            random_state=0,
        ).pvalue
        p = result.teams[one]["p"][other]
        assert p == pytest.approx(oracle, abs=4 * (oracle / 1500) ** 0.5)
        found.append((p, result.teams[other]["p_holm"][one]))
    (p1, h1), (p2, h2), (p3, h3) = sorted(found)
    assert (h1, h2, h3) == pytest.approx((3 * p1, max(h1, 2 * p2), max(h2, p3)))
    assert "|resamples:10000|swaps:2000|" in result.json["signature"]


@pytest.mark.parametrize("own", [None, ACCURACY])
def test_p_has_no_floor_and_follows_mcnemars_exact_test(tmp_path, own):
    truth = np.arange(200) % 2
    runs = {"a": spoilt(truth, range(10)), "b": spoilt(truth, range(10, 50)), "c": 1 - truth}
    runs["copy"] = runs["a"]
    p = ranked(tmp_path, truth, runs, own, metric="accuracy").teams["a"]["p"]
    exact = binomtest(10, 50).pvalue
    assert exact / 5 < p["b"] < exact * 10
    assert 0 < p["c"] < 1e-20
    assert p["copy"] == 1


def test_with_an_own_metric_many_teams_are_told_from_the_winner(tmp_path, monkeypatch):
    monkeypatch.setattr("politicit.scoring.significance.MOST_OWN_LINES", 3)
    monkeypatch.setattr("politicit.scoring.significance.LEAST_OWN_LINES", 3)
    monkeypatch.setattr("politicit.ranking.board.OWN_RESAMPLES", 100)
    truth = np.arange(120) % 2
    runs = {f"t{n:02}": spoilt(truth, range(2 * n)) for n in range(24)}
    result = ranked(tmp_path, truth, runs, ACCURACY)
    level = result.json["level_with_winner"]
    assert level == list(runs)[1 : len(level) + 1]
    assert 4 <= len(level) <= 9  # 276 pairs need about 14 more mistakes, all one way.
    rows = (tmp_path / "out/ranking.tex").read_text().splitlines()
    assert [row.split(" & ")[1][:3] for row in rows if " & " in row and "dagger" in row] == level
    assert result.teams["t01"]["p"]["t02"] > 0.3
    assert result.teams["t05"]["p"]["t20"] is None
    assert "|resamples:100|swaps:200|" in result.json["signature"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return sum(right.groupby(g.y).mean()[c] for c in '012345') / 6", "KeyError on line 3"),
        ("return sum(right[g.y == c].mean() for c in '012345') / 6", "not finite"),
    ],
)
def test_a_metric_that_fails_on_resamples_gives_no_verdict(tmp_path, monkeypatch, body, cause):
    monkeypatch.setattr("politicit.ranking.board.OWN_RESAMPLES", 100)
    monkeypatch.setattr("politicit.scoring.report.OWN_RESAMPLES", 100)
    truth = np.arange(6)
    own = f"def f(g, p):\n    right = g.y == p.y\n    {body}\n"
    result = ranked(tmp_path, truth, {"perfect": truth, "wrong": np.roll(truth, 1)}, own)
    assert result.json["level_with_winner"] is None
    perfect = result.teams["perfect"]
    assert (perfect["score"], perfect["interval"], perfect["p"]) == (1, None, {"wrong": None})
    for text in result.out, (tmp_path / "out/ranking.html").read_text():
        assert "no verdict" in text
        assert cause in text
    assert "dagger" not in (tmp_path / "out/ranking.tex").read_text()
    gold, config = tmp_path / "gold.csv", tmp_path / "competition.yaml"
    politicit("score", gold, gold, tmp_path / "report", "--config", config).ok()
    assert "95% interval: none" in (tmp_path / "report/detailed_results.html").read_text()


@pytest.mark.parametrize(
    ("subtask", "share"), [({"metric": "accuracy"}, 0.5), ({"scored_labels": [1]}, 0.05)]
)
@pytest.mark.parametrize(("teams", "trials"), [(5, 120), (30, 20)])
def test_equal_teams_are_rarely_told_apart(tmp_path, subtask, share, teams, trials):
    task = load_task(task_file(tmp_path, {"y": {"labels": [0, 1], **subtask}}))
    draw, ids, alarms = np.random.default_rng(0), Ids(map(str, range(300))), 0
    for _ in range(trials):
        truth = (draw.random((300, 1)) < share).astype(np.int16)
        gold = Labels.in_one_set(task, ids, truth)
        runs = [
            Labels.in_one_set(
                task, ids, np.where(draw.random((300, 1)) < 0.5, draw.permutation(truth), truth)
            )
            for _ in range(teams)
        ]
        figures = [((run, task.cells[0]),) for run in runs]
        prepared = Prepared(gold, figures)
        tests = PairedTests(prepared, figures, [compare(gold, run).mean for run in runs])
        run_tests(prepared, [tests])
        alarms += np.nanmin(tests.p_values()[1]) < 0.05
    assert binomtest(alarms, trials, 0.05, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize("swaps", [190, 2000])
def test_the_tail_for_a_small_p_is_students(swaps):
    distances = np.linspace(2, 12, 21)
    tails = _two_tails(distances, np.full(21, swaps))
    assert tails == pytest.approx(2 * student.sf(distances, swaps), rel=0.02, abs=0)
