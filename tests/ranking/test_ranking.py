import json
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import f1_score
from support import as_bytes, configured, labelled, noisy, politicit, read, scores, write

GOLD = labelled(40)
LETTERS = [*range(0xA1, 0x220), *range(0x391, 0x3CA), *range(0x2010, 0x2027)]
ODD = "=1+1 & <b>_50%"
LIST_HEADER = ["Submission ID", "File Name", "Owner", "Created When", "Status", "Phase"]
CODE = {"model.py": "raise SystemExit('never run this')", "metadata": ""}


def run(share, seed=0):
    return {"results.csv": noisy(GOLD, share, seed)}


def bulk(number, user, day, phase=7, minute=None):
    return f"{number}_{user}_PhaseId{phase}_2023-05-{day:02}_{minute or number:02}-00_run.zip"


def listed(number, user, time, status="Finished", phase="Evaluation"):
    return [number, "run.zip", user, f"2023-05-{time}.123456Z", status, phase]


@pytest.fixture
def rank(tmp_path, gold):
    def command(*inputs):
        result = politicit("rank", *inputs, "--gold", gold, "--out", tmp_path / "out")
        if result.status == 0:
            result.json = json.loads((tmp_path / "out/ranking.json").read_text())
            result.means = {team["team"]: team["mean_f1"] for team in result.json["teams"]}
            result.statuses = {item["file"]: item["status"] for item in result.json["inputs"]}
        return result

    return command


@pytest.fixture
def mean(tmp_path, gold):
    return lambda content: scores(gold, write(tmp_path / "one.zip", content))["mean_f1"]


@pytest.mark.printed_figures
def test_a_codabench_export(tmp_path, rank, mean):
    expected = {
        bulk(1, "first_account_1", 3): (run(0), "superseded"),
        bulk(2, "second", 4): (run(0.3), "counted"),
        bulk(3, "second", 21): (run(0.05), "late"),
        bulk(4, "b", 5): (run(0.1), "superseded"),
        bulk(5, "b", 6): (run(0.5), "counted"),
        bulk(6, "b", 7): ({"results.csv": GOLD[:-1]}, "invalid"),
        bulk(7, "b", 8): (as_bytes(run(0))[:-40], "invalid"),
        bulk(8, "b", 5, minute=4): (run(0.1), "rerun"),
        bulk(9, "b", 22): (run(0.5), "rerun"),
        bulk(10, "c", 9, phase=6): (run(0), "other phase"),
        bulk(11, "copycat", 9): (run(0.5), "counted"),
        bulk(12, "organizer", 9): (run(0.2), "counted"),
    }
    export = write(
        tmp_path / "bulk_submissions.zip", {name: entry[0] for name, entry in expected.items()}
    )
    teams = [
        ["account", "team", "baseline"],
        ["First_Account_1", ODD, ""],
        ["second", ODD, ""],
        ["organizer", "bow", "yes"],
    ]
    inputs = (
        export,
        write(tmp_path / "by mail.csv", noisy(GOLD, 1)),
        "--teams",
        write(tmp_path / "teams.csv", teams),
    )
    rank(*inputs).refused("--phase-id", "6, 7", status=2)
    result = rank(*inputs, "--phase-id", 7).ok()
    assert result.statuses == {name: entry[1] for name, entry in expected.items()} | {
        "by mail.csv": "counted"
    }
    assert [(t["team"], t["rank"]) for t in result.json["teams"]] == [
        (ODD, 1),
        ("b", 2),
        ("copycat", 2),
        ("by mail", 4),
    ]
    assert result.means[ODD] == mean(run(0.3))
    assert [team["team"] for team in result.json["baselines"]] == ["bow"]
    assert result.json["teams"][1]["p"]["copycat"] == 1
    assert "Identical predictions from different teams: b, copycat" in result.out
    assert "c is not ranked" in result.out

    out = tmp_path / "out"
    assert read(out / "ranking.csv")[1][1] == f"'{ODD}"
    assert "=1+1 &amp; &lt;b&gt;_50%" in (out / "ranking.html").read_text()
    assert "<b>" not in (out / "ranking.html").read_text()
    for name in (
        "ranking.json",
        "ranking.csv",
        "ranking.tex",
        "ranking.html",
        "labels.tex",
        "intervals.pdf",
        "confusion.pdf",
    ):
        assert result.json["signature"].encode() in (out / name).read_bytes()

    best = rank(*inputs, "--phase-id", 7, "--config", configured(tmp_path, counted_run="best")).ok()
    assert (best.means[ODD], best.means["b"]) == (1, mean(run(0.1)))


