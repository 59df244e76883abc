"""What a score is where a part is left out, has no item, or is read by another's metric."""

import json

import pytest
from sklearn.metrics import matthews_corrcoef
from support import dry_run, politicit, scores, task_file, write

import politicit as api

AB = {"labels": ["a", "b"]}
GOLD = "id,x,y\n1,a,a\n2,a,b\n3,b,a\n4,b,b\n"


def test_leaving_a_part_out_never_beats_entering_it(tmp_path):
    subtasks = {name: AB | {"metric": "mcc"} for name in "xy"}
    config = "--config", task_file(tmp_path, subtasks, partial_entries=True)
    gold = write(tmp_path / "gold.csv", GOLD)
    poor = write(tmp_path / "poor.csv", "id,x,y\n1,a,b\n2,a,a\n3,b,b\n4,b,b\n")
    skips = write(tmp_path / "skips.csv", "id,x\n1,a\n2,a\n3,b\n4,b\n")
    assert scores(gold, skips, *config) == {"mean": 0, "x_mcc": 1, "y_mcc": -1}
    expected = (1 + matthews_corrcoef(list("abab"), list("babb"))) / 2
    assert 0 < scores(gold, poor, *config)["mean"] == pytest.approx(expected)


def test_a_blind_phase_shows_the_worst_value(tmp_path):
    config = "--config", task_file(tmp_path, {"x": AB | {"metric": "mcc"}})
    gold = write(tmp_path / "gold.csv", GOLD)
    reference = {"ids.csv": GOLD, "phase.json": '{"mode": "blind", "synthetic": false}'}
    assert scores(write(tmp_path / "ref.zip", reference), gold, *config)["mean"] == -1


def test_an_own_metric_below_its_worst_value(tmp_path):
    write(tmp_path / "m.py", "def f(g, p):\n    return -float((g.y != p.y).mean())\n")
    gold = write(tmp_path / "gold.csv", GOLD)
    run = write(tmp_path / "run.csv", GOLD.replace("4,b,b", "4,b,a"))

    def config(partial_entries=True, **keys):
        subtasks = {"x": AB, "y": AB | {"metric": "m.py:f", **keys}}
        return "--config", task_file(tmp_path, subtasks, partial_entries=partial_entries)

    assert scores(gold, run, *config(partial_entries=False))["y_f"] == -0.25
    assert scores(gold, run, *config())["y_f"] == 0
    assert "-0.250000" in politicit("score", gold, run, *config()).ok().out
    politicit("sample", "--out", tmp_path / "data", *config()).ok()
    options = "--data", tmp_path / "data", "--out", tmp_path / "dist", "--release", "test"
    politicit("bundle", *options, *config()).refused("Add `worst:`", status=2)
    politicit("bundle", *options, *config(worst=-1)).ok()
    blind = tmp_path / "data/evaluation/gold.csv", "--phase", "Evaluation"
    assert "mean -0.5000000000 (blind" in dry_run(tmp_path / "dist/codalab.zip", *blind).ok().out


def test_an_own_metric_named_f1_is_no_built_in_one(tmp_path):
    write(tmp_path / "m.py", "def f1(g, p):\n    return 100\n")
    config = task_file(tmp_path, {"x": AB, "y": AB | {"metric": "m.py:f1"}})
    gold = write(tmp_path / "gold.csv", GOLD)
    assert scores(gold, gold, "--config", config) == {"mean": 50.5, "x_f1": 1, "y_f1": 100}


@pytest.mark.parametrize(
    ("body", "reads_x"),
    [
        ("((g.x == p.x) & (g.y == p.y)).mean()", True),
        ("(p.x.map({'a': 1, 'b': 1}).astype(int) * (g.y == p.y)).mean()", True),
        ("((g.x == 'a') | (g.y == p.y)).mean()", False),
    ],
)
def test_a_subtask_needs_the_columns_that_its_metric_reads(tmp_path, body, reads_x):
    write(tmp_path / "m.py", f"def f(g, p):\n    return {body}\n")
    config = task_file(tmp_path, {"x": AB, "y": AB | {"metric": "m.py:f"}}, partial_entries=True)
    gold = write(tmp_path / "gold.csv", GOLD)
    only_x = write(tmp_path / "x.csv", "id,x\n1,a\n2,a\n3,b\n4,b\n")
    only_y = write(tmp_path / "y.csv", "id,y\n1,a\n2,b\n3,a\n4,b\n")
    both = write(tmp_path / "r.zip", {path.name: path.read_text() for path in (only_x, only_y)})
    assert scores(gold, only_x, "--config", config)["x_f1"] == 1
    assert scores(gold, both, "--config", config)["mean"] == 1
    checked = politicit("check", only_y, "--test", gold, "--config", config)
    politicit("sample", "--out", tmp_path / "data", "--config", config).ok()
    politicit(
        "bundle", "--data", tmp_path / "data", "--out", tmp_path / "d", "--config", config
    ).ok()
    assert ("enters y must enter x" in (tmp_path / "d/preview.html").read_text()) == reads_x
    if not reads_x:
        assert scores(gold, only_y, "--config", config)["y_f"] == 1
        return
    checked.refused("y is entered without x")
    with pytest.raises(api.SubmissionError, match="without x"):
        api.score(gold, {"id": list("1234"), "y": list("abab")}, config)


def test_a_metric_that_needs_the_test_sets_size_is_not_taken_to_read_everything(tmp_path):
    write(tmp_path / "m.py", "def f(g, p):\n    return (g.y == p.y) @ [0.1, 0.2, 0.3, 0.4]\n")
    config = task_file(tmp_path, {"x": AB, "y": AB | {"metric": "m.py:f"}}, partial_entries=True)
    run = write(tmp_path / "y.csv", "id,y\n1,a\n2,b\n3,a\n4,a\n")
    found = scores(write(tmp_path / "gold.csv", GOLD), run, "--config", config)
    assert found["y_f"] == pytest.approx(0.6)


def test_a_subtask_without_items_in_a_test_set_is_in_no_mean(tmp_path):
    subtasks = {"mood": {"columns": ["joy", "fear"]}, "kind": AB | {"unscored": "none"}}
    config = (
        "--config",
        task_file(tmp_path, subtasks, test_sets={"column": "s", "names": ["en", "de"]}),
    )
    rows = "id,s,joy,fear,kind\n1,en,1,0,none\n2,en,0,0,none\n3,de,1,0,a\n4,de,0,1,b\n"
    gold = write(tmp_path / "gold.csv", rows)
    found = scores(gold, gold, *config)
    assert (found["kind_f1"], found["mood_f1_en"], found["mean_f1"]) == (1, 0.5, (1 + 0.75) / 2)
    options = "--gold", gold, "--out", tmp_path / "out", *config
    ranking = politicit("rank", write(tmp_path / "ada.csv", rows), *options).ok().out
    (team,) = json.loads((tmp_path / "out/ranking.json").read_text())["teams"]
    assert (team["score"], team["interval"][1], team["kind_f1_en"]) == (0.875, 0.875, None)
    live = write(
        tmp_path / "live.zip", {"gold.csv": rows, "phase.json": '{"mode": "live", "synthetic": 0}'}
    )
    for gap in "no post has mood fear in the test set en", "counts for kind in the test set en":
        assert gap in ranking
        assert gap in politicit("score", gold, gold, *config).err
        assert gap not in politicit("score", live, gold, *config).ok().err
