"""What the tables mark, and runs that are easily given the wrong team or status."""

import json

import yaml
from support import CONFIG, politicit, read, task_file, write

TRUTH = [n % 2 for n in range(40)]
LIST_HEADER = ["Submission ID", "File Name", "Owner", "Created When", "Status", "Phase"]


def table(wrong):
    return [["id", "y"], *([n, 1 - y if n < wrong else y] for n, y in enumerate(TRUTH))]


def exported(number, user, day, minute=None):
    return f"{number}_{user}_PhaseId7_2023-05-{day:02}_{minute or number:02}-00_run.zip"


def rank(folder, *inputs, **top):
    config = task_file(folder, {"y": {"labels": [0, 1]}}, top)
    options = "--gold", write(folder / "gold.csv", table(0)), "--out", folder / "out"
    result = politicit("rank", *inputs, *options, "--config", config)
    if result.status == 0:
        result.json = json.loads((folder / "out/ranking.json").read_text())
    return result


def test_the_papers_table_marks_the_winner_those_level_with_it_and_a_lone_tag(tmp_path):
    for name, wrong in {"first": 2, "close": 3, "far": 30, "floor": 2}.items():
        write(tmp_path / f"runs/{name}.csv", table(wrong))
    teams = write(tmp_path / "t.csv", "account,team,tag,baseline\nfar,far,open,\nfloor,floor,,yes")
    rank(tmp_path, tmp_path / "runs", "--teams", teams).ok()
    paper = (tmp_path / "out/ranking.tex").read_text()
    _, *rows = (line.split(" & ") for line in paper.splitlines() if " & " in line)
    assert [row[:4] for row in rows] == [
        ["1", "first", "", r"\textbf{0.9500}"],
        ["2", r"close$^\dagger$", "", "0.9250"],
        ["3", "far", "open", "0.2500"],
        ["--", "floor", "", "0.9500"],
    ]
    assert r"have no rank. $\dagger$: cannot be told from the first" in paper
    assert [row[-1] for row in read(tmp_path / "out/ranking.csv")] == ["tag", "", "", "open", ""]


def test_a_lone_zip_with_one_table_is_the_run_of_the_team_that_it_is_named_after(tmp_path):
    result = rank(tmp_path, write(tmp_path / "ada.zip", {"third_try.csv": table(2)})).ok()
    assert [team["team"] for team in result.json["teams"]] == ["ada"]


def test_a_late_or_excluded_run_is_not_read(tmp_path):
    files = {
        exported(1, "ada", 4): {"results.csv": table(2)},
        exported(2, "bea", 5): {"results.csv": table(2)},
        exported(3, "ada", 25): {"results.csv": "broken"},
    }
    teams = write(tmp_path / "t.csv", "account,excluded\nbea,yes\n")
    result = rank(tmp_path, write(tmp_path / "e.zip", files), "--teams", teams).ok()
    assert [item["status"] for item in result.json["inputs"]] == ["counted", "excluded", "late"]
    assert result.json["flags"] == [
        "bea is not ranked: no run counts (the teams table excludes it)."
    ]


def test_failed_code_whose_rerun_finished_is_not_passed_over_for_an_earlier_run(tmp_path):
    code = {"model.py": "", "metadata": ""}
    files = {
        exported(1, "ada", 4): {"results.csv": table(9)},
        exported(2, "ada", 5): code,
        exported(3, "ada", 5, minute=2): code,
    }
    listed = [
        LIST_HEADER,
        [2, "run.zip", "ada", "2023-05-05T10:02:00Z", "Failed", "Evaluation"],
        [3, "run.zip", "ada", "2023-05-25T10:00:00Z", "Finished", "Evaluation"],
    ]
    inputs = write(tmp_path / "e.zip", files), "--submissions", write(tmp_path / "l.csv", listed)
    rank(tmp_path, *inputs).refused("may count", "_output.zip", status=2)


def test_accounts_that_differ_in_case_stay_apart_when_their_rows_name_no_team(tmp_path):
    files = {
        exported(n, user, 4): {"results.csv": table(n)} for n, user in ((1, "ada"), (2, "Ada"))
    }
    teams = write(tmp_path / "t.csv", "account,team,tag\nada,,open\nAda,,open\n")
    result = rank(tmp_path, write(tmp_path / "e.zip", files), "--teams", teams).ok()
    assert [team["team"] for team in result.json["teams"]] == ["ada", "Ada"]


def test_a_folder_with_nothing_but_its_results_is_one_teams_run(tmp_path):
    result = rank(tmp_path, write(tmp_path / "ada/results.csv", table(2)).parent).ok()
    assert [team["team"] for team in result.json["teams"]] == ["ada"]


def test_nobody_is_over_a_quota_that_is_unlimited(tmp_path):
    phases = yaml.safe_load(CONFIG.read_text())["phases"]
    phases[1].update(max_submissions="unlimited", max_submissions_per_day="unlimited")
    files = {exported(n, "ada", 4): {"results.csv": table(n)} for n in range(1, 12)}
    assert rank(tmp_path, write(tmp_path / "e.zip", files), phases=phases).ok().json["flags"] == []