@pytest.mark.parametrize(("time", "counts"), [("19T21:59:59", 0.6), ("19T22:00:00", 0.2)])
def test_the_deadlines_day_needs_the_submission_list(tmp_path, rank, mean, time, counts):
    files = {bulk(1, "a", 18, minute=59): run(0.2), bulk(2, "a", 19, minute=59): run(0.6)}
    export = write(tmp_path / "e.zip", files)
    rank(export).refused("no hour", "--submissions", status=2)
    rows = [
        LIST_HEADER,
        listed(3, "z", "25T10:00:00", phase="Post-evaluation"),
        listed(2, "a", time),
        listed(1, "a", "18T10:00:00"),
    ]
    assert rank(export, "--submissions", write(tmp_path / "l.csv", rows)).ok().means == {
        "a": mean(run(counts))
    }


def test_a_team_is_never_silently_dropped(tmp_path, rank):
    files = {bulk(1, "a", 4): run(0.2)}
    rank(
        write(tmp_path / "e.zip", files | {"failed.txt": f"These failed:\n\n{bulk(2, 'b', 5)}"})
    ).refused('"b"', "missing from the export", status=2)
    rows = write(tmp_path / "l.csv", [LIST_HEADER, listed(2, "b", "05T10:00:00")])
    rank(write(tmp_path / "e.zip", files), "--submissions", rows).refused("submission 2", status=2)
    damaged = write(tmp_path / "bulk_submissions.zip", as_bytes(files)[:-30])
    rank(damaged).refused("damaged", status=2)


def test_code_needs_its_saved_predictions(tmp_path, rank, mean):
    export = write(tmp_path / "e.zip", {bulk(1, "a", 4): run(0.2), bulk(2, "a", 5): CODE})
    rank(export).refused("2_output.zip", status=2)
    output = write(tmp_path / "2_output.zip", {"scored_predictions.csv": GOLD, "scores.txt": ""})
    assert rank(export, output).ok().means == {"a": 1}
    rows = write(tmp_path / "l.csv", [LIST_HEADER, listed(2, "a", "05T10:00:00", "Failed")])
    assert rank(export, "--submissions", rows).ok().means == {"a": mean(run(0.2))}


def test_a_codalab_export(tmp_path, rank, mean):
    files = {
        f"Team {ODD}  - 3 submission.zip": run(0.4),
        f"Team {ODD}  - 3 output.zip": {"scores.txt": ""},
        "user_b - 1 submission.zip": CODE,
        "user_b - 1 output.zip": {"scored_predictions.csv": GOLD},
        "user_b - 1 profile.txt": "private@example.org",
        "team_names_and_members.txt": "x",
    }
    export = write(tmp_path / "PoliticIT-12-results.zip", files)
    result = rank(export).ok()
    assert result.means == {"user_b": 1, ODD: mean(run(0.4))}
    assert result.statuses.keys() == files.keys()
    assert not any(b"private@" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))
    rank(export, "--config", configured(tmp_path, counted_run="best")).refused("CodaLab", status=2)


def test_an_undated_rival_needs_a_choice(tmp_path, rank):
    inputs = write(tmp_path / "e.zip", {bulk(1, "a", 4): run(0.5)}), write(tmp_path / "a.csv", GOLD)
    rank(*inputs).refused("--choose", status=2)
    rank(*inputs, "--choose", "b.csv").refused("names no run", status=2)
    assert rank(*inputs, "--choose", inputs[1]).ok().means == {"a": 1}


