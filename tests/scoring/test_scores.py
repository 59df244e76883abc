import json
import random
import re
import time

import numpy as np
import pandas as pd
import pyarrow
import pytest
import yaml
from scipy.stats import bootstrap
from sklearn.metrics import f1_score, precision_recall_fscore_support
from support import (
    CONFIG,
    HEADER,
    ROOT,
    labelled,
    noisy,
    politicit,
    python,
    read,
    scores,
    task_file,
    write,
)

import politicit as api

SCORE = ROOT / "scoring_program/score.py"


@pytest.mark.parametrize("seed", range(60))
def test_random_tasks_agree_with_scikit_learn_in_any_order(tmp_path, seed):
    draw = random.Random(seed)
    pool = ["0", "01", "1", "no", "NA", "null", "a b", "è", "-1"]
    subtasks = {f"c{n}": draw.sample(pool, draw.randint(2, 7)) for n in range(draw.randint(1, 4))}
    block = {"id_column": "id", "subtasks": {c: {"labels": v} for c, v in subtasks.items()}}
    config = write(tmp_path / "task.yaml", yaml.safe_dump({"task": block}).replace("'", ""))
    ids = [f"{n:03}" for n in range(draw.randint(1, 50))]

    def column(labels):
        return draw.choices(draw.sample(labels, draw.randint(1, len(labels))), k=len(ids))

    tables = [pd.DataFrame({"id": ids} | {c: column(v) for c, v in subtasks.items()}) for _ in "gp"]
    expected = {f"{c}_f1": f1_score(tables[0][c], tables[1][c], average="macro") for c in subtasks}
    expected = {"mean_f1": np.mean(list(expected.values()))} | expected

    printed = set()
    for turn in range(2):
        for name, frame in zip(("gold.csv", "results.csv"), tables, strict=True):
            shuffled = frame.sample(frac=1, random_state=draw.randrange(1000))
            shuffled.sample(frac=1, axis=1, random_state=turn).to_csv(tmp_path / name, index=False)
        result = politicit("score", tmp_path, tmp_path, "--json", "--config", config).ok()
        assert json.loads(result.out) == pytest.approx(expected, abs=1e-12)
        printed.add((result.out, result.err.splitlines()[-1]))
    assert len(printed) == 1


def test_the_script_works_from_any_folder_and_writes_three_files(tmp_path):
    sample = ROOT / "reference_data/practice", ROOT / "starting_kit/sample_submission"
    result = python(SCORE, *sample, "out", cwd=tmp_path).ok()
    assert re.search(
        r"politicit:[\d.]+\|subtasks:gender,.*\|reference:\w{16}\|clusters:32", result.out
    )
    written = json.loads((tmp_path / "out/scores.json").read_text())
    assert list(written) == ["mean_f1", *(f"{column}_f1" for column in HEADER[1:])]
    assert yaml.safe_load((tmp_path / "out/scores.txt").read_text()) == pytest.approx(written)
    assert f"{written['mean_f1']:.6f}" in (tmp_path / "out/detailed_results.html").read_text()


def test_input_output_form(tmp_path, rows):
    gold = write(tmp_path / "in/ref/truth.csv", labelled(40))
    results = write(tmp_path / "in/res/results.csv", rows)
    politicit("score", tmp_path / "in", tmp_path / "out").ok()
    assert json.loads((tmp_path / "out/scores.json").read_text()) == scores(gold, results)


def test_a_refusal_leaves_no_earlier_scores(tmp_path, gold, rows):
    politicit("score", gold, write(tmp_path / "a.csv", rows), tmp_path / "out").ok()
    politicit("score", gold, write(tmp_path / "b.csv", rows[:-1]), tmp_path / "out").refused()
    assert list((tmp_path / "out").iterdir()) == []


