import numpy as np
import pytest
import yaml
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from support import CONFIG, ROOT, SAMPLE, dry_run, politicit, read, scores, task_file, write

from politicit.baselines import LIGHT
from politicit.baselines.shared.calibration import STRENGTH, Calibration, Regression
from politicit.baselines.shared.features import Features
from politicit.baselines.shared.margins import least_squares_svms

PRACTICE = SAMPLE / "practice"


def baseline(name, train, test, out, *options):
    politicit("baseline", name, "--train", train, "--test", test, "--out", out, *options).ok()
    return out


@pytest.mark.parametrize("name", LIGHT)
@pytest.mark.filterwarnings("error::FutureWarning")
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


@pytest.mark.parametrize("name", LIGHT)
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


def test_held_out_margins_are_those_of_ridge_regression_without_that_row():
    draw = np.random.default_rng(0)
    features = sparse.random(25, 60, 0.2, "csr", np.float32, random_state=0)
    classes = draw.integers(2, size=25)
    with_bias = np.column_stack([features.toarray(), np.ones(25)])
    oracle = cross_val_predict(
        Ridge(0.2, fit_intercept=False), with_bias, 2.0 * classes - 1, cv=LeaveOneOut()
    )
    found = least_squares_svms(features, {"y": classes}).held_out[:, 0]
    assert found == pytest.approx(oracle, abs=1e-4)


def test_the_calibrations_are_scikit_learns_regressions():
    random = np.random.default_rng(0)
    margins = random.normal(3, 2, (200, 4))
    standard = (margins - margins.mean(0)) / margins.std(0)
    noisy = margins + random.normal(0, 2, margins.shape)
    classes = noisy[:, :3].argmax(1)
    weights = STRENGTH / np.sqrt(np.bincount(classes) / 200)[classes]
    logistic = LogisticRegression(tol=1e-8).fit(standard, classes, sample_weight=weights)
    found = np.exp(Calibration(margins, classes).log_probabilities(margins))
    assert found == pytest.approx(logistic.predict_proba(standard), abs=2e-3)
    ridge = Ridge().fit(standard, noisy[:, 0]).predict(standard)
    assert Regression(margins, noisy[:, 0]).estimates(margins)[:, 0] == pytest.approx(ridge)


def test_character_ngrams_are_scikit_learns():
    documents = ["Perché restaurare l'osservatorio?", "osservatorio aperto aperto", "perché Aperto"]
    counts = CountVectorizer(analyzer="char_wb", ngram_range=(2, 6), lowercase=False)
    oracle = TfidfTransformer(sublinear_tf=True).fit_transform(counts.fit_transform(documents))
    found = Features().fit_transform(documents)["characters"]
    assert found.shape == oracle.shape
    assert (found @ found.T).toarray() == pytest.approx((oracle @ oracle.T).toarray(), abs=1e-5)


def test_an_input_is_never_overwritten(tmp_path):
    test = write(tmp_path / "test.csv", read(PRACTICE / "test.csv"))
    options = "--train", PRACTICE / "train.csv", "--test", test, "--out", test
    politicit("baseline", "majority", *options).refused("overwrite", status=2)
    config = write(tmp_path / "c.yaml", CONFIG.read_text())
    politicit("baseline", "majority", *options[:-1], config, "--config", config).refused(
        "overwrite", status=2
    )


def test_bow_keeps_the_words_of_single_texts(tmp_path):
    words = {"a": ["great", "lovely", "superb"] * 2, "b": ["awful", "grim", "dire"] * 2}
    rows = [(label, f"{word}{n} day") for label in words for n, word in enumerate(words[label])]
    train = write(
        tmp_path / "train.csv", [["id", "y", "text"], *([n, *r] for n, r in enumerate(rows))]
    )
    test = write(tmp_path / "test.csv", "id,text\nt1,great0\nt2,awful0\n")
    config = write(
        tmp_path / "c.yaml",
        "task: {id_column: id, text_column: text, subtasks: {y: {labels: [a, b]}}}",
    )
    out = baseline("bow", train, test, tmp_path / "r.csv", "--config", config)
    assert out.read_text() == "id,y\nt1,a\nt2,b\n"


@pytest.mark.parametrize("name", ["bow", "svm", ROOT / "starting_kit/model.py"])
def test_it_matters_in_which_of_two_texts_a_word_stands(tmp_path, name):
    texts = "that is plain\nnonsense", "that is quite sensible"
    rows = [[f"p{n}", n % 2, f"{texts[n % 2]} {n // 2}", texts[1 - n % 2]] for n in range(40)]
    file = write(tmp_path / "pairs.csv", [["id", "y", "first", "text"], *rows])
    config = "--config", task_file(tmp_path, {"y": {"labels": [0, 1]}}, context_columns=["first"])
    out = tmp_path / "results.csv"
    politicit("baseline", name, "--train", file, "--test", file, "--out", out, *config).ok()
    assert scores(file, out, *config)["y_f1"] == 1


def test_bow_passes_over_a_column_without_words(tmp_path):
    texts = "plain nonsense", "quite sensible"
    rows = [[f"p{n}", n % 2, f"A {n % 10} B {n // 10}", texts[n % 2]] for n in range(40)]
    file = write(tmp_path / "coded.csv", [["id", "y", "code", "text"], *rows])
    config = "--config", task_file(tmp_path, {"y": {"labels": [0, 1]}}, context_columns=["code"])
    assert (
        scores(file, baseline("bow", file, file, tmp_path / "r.csv", *config), *config)["y_f1"] == 1
    )
