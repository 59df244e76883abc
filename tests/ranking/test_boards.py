"""Boards for each score, several runs for each team, and the overview paper's tables."""

import json
import shutil
import subprocess

import pytest
from sklearn.metrics import f1_score, precision_recall_fscore_support
from support import politicit, read, task_file, write

SUBTASKS = {"a": {"labels": [0, 1]}, "b": {"labels": [0, 1]}}
TRUTH = [n % 2 for n in range(40)]


def said(wrong):
    return [1 - label if n < wrong else label for n, label in enumerate(TRUTH)]


def f1(wrong):
    return f1_score(TRUTH, said(wrong), average="macro")


def table(**wrong):
    return [["id", *wrong], *zip(range(40), *map(said, wrong.values()), strict=True)]


def ranked(folder, runs, *options, top=None, **keys):
    """`runs` are (account, table) in the order in which they were sent."""
    files = {
        f"{n}_{user}_PhaseId1_2023-05-04_{n:02}-00_r.zip": {"results.csv": rows}
        for n, (user, rows) in enumerate(runs, 1)
    }
    source = write(folder / "e.zip", files) if runs else folder / "runs"
    options += "--gold", write(folder / "gold.csv", table(a=0, b=0)), "--out", folder / "out"
    result = politicit(
        "rank", source, *options, "--config", task_file(folder, SUBTASKS, top, **keys)
    )
    if result.status == 0:
        result.json = json.loads((folder / "out/ranking.json").read_text())
        boards = {"mean_f1": result.json["teams"], **result.json["boards"]}
        result.boards = {k: {r["team"]: r["score"] for r in rows} for k, rows in boards.items()}
    return result


RUNS = [
    ("ada", table(a=2, b=9)),
    ("ada", table(a=6)),
    ("bea", table(a=1)),
    ("cai", table(b=3)),
    ("cai", table(a=8)),
]


@pytest.mark.parametrize(("rule", "adas"), [("last", 6), ("best", 2)])
def test_each_board_picks_among_the_runs_that_entered_it(tmp_path, rule, adas):
    result = ranked(tmp_path, RUNS, top={"counted_run": rule}, partial_entries=True).ok()
    assert list(result.boards["a_f1"].items()) == [
        ("bea", f1(1)),
        ("ada", f1(adas)),
        ("cai", f1(8)),
    ]
    assert list(result.boards["b_f1"].items()) == [("cai", f1(3)), ("ada", f1(9))]
    overall = {"ada": (f1(adas) + f1(9)) / 2, "cai": (f1(8) + f1(3)) / 2}
    assert result.boards["mean_f1"] == pytest.approx(overall)
    assert {team["team"]: team["ranks"]["a_f1"] for team in result.json["teams"]} == {
        "ada": 2,
        "cai": 3,
    }
    assert result.json["boards"]["b_f1"][0]["p"].keys() == {"ada"}
    assert result.json["participation"]["a_f1"] == {"teams": 3, "valid_runs": 4, "counted_runs": 3}


def test_without_partial_entries_one_run_counts_on_every_board(tmp_path):
    runs = [("ada", table(a=0, b=9)), ("ada", table(a=3, b=3))]
    boards = ranked(tmp_path, runs, top={"counted_run": "best"}).ok().boards
    assert boards["a_f1"] == boards["b_f1"] == {"ada": f1(3)}


def test_nobody_need_enter_everything(tmp_path):
    result = ranked(tmp_path, RUNS[1:3], partial_entries=True).ok()
    assert result.boards == {"mean_f1": {}, "a_f1": {"bea": f1(1), "ada": f1(6)}, "b_f1": {}}


def test_the_last_two_runs_are_each_ranked(tmp_path):
    runs = [*(("ada", table(a=n, b=n)) for n in (0, 5, 3)), ("bea", table(a=4, b=4))]
    boards = ranked(tmp_path, runs, top={"runs_per_team": 2}).ok().boards
    assert list(boards["mean_f1"]) == ["ada (submission 3)", "bea", "ada (submission 2)"]
    partial = ranked(tmp_path, RUNS[:2], top={"runs_per_team": 2}, partial_entries=True).ok().boards
    assert partial["mean_f1"] == pytest.approx({"ada": (f1(2) + f1(9)) / 2})
    assert len(partial["a_f1"]) == 2


def test_undated_runs_need_a_choice_only_if_there_are_too_many(tmp_path):
    rows = [["account", "team", "tag"]]
    for wrong, tag in enumerate(["constrained", "unconstrained", "constrained"]):
        write(tmp_path / f"runs/r{wrong}.csv", table(a=wrong, b=wrong))
        rows.append([f"r{wrong}", "T", tag])
    teams = "--teams", write(tmp_path / "teams.csv", rows)
    assert len(ranked(tmp_path, [], *teams, top={"runs_per_team": 3}).ok().json["teams"]) == 3
    ranked(tmp_path, [], *teams, top={"runs_per_team": 2}).refused("--choose", status=2)
    chosen = "--choose=r1.csv", "--choose=r2.csv"
    result = ranked(tmp_path, [], *teams, *chosen, top={"runs_per_team": 2}).ok()
    tags = [(team["team"], team["tag"]) for team in result.json["teams"]]
    assert tags == [("T (r1)", "unconstrained"), ("T (r2)", "constrained")]
    for name in ("ranking.html", "ranking.tex", "ranking.csv", "boards/a_f1/ranking.tex"):
        assert "unconstrained" in (tmp_path / "out" / name).read_text()