def test_the_signature_changes_with_one_gold_label(tmp_path, gold):
    other = read(gold)
    other[1][1] = "male" if other[1][1] == "female" else "female"
    signatures = {
        politicit("score", reference, gold).ok().out.splitlines()[-1]
        for reference in (gold, write(tmp_path / "other.csv", other))
    }
    assert len(signatures) == 2


def test_no_configuration_is_an_error(tmp_path, gold):
    python("-m", "politicit", "score", gold, gold, cwd=tmp_path).refused("--config", status=2)


def test_on_a_platform_the_refusal_comes_first_and_the_exit_waits(tmp_path, gold, monkeypatch):
    waits = []
    monkeypatch.setattr("atexit.register", lambda *call: waits.append(call))
    bad = write(tmp_path / "bad.csv", "")
    politicit("score", gold, bad).refused()
    assert (time.sleep, 3) not in waits
    politicit("score", gold, bad, "--platform", "codabench").refused("empty")
    assert (time.sleep, 3) in waits


@pytest.mark.parametrize("clusters", [120, 2000])  # One size for each way of drawing.
def test_the_report_agrees_with_scipy_and_scikit_learn(tmp_path, clusters):
    gold = labelled(clusters)
    results = noisy(gold, 0.4)
    paths = write(tmp_path / "gold.csv", gold), write(tmp_path / "results.csv", results)
    politicit("score", *paths, tmp_path / "out").ok()
    page = (tmp_path / "out/detailed_results.html").read_text()
    truth, said = (np.array(rows[1:])[:, 1:] for rows in (gold, results))

    def statistic(picks, axis):
        def f1(g, s):
            return 2 * (g & s)[picks].sum(axis) / (g[picks].sum(axis) + s[picks].sum(axis))

        columns = zip(truth.T, said.T, strict=True)
        macro = [np.mean([f1(g == c, s == c) for c in set(g)], axis=0) for g, s in columns]
        return np.array([np.mean(macro, axis=0), *macro])

    oracle = bootstrap(
        [np.arange(clusters)], statistic, n_resamples=3000, method="percentile", random_state=0
    )
    shown = np.array(re.findall(r"(0\.\d{3}) to (0\.\d{3})", page), float)
    error = np.abs(shown - np.transpose(oracle.confidence_interval))
    assert (error < 0.3 * oracle.standard_error[:, None] + 0.0005).all()

    precision, recall, f1, support = (
        v[0] for v in precision_recall_fscore_support(truth[:, 0], said[:, 0], average=None)
    )
    cells = ["female", f"{precision:.3f}", f"{recall:.3f}", f"{f1:.3f}", f"{support:,}"]
    assert "".join(f"<td>{cell}</td>" for cell in cells) in page
    assert not any(row[0] in page for row in gold[1:])


def test_markup_in_a_cell_header_or_file_name_stays_text(tmp_path):
    block = {"id_column": "id", "subtasks": {"c": {"title": "<u>t", "labels": ["<b>x", "y"]}}}
    config = write(tmp_path / "task.yaml", yaml.safe_dump({"task": block}))
    gold = write(tmp_path / "gold.csv", "id,c\n1,<b>x\n2,y\n")
    results = write(tmp_path / "r.zip", {"<img src=x>.csv": "id,c,<script>\n1,<B>X,\n2,y,\n"})
    politicit("score", gold, results, tmp_path / "out", "--config", config).ok()
    page = (tmp_path / "out/detailed_results.html").read_text()
    for markup in ("<u>", "<b>", "<B>", "<img src=x>", "<script>"):
        assert markup not in page
        assert markup.replace("<", "&lt;").replace(">", "&gt;") in page


def test_the_python_api_scores_and_checks_frames(tmp_path, gold, rows):
    task = api.load_task(CONFIG)
    truth, said = pd.read_csv(gold), pd.DataFrame(rows[1:], columns=rows[0])
    expected = scores(gold, write(tmp_path / "results.csv", rows))
    assert api.score(truth, said, task).as_dict() == expected
    assert api.score(gold, said.set_index("label"), task).mean_f1 == expected["mean_f1"]
    assert api.check(said, truth[["label"]], task) == []
    with pytest.raises(api.SubmissionError, match="1 of 40 clusters"):
        api.check(said[1:], truth, task)


