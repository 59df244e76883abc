"""Ranking every track at once, and the table of teams against tracks."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
import yaml
from support import write
from tracked import COARSE, Tracked, posts

ERROR = {"title": "50% <b>", "task": {"subtasks": {"y": {"range": [0, 9], "metric": "mae"}}}}
TEST = posts(40, 2)
GRADED = posts(40, 4).assign(y=[number * 7 % 9 for number in range(40)])


@pytest.fixture
def tracked(tmp_path):
    made = Tracked(tmp_path, coarse=COARSE, grade=ERROR, late=COARSE)
    made.take("coarse", train=posts(60, 1), test=TEST).ok()
    made.take("grade", "--new-ids", train=posts(60, 3).assign(y=1), test=GRADED).ok()
    grades = pd.read_csv(tmp_path / "data/grade/evaluation/gold.csv")
    runs = {
        "coarse/ada": TEST,
        "coarse/bea": TEST.assign(hate="no"),
        "grade/ada2": grades.assign(y=grades["y"] + 2),
        "grade/c_&d": grades.assign(y=grades["y"] + 0.5),
        "grade/mean": grades,
    }
    for name, table in runs.items():
        write(tmp_path / f"runs/{name}.csv", table.to_csv(index=False))
    teams = "account,team,baseline\nada,Lab,\nada2,Lab,\nmean,Mean,yes\nnobody,X,\n"
    write(tmp_path / "runs/teams.csv", teams)
    return made


def rank(tracked, *more, runs="runs"):
    options = "--out", tracked.folder / "results", "--teams", tracked.folder / "runs/teams.csv"
    return tracked.run("rank", tracked.folder / runs, *options, *more)


def test_one_result_for_all_tracks(tracked):
    result, out = rank(tracked).ok(), tracked.folder / "results"
    assert "Track late: There is no run" in result.err
    ranking = json.loads((out / "grade/ranking.json").read_text())
    assert [(row["team"], row["score"]) for row in ranking["teams"]] == [("c_&d", 0.5), ("Lab", 2)]
    assert "The teams table names accounts without a run: nobody." in ranking["flags"]

    page = (out / "ranking.html").read_text()
    assert "<td>Lab</td><td><strong>1.0000 (1)</strong></td><td>2.0000 (2)</td>" in page
    assert "<td>Mean (baseline)</td><td>-</td><td>0.0000</td>" in page
    assert '<a href="grade/ranking.html">50% &lt;b&gt;</a>' in page
    table = (out / "ranking.tex").read_text()
    assert "Winner & Lab & c\\_\\&d \\\\\nTeams & 2 & 2 \\\\\nValid runs & 2 & 2" in table
    assert "{tab:grade-ranking}" in (out / "grade/ranking.tex").read_text()
    assert r"\caption{50\% " in (out / "grade/ranking.tex").read_text()
    assert r"\caption{Track coarse. " in (out / "coarse/ranking.tex").read_text()
    assert "c_&d is ahead of every other team beyond chance" in result.out
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "ranking.tex"]
        subprocess.run(command, cwd=out, check=True, capture_output=True)


def test_tracks_that_are_ranked_apart_give_the_same_table(tracked):
    rank(tracked).ok()
    together = (tracked.folder / "results/ranking.tex").read_bytes()
    earlier = (tracked.folder / "results").rename(tracked.folder / "earlier")
    rank(tracked, "--track", "grade").ok()
    assert "No rank or score" in rank(tracked, "--previous", earlier, runs="runs/coarse").ok().out
    assert (tracked.folder / "results/ranking.tex").read_bytes() == together
    result = rank(tracked, "--previous", earlier / "grade/ranking.json")
    result.refused("is the ranking of the track grade", status=2)
    rank(tracked, "--previous", earlier / "rankin.json").refused("rankin.json", status=2)

    gold = tracked.folder / "data/coarse/evaluation/gold.csv"
    write(gold, gold.read_text().replace("yes", "no", 1))
    assert "the table leaves it out" in rank(tracked, "--track", "grade").ok().err
    assert "bea" not in (tracked.folder / "results/ranking.tex").read_text()


def test_nothing_is_written_unless_every_track_can_be_ranked(tracked):
    rank(tracked, "--choose", "ada.csv").refused("--choose is for one track", status=2)
    rank(tracked, runs="runs/coarse/ada.csv").refused("is for one track", status=2)
    stray = write(tracked.folder / "runs/eve.zip", {"coarse/results.csv": tracked.gold("coarse")})
    rank(tracked).refused("eve.zip in no track's subfolder", status=2)
    stray.unlink()
    write(tracked.folder / "data/grade/evaluation/gold.csv", "id,y\n")
    rank(tracked).refused("Track grade:", status=2)
    assert not (tracked.folder / "results").exists()


def test_a_zip_for_all_tracks_is_one_run(tracked):
    files = {f"{track}/results.csv": tracked.gold(track) for track in ("coarse", "grade")}
    write(tracked.folder / "eve.zip", files)
    assert "1     eve " in rank(tracked, "--track", "coarse", runs="eve.zip").ok().out
    for name, table in files.items():
        write(tracked.folder / "runs/coarse/eve" / name, table)
    assert "3 counted, 1 not a run" in rank(tracked, "--track", "coarse").ok().out


def test_an_earlier_tracks_classes_stay_out_once_the_gold_is_private(tracked):
    gold = (tracked.folder / "data/coarse/evaluation/gold.csv").rename(tracked.folder / "gold.csv")
    rank(tracked, "--track", "coarse", "--gold", gold).ok()
    config = yaml.safe_load((tracked.folder / "competition.yaml").read_text())
    config["phases"][2] |= {"private_labels": True, "max_submissions_per_day": 5}
    write(tracked.folder / "competition.yaml", yaml.safe_dump(config))
    assert "Rank it again before you publish" in rank(tracked, "--track", "grade").ok().err
    assert "coarse" not in (tracked.folder / "results/results.tex").read_text()