def test_one_teams_tables_for_each_subtask_are_one_run(tmp_path):
    for name in "ab":
        write(tmp_path / f"runs/ada/{name}.csv", table(**{name: 2}))
        write(tmp_path / f"runs/{name}_team_{name * 3}.csv", table(**{name: 4}))
    result = ranked(tmp_path, [], partial_entries=True).ok()
    assert result.boards["a_f1"] == {"ada": f1(2), "a_team_aaa": f1(4)}
    assert list(result.boards["mean_f1"]) == ["ada"]


def test_the_papers_figures_and_the_private_list(tmp_path):
    ranked(tmp_path, RUNS, partial_entries=True).ok()
    out = tmp_path / "out"
    figures = zip(*precision_recall_fscore_support(TRUTH, said(1))[:3], strict=True)
    row = " & ".join(["bea", *(f"{value:.3f}" for own in figures for value in own)])
    assert row in (out / "boards/a_f1/classes.tex").read_text()
    assert "0 & 19 & 1 \\\\\n1 & 0 & 20" in (out / "boards/a_f1/confusion.tex").read_text()
    assert "All & 3 & 5 & 5" in (out / "participation.tex").read_text()
    assert r"20 (50.0\%)" in (out / "labels.tex").read_text()
    hardest = [row[:4] for row in read(out / "private/hardest_items.csv") if row[0] == "a"]
    assert hardest == [["a", "0", "3", "3"], *(["a", str(n), "2", "3"] for n in range(1, 6))]
    assert (out / "private/.gitignore").read_text() == "*\n"
    assert '<h1 class="headline">PoliticIT</h1>' in (out / "ranking.html").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_fits_a_page_with_long_labels_and_large_counts(tmp_path):
    labels = [f"{n}.1 casual use of long words, signs & other 50% matters" for n in range(11)]
    rows = [["id", "y"], *([n, labels[n % 11]] for n in range(12_100))]
    config = task_file(tmp_path, {"y": {"labels": labels, "metric": "mcc"}})
    options = "--gold", write(tmp_path / "g.csv", rows), "--out", tmp_path, "--config", config
    politicit("rank", write(tmp_path / "a_b.csv", rows), *options).ok()
    body = "".join(rf"\input{{{path.relative_to(tmp_path)}}}" for path in tmp_path.rglob("*.tex"))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    write(tmp_path / "paper.tex", start + body + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert (status, "Overfull" in log, "too large" in log) == (0, False, False), log


def test_whole_runs_that_are_named_like_subtasks_are_not_joined(tmp_path):
    for name, wrong in ("team_a", 1), ("team_b", 5):
        write(tmp_path / f"runs/ada/{name}.csv", table(a=wrong, b=wrong))
    ranked(tmp_path, []).refused("one run or several", status=2)


def test_a_file_that_is_named_after_a_part_belongs_to_its_folder(tmp_path):
    write(tmp_path / "runs/ada/a.csv", table(a=1))
    write(tmp_path / "runs/bea/b.csv", table(b=2))
    boards = ranked(tmp_path, [], partial_entries=True).ok().boards
    assert (boards["a_f1"], boards["b_f1"]) == ({"ada": f1(1)}, {"bea": f1(2)})


def test_a_board_that_is_gone_leaves_no_table(tmp_path):
    ranked(tmp_path, RUNS, partial_entries=True).ok()
    assert (tmp_path / "out/boards/b_f1/classes.tex").exists()
    ranked(tmp_path, RUNS[1:3], partial_entries=True).ok()
    assert not (tmp_path / "out/boards/b_f1/classes.tex").exists()


def test_one_account_with_two_tags(tmp_path):
    teams = write(tmp_path / "teams.csv", "account,team,tags\nada,A,open\nada,A,closed")
    ranked(tmp_path, RUNS[:1], "--teams", teams).refused("two tags", status=2)


def test_a_misspelt_rule_is_refused_without_phases_too(tmp_path):
    write(tmp_path / "runs/ada.csv", table(a=1, b=1))
    config = {"task": {"id_column": "id", "subtasks": SUBTASKS}, "runs_per_teams": 2}
    options = "--config", write(tmp_path / "c.yaml", json.dumps(config)), "--out", tmp_path / "o"
    result = politicit("rank", tmp_path / "runs", "--gold", tmp_path / "runs/ada.csv", *options)
    result.refused("runs_per_team", status=2)


def test_a_copied_subtask_is_flagged(tmp_path):
    result = ranked(tmp_path, [RUNS[0], ("bea", table(a=2))], partial_entries=True).ok()
    assert result.json["flags"] == ["Identical predictions for a: ada, bea."]