def test_a_rerun_stands_in_for_a_failed_original_at_the_originals_time(tmp_path, rank, mean):
    files = {
        bulk(1, "a", 4): run(0.1),
        bulk(2, "a", 5): run(0.4),
        bulk(9, "a", 4, minute=1): run(0.1),
    }
    files |= {bulk(3, "b", 4): run(0.6), bulk(8, "b", 4, minute=3): run(0.6)}
    rows = [
        listed(1, "a", "04T10:00:00", "Failed"),
        listed(2, "a", "05T10:00:00"),
        listed(9, "a", "15T10:00:00"),
    ]
    rows += [listed(3, "b", "04T10:00:00", "Failed"), listed(8, "b", "25T10:00:00")]
    result = rank(
        write(tmp_path / "e.zip", files),
        "--submissions",
        write(tmp_path / "l.csv", [LIST_HEADER, *rows]),
    )
    assert result.ok().means == {"a": mean(run(0.4)), "b": mean(run(0.6))}


def test_plain_files_keep_their_teams_apart(tmp_path, rank):
    for name in ("x/run.csv", "y/run.csv", "z/results.csv", "no_extension", "floor.csv"):
        write(tmp_path / "runs" / name, GOLD)
    write(tmp_path / "runs/w.rar", b"Rar!")
    mailed = [write(tmp_path / f"{team}/results.zip", run(0.5)) for team in ("Z", "v")]
    inputs = (
        tmp_path / "runs",
        *mailed,
        "--teams",
        write(tmp_path / "t.csv", "account,team,baseline\nfloor.csv,,x"),
    )
    rank(*inputs, "--choose", "results.zip").refused("several runs", status=2)
    result = rank(*inputs, "--choose", mailed[0]).ok()
    assert set(result.means) == {"x", "y", "z", "Z", "v", "no_extension"}
    assert result.statuses["w.rar"] == "invalid"
    assert "Z, z are ranked apart" in result.out


def test_a_folders_name_does_not_join_teams_nor_its_files_split_one(tmp_path, rank):
    for team in "AB":
        for name in (f"team{team}/submission/results.csv", f"lab{team}/final/results.csv"):
            write(tmp_path / "runs" / name, GOLD)
    for name in ("teamA/submission/dev_predictions.csv", "Thumbs.db", "labA/desktop.ini"):
        write(tmp_path / "runs" / name, GOLD)
    result = rank(tmp_path / "runs").ok()
    assert set(result.means) == {"teamA", "teamB", "labA", "labB"}
    assert result.json["flags"][1:] == []
    alone = write(tmp_path / "mine.zip", {"results.csv": GOLD, "dev_predictions.csv": GOLD})
    assert rank(alone).ok().means == {"mine": 1}
    rank(tmp_path / "runs/teamA/submission").refused("one team's run or several", status=2)
    teams = write(tmp_path / "t.csv", "account,team\nresults.csv,T")
    rank(tmp_path / "runs", "--teams", teams).refused("fits several accounts", status=2)


def test_accounts_join_only_through_the_table(tmp_path, rank):
    files = {bulk(n, user, 4): run(0.2, n) for n, user in enumerate(["ada", "Ada", "Lab"], 1)}
    export = write(tmp_path / "e.zip", files)

    def with_rows(rows):
        return rank(export, "--teams", write(tmp_path / "t.csv", f"account,team\n{rows}"))

    assert set(rank(export).ok().means) == {"ada", "Ada", "Lab"}
    assert set(with_rows("ada,X").ok().means) == {"X", "Ada", "Lab"}
    assert set(with_rows("ada,X\nAda,Y\nLAB,Y").ok().means) == {"X", "Y"}
    with_rows("ADA,X").refused("fits several accounts", status=2)
    with_rows("ada,Lab").refused('"Lab" is spelt like a team', status=2)


