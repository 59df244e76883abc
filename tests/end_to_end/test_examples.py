"""Each example is a whole competition, on a synthetic sample and on its task's own files."""

import json
import re
import shlex
from itertools import cycle

import pytest
from sklearn.metrics import f1_score
from support import PLATFORMS, REAL, ROOT, dry_run, needs_real_data, politicit, read, scores, write

EXAMPLES = ROOT / "examples"
SAMPLED = ["politices2022", "ironita2018", "edos", "afrisenti", "emotions", "semrel2024"]
RELEASED = {
    "afrisenti": ("afrisenti", 0.5),
    "edos": ("edos", 0.4),
    "emotions": ("semeval2025-emotions", 0.4),
    "germeval2018": ("germeval2018", 0.68),
    "ironita2018": ("ironita2018/released", 0.5),
    "semrel2024": ("semrel2024", 0.1),
    "irony": ("semeval2018-irony", 0.55),
    "stance": ("tweeteval", 0.55),
}


def build_and_run_svm(folder, name, side):
    """The path of svm's predictions for that side, and their leaderboard score."""
    config, data = ("--config", EXAMPLES / f"{name}.yaml"), folder / "data"
    politicit("bundle", "--data", data, "--out", folder / "dist", *config).ok()
    files = [f"--{own}={data / side / own}.csv" for own in ("train", "test")]
    politicit("baseline", "svm", *files, "--out", folder / "r.csv", *config).ok()
    return folder / "r.csv", next(iter(scores(data / side, folder / "r.csv", *config).values()))


@pytest.mark.parametrize(("name", "platform"), list(zip(SAMPLED, cycle(PLATFORMS))))
def test_on_a_synthetic_sample(tmp_path, name, platform):
    politicit("sample", "--out", tmp_path / "data", "--config", EXAMPLES / f"{name}.yaml").ok()
    _, score = build_and_run_svm(tmp_path, name, "evaluation")
    assert score > 0.55
    dry_run(tmp_path / f"dist/{platform}.zip", "--phase", "Post-evaluation").ok()
    pages = (tmp_path / "dist/preview.html").read_text()
    assert "synthetic" in pages
    assert "author" not in pages
    assert ("cluster" in pages) == (name == "politices2022")


@needs_real_data
@pytest.mark.parametrize("name", RELEASED)
def test_on_the_released_files_by_the_command_in_its_comment(tmp_path, name, monkeypatch):
    comment = (EXAMPLES / f"{name}.yaml").read_text().replace("\\\n#", "")
    command = shlex.split(re.search(r"politicit import (.*) --out data", comment)[1])
    monkeypatch.chdir(REAL / RELEASED[name][0])
    config = "--config", EXAMPLES / f"{name}.yaml"
    politicit("import", *command, "--out", tmp_path / "data", *config).ok()
    run, score = build_and_run_svm(
        tmp_path, name, "evaluation" if "--test" in command else "practice"
    )
    assert score > RELEASED[name][1]
    assert f"{score:.10f}" in dry_run(tmp_path / "dist/codalab.zip", run).ok().out
    if name == "emotions":
        tables = [
            [list(map(int, row[1:])) for row in read(p)[1:]]
            for p in (tmp_path / "data/practice/gold.csv", run)
        ]
        assert score == pytest.approx(f1_score(*tables, average="macro"), abs=1e-12)


@needs_real_data
@pytest.mark.parametrize(
    ("gold", "run", "subtask", "official"),
    [
        (
            "tweeteval/irony_gold",
            "irony_run",
            "irony: {labels: [0, 1], scored_labels: [1]}",
            0.6247755834829444,
        ),
        (
            "tweeteval/sentiment_gold",
            "sentiment_run",
            "sentiment: {labels: [0, 1, 2], metric: macro_recall}",
            0.7285672376332831,
        ),
        (
            "tweeteval/stance_test",
            "stance_run",
            "stance: {labels: [0, 1, 2], scored_labels: [1, 2]}",
            0.7243628109019552,
        ),
        (
            "germeval2018/gold",
            "winner_counts",
            "coarse: {labels: [OFFENSE, OTHER], metric: f1_of_means}",
            0.7676913324581428,
        ),
    ],
)
def test_official_figures(tmp_path, gold, run, subtask, official):
    config = write(tmp_path / "c.yaml", "task: {id_column: id, subtasks: {" + subtask + "}}")
    gold = REAL / f"{gold}.csv"
    found = scores(gold, gold.with_stem(run), "--config", config)
    assert list(found.values()) == pytest.approx([official] * 2, abs=1e-12)


@needs_real_data
def test_both_of_ironitas_tasks_in_one_ranking_of_its_workbooks(tmp_path, monkeypatch):
    monkeypatch.setattr("politicit.ranking.board.OWN_RESAMPLES", 100)
    monkeypatch.setattr("politicit.scoring.significance.OWN_SWAPS", 20)
    root, config = REAL / "ironita2018/released", EXAMPLES / "ironita2018.yaml"
    options = "--gold", root / "test.xlsx", "--out", tmp_path, "--config", config
    politicit("rank", root / "runs", *options).ok()
    first, second = json.loads((tmp_path / "ranking.json").read_text())["boards"].values()
    assert (len(first), first[0]["team"], round(first[0]["score"], 3)) == (
        19,
        "ItaliaNLP_1_c",
        0.731,
    )
    found = {row["team"]: round(row["score"], 6) for row in second}
    published = {"UNITOR_2_u": 0.519956, "UNITOR_1_c": 0.517686, "ItaliaNLP_1_c": 0.516105}
    published |= {"Aspie96_1_c": 0.464592, "baseline-mfc_1_c": 0.222562}
    assert (len(second), second[0]["team"]) == (9, "UNITOR_2_u")
    assert published.items() <= found.items()