def test_the_python_api_takes_dicts_paths_and_columns_that_it_does_not_use(gold, rows):
    said = dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True))
    expected = api.score(gold, pd.DataFrame(said), api.load_task(CONFIG)).mean_f1
    assert api.score(gold, said, CONFIG).mean_f1 == expected
    odd = pd.DataFrame(said).assign(note=pd.Series(["a\rb \ud800" + "x" * 2_000_000], dtype=object))
    assert api.score(gold, odd, str(CONFIG)).mean_f1 == expected
    for wrong in ({"a": "male"}, 7, None):
        with pytest.raises(api.SubmissionError):
            api.score(gold, wrong, CONFIG)
    with pytest.raises(api.PoliticitError, match="load_task"):
        api.score(gold, said, {})


def test_signs_are_labels(tmp_path):
    task = "task: {id_column: id, subtasks: {y: {labels: [--, -, 0, +, ++]}}}"
    gold = write(tmp_path / "gold.csv", "id,y\n1,--\n2,-\n3,+\n4,++\n")
    said = write(tmp_path / "said.csv", "id,y\n1,-\n2,--\n3,+\n4,++\n")
    assert scores(gold, said, "--config", write(tmp_path / "task.yaml", task))["y_f1"] == 0.5


@pytest.mark.parametrize("name", ["scores.txt", "scored_predictions.csv"])
def test_an_input_named_like_an_output_is_kept(tmp_path, gold, rows, name):
    said = write(tmp_path / "out" / name, rows)
    politicit("score", gold, said, tmp_path / "out").refused("overwrite", status=2)
    assert read(said) == rows


@pytest.mark.parametrize(
    "storage",
    [
        object,
        "string[python]",
        "string[pyarrow]",
        "category",
        pd.ArrowDtype(pyarrow.dictionary(pyarrow.int32(), pyarrow.string())),
    ],
)
def test_repeated_rows_are_merged_however_pandas_holds_the_text(storage):
    gold, run = (
        pd.DataFrame(rows[1:], columns=rows[0]) for rows in (labelled(40), labelled(40, 1))
    )
    expected = api.score(gold, run, CONFIG).mean
    blank = pd.DataFrame([[None] * 4], columns=gold.columns)
    repeated = pd.concat([gold, blank] * 3).sample(frac=1, random_state=0).astype(storage)
    assert api.score(repeated, run, CONFIG).mean == expected
    other = {"male": "female", "female": "male"}[gold.gender[0]]
    disagreeing = pd.concat([repeated, gold[:1].assign(gender=other)]).astype(storage)
    with pytest.raises(api.PoliticitError, match=gold.label[0]):
        api.score(disagreeing, run, CONFIG)


@pytest.mark.parametrize("seed", range(5))
def test_a_frame_scores_as_its_file_does(tmp_path, seed):
    config = task_file(tmp_path, {"y": {"labels": [0, 1, 2]}})
    draw = np.random.default_rng(seed)
    gold, run = (pd.DataFrame({"ID": range(60), "y": draw.integers(3, size=60)}) for _ in "ab")
    expected = f1_score(gold.y, run.y, average="macro")
    untidy = pd.concat([gold] * 3).assign(text=[[n] for n in range(180)]).sample(frac=1)
    with_a_gap = run.reindex([*range(60), 99]).rename(columns={"ID": " id "})
    assert api.score(untidy, with_a_gap, config).mean == pytest.approx(expected)
    untidy.iloc[0, 1] = (untidy.iloc[0, 1] + 1) % 3
    with pytest.raises(api.PoliticitError, match="`gold`"):
        api.score(untidy, run, config)
    with pytest.raises(api.SubmissionError, match="no row"):
        api.score(gold, run[:0], config)
