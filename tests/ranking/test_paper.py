"""The overview paper's tables: what they hold, and that none runs over the page."""

import random
import re
import shutil
import subprocess

import pytest
from sklearn.metrics import f1_score
from support import politicit, task_file, unzip, write

LONG = "Università della Svizzera italiana & WWW_MMM_" + "W" * 40 + "团队" * 9
OWN = '''def agreement(gold, said):
    """The share of posts that are right, as <b>50% & more</b>.

    No class weighs more than another.
    """
    return (gold["y"] == said["y"]).mean()
'''


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr("politicit.ranking.board.RESAMPLES", 100)
    monkeypatch.setattr("politicit.ranking.board.OWN_RESAMPLES", 100)
    monkeypatch.setattr("politicit.scoring.significance.SWAPS", 20)


def ranked(folder, teams, sets, first_name="Ada"):
    """Of every three teams, one enters all, one only `kind`, and one only the first test set."""
    draw, names = random.Random(teams), [f"language{n}" for n in range(sets)]
    kinds = [f"{n}.1 casual use of long words, signs & other 50% matters" for n in range(11)]
    subtasks = {"y": {"labels": [0, 1], "title": "Polarization"}, "kind": {"labels": kinds}}
    test_sets = {"column": "lang", "names": names}
    config = task_file(folder, subtasks, test_sets=test_sets, partial_entries=True)
    gold = [[n, draw.randint(0, 1), kinds[n % 11], names[n // 22]] for n in range(22 * sets)]
    runs = {}
    for team in range(teams):
        noise = 0 if team == 1 else draw.uniform(0.2, 0.8)
        rows = [draw.choice(gold) if draw.random() < noise else row for row in gold]
        run = [[n, "" if team % 3 == 1 else row[1], row[2]] for n, row in enumerate(rows)]
        runs[team] = run[:22] if team % 3 == 2 else run
        write(folder / f"runs/t{team}.csv", [["id", "y", "kind"], *runs[team]])
    write(folder / "gold.csv", [["id", "y", "kind", "lang"], *gold])
    write(folder / "teams.csv", [["account", "team"], ["t0", first_name], ["t3", "团队"]])
    options = [f"--{name}={folder / name}.csv" for name in ("gold", "teams")]
    politicit("rank", folder / "runs", *options, "--out", folder / "out", "--config", config).ok()
    return folder / "out", gold, runs


def compiled(out, source):
    write(out / "paper.tex", source)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "paper"]
    status = subprocess.run(command, cwd=out, capture_output=True, check=False).returncode
    log = (out / "paper.log").read_text(errors="replace")
    faults = re.findall("^Overfull.*|.*too large.*|.*multiply.*|^!.*", log, re.MULTILINE)
    assert (status, faults) == (0, [])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("teams", [4, 100])
def test_nothing_runs_over_the_page(tmp_path, teams):
    out, _, runs = ranked(tmp_path, teams, 22, LONG)
    compiled(out, (out / "results.tex").read_text())
    names = ["results", "boards/kind_f1/classes", "boards/kind_f1_language0/ranking"]
    body = "".join(rf"\input{{{name}}}" for name in names)
    for options in "", "[twocolumn]":
        start = rf"\documentclass{options}{{article}}\usepackage{{booktabs}}"
        compiled(out, rf"{start}\begin{{document}}Text.{body}\end{{document}}")
    table = (out / "test_sets.tex").read_text()
    # No figure is lost in cutting: each test set and the mean, in each subtask that was entered.
    entered = [(23 if run[22:] else 1) * (1 if run[0][1] == "" else 2) for run in runs.values()]
    assert len(re.findall(r"\d\.\d{4}", table)) == sum(entered)


def test_the_main_tables_have_every_winner(tmp_path):
    out, gold, runs = ranked(tmp_path, teams=4, sets=9)
    results = (out / "results.tex").read_text()
    labels = re.findall(r"\\label\{tab:(.*?)\}", results)
    assert [label for label in labels if "--" not in label] == [
        *("ranking", "test-sets-y", "test-sets-kind", "labels", "participation"),
        *("confusion-y-f1", "confusion-kind-f1"),
    ]
    for name in "ranking", "test_sets", "labels", "boards/y_f1/confusion":
        assert (out / f"{name}.tex").read_text().split("usebox0}")[1][:-15] in results
    # t1 wins `kind`, and entered nothing else.
    assert r"-- & t1 & -- & -- & -- & \textbf{1.0000} (1) \\" in (out / "ranking.tex").read_text()
    score = f1_score([row[1] for row in gold[:22]], [row[1] for row in runs[2]], average="macro")
    assert re.search(rf"\nt2 & -- & (\\textbf{{)?{score:.4f}}}? & -- ", results)


def test_an_own_metric_is_explained_by_its_docstring(tmp_path):
    write(tmp_path / "own.py", OWN)
    subtasks = {"y": {"labels": [0, 1], "metric": "own.py:agreement"}}
    config = task_file(tmp_path, subtasks, {"data": "data"})
    politicit("sample", "--out", tmp_path / "data", "--config", config).ok()
    politicit("bundle", "--out", tmp_path / "dist", "--config", config).ok()
    run = write(tmp_path / "ada.csv", (tmp_path / "data/evaluation/gold.csv").read_bytes())
    politicit("rank", run, "--out", tmp_path / "out", "--config", config).ok()
    caption = r"y: The share of posts that are right, as \ensuremath{<}b\ensuremath{>}50\% \&"
    assert caption in (tmp_path / "out/results.tex").read_text()
    site = unzip(tmp_path / "dist/codabench.zip")["evaluation.html"].decode()
    for page in site, (tmp_path / "out/ranking.html").read_text():
        assert "are right, as &lt;b&gt;50% &amp; more" in page
        assert "No class weighs more than another." in page


def test_captions_and_shares_are_true_of_each_column(tmp_path):
    for name in "ab":
        write(tmp_path / f"{name}.py", f'def own(gold, said):\n    "About {name}"\n    return 1\n')
    subtasks = {name: {"labels": [0, 1], "metric": f"{name}.py:own"} for name in "ab"}
    subtasks["mood"] = {"columns": ["joy", "fear"], "not_asked": {"en": ["fear"]}}
    sets = {"column": "lang", "names": ["en", "de"]}
    config = task_file(tmp_path, subtasks, test_sets=sets, partial_entries=True)
    gold = "id,a,b,joy,fear,lang\n1,0,0,1,,en\n2,1,1,0,,en\n3,0,0,0,1,de\n4,1,1,0,0,de\n"
    write(tmp_path / "runs/ada.csv", gold)
    write(tmp_path / "runs/bea.csv", "id,b\n1,0\n2,1\n3,0\n4,1\n")
    teams = write(tmp_path / "teams.csv", "account,team,tag\nbea,Bea,open\n")
    options = "--gold", write(tmp_path / "g.csv", gold), "--teams", teams, "--config", config
    politicit("rank", tmp_path / "runs", "--out", tmp_path / "out", *options).ok()
    results = (tmp_path / "out/results.tex").read_text()
    assert "The metric for a: About a. The metric for b: About b." in results
    assert "joy & 1 (25.0\\%) \\\\\nfear & 1 (50.0\\%)" in results
    assert "1 & ada &  & " in results
    assert "-- & Bea & open & -- " in results
