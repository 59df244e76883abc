"""Whose a plain file is, and the teams table as people save it."""

import json
import shutil

import openpyxl
import pytest
from support import politicit, task_file, write

GOLD = "id,x,y\n1,a,a\n2,b,b\n"
X, Y = "id,x\n1,a\n2,b\n", "id,y\n1,a\n2,b\n"


@pytest.fixture
def rank(tmp_path):
    def command(files, *options, source="runs", rule="best"):
        subtasks = {"x": {"labels": ["a", "b"]}, "y": {"labels": ["a", "b"]}}
        config = task_file(tmp_path, subtasks, {"counted_run": rule}, partial_entries=True)
        for name, content in files.items():
            write(tmp_path / "runs" / name, content)
        if source.endswith(".zip"):
            shutil.make_archive(tmp_path / "runs", "zip", tmp_path, "runs")
        options += "--gold", write(tmp_path / "gold.csv", GOLD), "--out", tmp_path / "out"
        result = politicit("rank", tmp_path / source, *options, "--config", config)
        if result.status == 0:
            result.json = json.loads((tmp_path / "out/ranking.json").read_text())
            result.teams = {item["file"]: item["team"] for item in result.json["inputs"]}
        return result

    return command


LAYOUT = {
    "alpha_x.csv": (X, "alpha_x"),
    "alpha_y.csv": (Y, "alpha_y"),
    "beta/run1.csv": (GOLD, "beta"),
    "gamma/run1.csv": (GOLD, "gamma"),
    "delta/final/results.csv": (GOLD, "delta"),
    "submission/epsilon/results.csv": (GOLD, "epsilon"),
}


def test_a_teams_name_follows_from_its_own_path_alone(rank):
    expected = {}
    for name, (content, team) in LAYOUT.items():
        expected[name] = team
        assert rank({name: content}).ok().teams == expected
    assert set(rank({}, source="runs.zip").ok().teams.values()) == set(expected.values())


def test_tables_for_parts_join_within_a_teams_folder_by_the_rest_of_their_names(rank):
    files = {"a/run1_x.csv": X, "a/run1_y.csv": Y, "a/run2_x.csv": X}
    files |= {"b/x/results.csv": X, "b/y/results.csv": Y}
    assert rank(files).ok().teams == {"a/run1.zip": "a", "a/run2_x.csv": "a", "b/results.zip": "b"}


def test_runs_that_only_their_folder_joins_are_named(rank, tmp_path):
    files = {"constrained/ada.csv": GOLD, "constrained/bea.csv": GOLD.replace("1,a", "1,b")}
    assert "runs of one team, constrained" in rank(files).ok().out
    rank(files, rule="last").refused("--choose", "runs of one team, constrained", status=2)
    teams = write(tmp_path / "t.csv", "account,team\nconstrained,One")
    assert "runs of one team" not in rank(files, "--teams", teams).ok().out


@pytest.mark.parametrize("row", ["ada", "ada.csv", "open/ada", "open/ada.csv", "runs/open/ada"])
def test_a_row_that_names_a_file_wins_over_its_folder(rank, tmp_path, row):
    teams = write(tmp_path / "t.csv", f"account,team\nopen,Others\n{row},Ada")
    result = rank({"open/ada.csv": GOLD, "open/bea.csv": GOLD}, "--teams", teams).ok()
    assert result.teams == {"open/ada.csv": "Ada", "open/bea.csv": "Others"}


def test_a_row_may_name_one_table_of_a_run_in_parts(rank, tmp_path):
    teams = write(tmp_path / "t.csv", "account,team\nrun_x.csv,Ada\nrun_y.csv,Ada")
    result = rank({"sent/run_x.csv": X, "sent/run_y.csv": Y}, "--teams", teams).ok()
    assert result.teams == {"sent/run.zip": "Ada"}


def test_a_merged_cell_covers_its_rows(rank, tmp_path):
    book = openpyxl.Workbook()
    for row in ["Our teams"], ["account", "team"], ["ada", "A"], ["bea"], ["cai"]:
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "t.xlsx")
    files = dict.fromkeys(["ada.csv", "bea.csv", "cai.csv"], GOLD)
    assert list(rank(files, "--teams", tmp_path / "t.xlsx").ok().teams.values()) == [
        "A",
        "A",
        "cai",
    ]


@pytest.mark.parametrize("header", ["Baseline?", "base line", "basline", "Tag(s)"])
def test_a_header_that_is_nearly_a_known_one_is_refused(rank, tmp_path, header):
    teams = write(tmp_path / "t.csv", f"account,team,{header},track\nada,A,yes,open")
    assert "track" not in rank({"ada.csv": GOLD}, "--teams", teams).refused(header, status=2).err


def test_a_table_that_was_not_read_is_named(rank):
    result = rank({"ada.zip": {"results.csv": GOLD, "better.csv": X}}).ok()
    assert "ada.zip also holds better.csv, which was not read." in result.json["flags"]
