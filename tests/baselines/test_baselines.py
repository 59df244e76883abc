import numpy as np
import pytest
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from support import CONFIG, ROOT, SAMPLE, dry_run, politicit, read, scores, write

from politicit.baselines import NAMES
from politicit.baselines.shared.calibration import Calibration

PRACTICE = SAMPLE / "practice"


def baseline(name, train, test, out, *options):
    politicit("baseline", name, "--train", train, "--test", test, "--out", out, *options).ok()
    return out


@pytest.mark.parametrize("name", NAMES)
def test_it_learns_repeats_itself_and_runs_as_a_submission(dist, tmp_path, name):
    out = baseline(name, PRACTICE / "train.csv", PRACTICE / "test.csv", tmp_path / "a.csv")
    mean = scores(PRACTICE, out)["mean_f1"]
    assert mean == pytest.approx(23 / 90) if name == "majority" else 0.55 < mean < 1
    header, *rows = read(PRACTICE / "train.csv")
    backwards = write(tmp_path / "train.csv", [header, *rows[::-1]])
    assert read(baseline(name, backwards, PRACTICE / "test.csv", tmp_path / "b.csv")) == read(out)

    module = (ROOT / f"politicit/baselines/{name}.py").read_text()
    code = write(tmp_path / "code.zip", {"model.py": module, "metadata": ""})
    served = dry_run(dist / "codalab.zip", code, "--phase", "Practice").ok().out
    assert float(served.split("mean_f1")[1].split()[0]) == pytest.approx(mean, abs=0.05)


@pytest.mark.parametrize("name", NAMES)
def test_another_task_with_a_lone_class_and_a_constant_subtask(tmp_path, name):
    subtasks = {"stance": {"labels": ["0", "01", "NA", "unseen"]}, "fixed": {"labels": ["a", "b"]}}
    block = {"id_column": "id", "text_column": "text", "subtasks": subtasks}
    config = "--config", write(tmp_path / "task.yaml", yaml.safe_dump({"task": block}))
    rows = [
        [f"{n:03}", ["0", "01"][n % 2], "b", f"{['mare blu', 'monte alto'][n % 2]} {n}"]
        for n in range(12)
    ]
    train = write(
        tmp_path / "train.csv", [["id", "stance", "fixed", "text"], *rows, ["x", "NA", "b", ""]]
    )
    test = write(tmp_path / "test.csv", "id,text\n007,mare blu\n008,monte alto\n009,\n")
    header, *said = read(baseline(name, train, test, tmp_path / "out.csv", *config))
    assert {row[header.index("fixed")] for row in said} == {"b"}
    stances = [row[header.index("stance")] for row in said[:2]]
    assert stances == (["0", "0"] if name == "majority" else ["0", "01"])


@pytest.mark.parametrize("most_exact", [5000, 10])
def test_svm_obeys_implies_with_either_solver(tmp_path, monkeypatch, most_exact):
    monkeypatch.setattr("politicit.baselines.svm.MOST_EXACT", most_exact)
    folder = SAMPLE / "evaluation"
    out = baseline("svm", folder / "train.csv", folder / "test.csv", tmp_path / "out.csv")
    assert all(fine.endswith(side) for _, _, side, fine in read(out)[1:])
    assert scores(folder, out)["mean_f1"] > 0.65


def test_calibration_is_scikit_learns_logistic_regression():
    draw = np.random.default_rng(0)
    classes = draw.choice(3, 200, p=[0.6, 0.3, 0.1])
    margins = np.eye(3)[classes] + draw.normal(5, 0.7, (200, 3))
    weights = 0.3 / np.sqrt(np.bincount(classes) / 200)[classes]
    oracle = LogisticRegression(tol=1e-8).fit(scale(margins), classes, sample_weight=weights)
    found = Calibration(margins, classes).log_probabilities(margins)
    assert found == pytest.approx(oracle.predict_log_proba(scale(margins)), abs=0.01)


def test_an_input_is_never_overwritten(tmp_path):
    test = write(tmp_path / "test.csv", read(PRACTICE / "test.csv"))
    options = "--train", PRACTICE / "train.csv", "--test", test, "--out", test
    politicit("baseline", "majority", *options).refused("overwrite", status=2)
    config = write(tmp_path / "c.yaml", CONFIG.read_text())
    politicit("baseline", "majority", *options[:-1], config, "--config", config).refused(
        "overwrite", status=2
    )