# Each run: its account, when it really arrived, and the time that it gave, if another.
# The deadline is at 21:59:59 on the 19th.
FORGERIES = {
    "backdated by minutes": ("a 19T20:10, b 19T22:01, a 19T22:05 19T21:58", {"a": 1}),
    "backdated by hours": (
        "a 19T20:10, b 19T22:01, c 19T22:02, a 19T22:05 19T21:05",
        {"a": 1},
    ),
    "backdated by days": ("a 19T20:10, a 21T10:00 19T21:00", {"a": 1}),
    "postdated": ("a 19T10:10 25T10:10, b 19T11:00", {"a": 1, "b": 2}),
    "postdated by hours": (
        "a 19T10:10 19T23:10, b 19T11:00, c 19T12:00",
        {"a": 1, "b": 2, "c": 3},
    ),
    "one word against another": ("a 19T10:00, b 19T22:10, a 19T22:20 19T21:20", None),
    "no neighbour to settle it": ("a 19T10:00, a 19T22:20 19T21:50", None),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_listed_time_is_checked_against_ids_and_names(tmp_path, rank, name):
    story, counted = FORGERIES[name]
    files, rows = {}, [LIST_HEADER]
    for number, (user, real, *given) in enumerate(map(str.split, story.split(",")), 1):
        files[f"{number}_{user}_PhaseId7_2023-05-{real[:2]}_{real[-2:]}-00_r.zip"] = run(1, number)
        rows.append(listed(number, user, f"{[real, *given][-1]}:02"))
    result = rank(
        write(tmp_path / "e.zip", files), "--submissions", write(tmp_path / "l.csv", rows)
    )
    if counted is None:
        result.refused("may be late", status=2)
    else:
        inputs = result.ok().json["inputs"]
        assert {i["team"]: i["id"] for i in inputs if i["status"] == "counted"} == counted
        assert "does not fit" in result.out


def test_a_run_that_failed_on_the_platform_has_the_scorers_reason(tmp_path, rank):
    files = {bulk(1, "a", 4): run(0), bulk(2, "a", 5): {"results.csv": GOLD[:-1]}}
    rows = write(tmp_path / "l.csv", [LIST_HEADER, listed(2, "a", "05T10:02:00", "Failed")])
    assert "1 of 40" in rank(write(tmp_path / "e.zip", files), "--submissions", rows).ok().out


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_codalabs_list_shows_what_the_board_lacks(tmp_path, rank, mean):
    export = write(tmp_path / "T-1-results.zip", {"slow - 1 submission.zip": run(0.1)})
    with zipfile.ZipFile(export, "a") as archive:
        for share in (0.2, 0.3):
            archive.writestr("Team Duo  - 1 submission.zip", as_bytes(run(share)))
    runs = [("x", 1, True), ("y", 1, True), ("slow", 1, True), ("slow", 2, False)]
    rows = [
        {"id": n, "username": user, "submission_number": count, "leaderboard": held, "phase": 2}
        | {"status": "finished", "submitted_at": f"2023-05-10T10:00:0{n}Z"}
        for n, (user, count, held) in enumerate(runs, 1)
    ]
    choice = "--choose", "Team Duo  - 1 submission.zip#2"
    assert "could not check" in rank(export, *choice).ok().out
    inputs = export, "--submissions", write(tmp_path / "l.json", json.dumps(rows))
    rank(*inputs).refused("ID_4_submission.zip", "submission.zip#1", status=2)
    last = write(tmp_path / "ID_4_submission.zip", run(0.9))
    assert rank(last, *inputs, *choice).ok().means == {
        "Duo": mean(run(0.3)),
        "slow": mean(run(0.9)),
    }

    live = configured(tmp_path, lambda c: c["phases"][1].update(blind=False), counted_run="best")
    assert rank(*inputs, "--config", live).ok().means["slow"] == mean(run(0.1))


def test_no_input_is_overwritten(tmp_path, rank):
    teams = write(tmp_path / "out/ranking.csv", "account,team\na,A\n")
    rank(write(tmp_path / "a.csv", GOLD), "--teams", teams).refused("overwrite", status=2)


def test_an_export_from_2024_takes_its_owners_from_the_list(tmp_path, rank):
    export = write(tmp_path / "e.zip", {"ID_4_run.zip": run(0)})
    rank(export).refused("ID_4_run.zip", "--submissions", status=2)
    rows = write(tmp_path / "l.csv", [LIST_HEADER, listed(4, "a", "05T10:00:00", phase="Final")])
    assert rank(export, "--submissions", rows).ok().means == {"a": 1}


def test_a_team_over_quota_is_flagged(tmp_path, rank):
    files = {bulk(n, "ab"[n % 2], 4): run(0.5, n) for n in range(1, 12)}
    teams = write(tmp_path / "teams.csv", "account,team\na,T\nb,T\n")
    flags = rank(write(tmp_path / "e.zip", files), "--teams", teams).ok().json["flags"]
    assert [flag.split(":")[0] for flag in flags] == [
        "T is over quota",
        "T is over quota on 2023-05-04",
    ]


def test_what_a_corrected_gold_file_changed(tmp_path, rank, gold):
    write(tmp_path / "runs/a.csv", GOLD)
    write(tmp_path / "runs/b.csv", noisy(GOLD, 0.2))
    rank(tmp_path / "runs").ok()
    write(gold, noisy(GOLD, 0.2))
    out = rank(tmp_path / "runs", "--previous", tmp_path / "out/ranking.json").ok().out
    assert "a: rank 1 (1.000000) -> rank 2" in out


def test_names_are_typeset_as_typed(tmp_path, rank):
    write(tmp_path / "runs/a_b & 5% d\u2019\u2013\u0219\u56e2.csv", GOLD)
    rank(tmp_path / "runs").ok()
    typeset = r"a\_b \& 5\% d{\textquoteright}{\textendash}\textcommabelow{s}{[}U+56E2]"
    assert typeset in (tmp_path / "out/ranking.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.printed_figures
def test_the_tables_compile_alone_and_in_a_paper(tmp_path, rank):
    names = [ODD, r"\input{x}$^~#|", "[Tübingen] łą 团队 😀" + "".join(map(chr, LETTERS))]
    for number in range(3):
        write(tmp_path / f"runs/{number}.csv", noisy(GOLD, 0.1 + (number == 2)))
    rank(
        tmp_path / "runs",
        "--teams",
        write(tmp_path / "t.csv", [["account", "team"], *enumerate(names)]),
    ).ok()
    assert (tmp_path / "out/ranking.tex").read_text().count(r"\textbf") == 8
    body = r"\input{ranking}\input{labels}\includegraphics{intervals}\includegraphics{confusion}"
    write(
        tmp_path / "out/paper.tex",
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}{body}\end{{document}}",
    )
    for name in ("ranking", "paper"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", name]
        done = subprocess.run(command, cwd=tmp_path / "out", capture_output=True, check=False)
        assert done.returncode == 0, (tmp_path / f"out/{name}.log").read_text(errors="replace")


def test_intervals_agree_with_scipy_over_scikit_learn(tmp_path):
    draw = np.random.default_rng(0)
    truth = draw.integers(3, size=150)
    runs = {
        name: np.where(draw.random(150) < wrong, draw.integers(3, size=150), truth)
        for name, wrong in {"a": 0.3, "b": 0.4, "c": 0.6}.items()
    }
    for name, labels in {
        "gold": truth,
        **{f"runs/{name}": said for name, said in runs.items()},
    }.items():
        write(tmp_path / f"{name}.csv", [["id", "y"], *enumerate(labels)])
    config = write(tmp_path / "c.yaml", "task: {id_column: id, subtasks: {y: {labels: [0, 1, 2]}}}")
    politicit(
        "rank",
        tmp_path / "runs",
        "--gold",
        tmp_path / "gold.csv",
        "--out",
        tmp_path,
        "--config",
        config,
    ).ok()
    teams = {
        team["team"]: team for team in json.loads((tmp_path / "ranking.json").read_text())["teams"]
    }

    def statistic(picks):
        return np.array(
            [f1_score(truth[picks], said[picks], average="macro") for said in runs.values()]
        )

    oracle = bootstrap(
        [np.arange(150)],
        statistic,
        vectorized=False,
        n_resamples=1000,
        method="percentile",
        random_state=0,
    )
    for i, name in enumerate(runs):
        ends = np.transpose(oracle.confidence_interval)[i]
        assert teams[name]["intervals"]["mean_f1"] == pytest.approx(
            ends, abs=0.3 * oracle.standard_error[i]
        )
