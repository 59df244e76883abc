"""After the deadline: which runs count, and what the leaderboard then shows."""

import json
import shutil

import pandas as pd
import pytest
from organizer import CODE
from support import built, dry_run, leaves, noisy, politicit, read, scores, write


def closed(organizer):
    organizer.close()
    return organizer.deploy().ok()


def ranking_of(path):
    ranking = json.loads(path.read_text())
    return {team["team"]: team["score"] for team in ranking["teams"] + ranking["baselines"]}


def lines(organizer):
    """Every score on each line, from the top."""
    return {
        own["owner"]: [float(score["score"]) for score in own["scores"]]
        for own in organizer.server.leaderboard(organizer.phase(1))
    }


def test_a_team_that_sent_its_parts_apart_stands_first_with_its_official_figures(organizer):
    subtasks = {"y": {"labels": ["a", "b"], "metric": "mcc"}}
    sets = {"column": "lang", "names": ["ts", "twi"]}
    organizer.keys["task"] = {"id_column": "id", "item": "post", "subtasks": subtasks}
    organizer.keys["task"] |= {"test_sets": sets, "partial_entries": True}
    organizer.configure(opens=-24, closes=48)
    shutil.rmtree(organizer.data)
    organizer.run("sample", "--out", organizer.data).ok()
    organizer.open()
    gold = pd.read_csv(organizer.data / "evaluation/gold.csv")
    half_right = gold.assign(y=gold["y"].where(gold.index % 2 == 0, "a"))
    uploads = [("ada", gold[gold["lang"] == name]) for name in sets["names"]]
    uploads += [("<b>bea", half_right), ("cai", half_right[gold["lang"] == "twi"])]
    for user, table in uploads:
        organizer.server.send(user, organizer.phase(1), {"results.csv": table.to_csv(index=False)})
    closed(organizer)
    ranking = organizer.rank()
    runs = len(organizer.server.state.submissions)
    assert "in the ranking's order" in organizer.deploy("--ranking", ranking).ok().out
    bea = json.loads(ranking.read_text())["teams"][1]
    assert list(lines(organizer).items()) == [
        ("ada", [1, 1, 1]),
        ("<b>bea", pytest.approx([bea[key] for key in ("mean", "y_mcc_ts", "y_mcc_twi")])),
        ("cai", pytest.approx([-1, -1, bea["y_mcc_twi"]])),
    ]
    assert len(organizer.server.state.submissions) == runs
    assert not organizer.holds_gold
    page = organizer.pages["Results"]["content"]
    assert "a line shows the team&#x27;s official scores" in page
    assert (page.count("<table"), page.count("&lt;b&gt;bea"), page.count(">cai<")) == (3, 3, 1)
    assert "already matches" in organizer.changes_nothing("--ranking", ranking).ok().out

    organizer.competition["leaderboards"][0]["columns"][0]["sorting"] = "asc"
    organizer.deploy("--ranking", ranking).refused("<b>bea (rank 2) stands above ada")


def test_scores_that_the_server_does_not_keep_are_reported(organizer):
    organizer.open()
    organizer.send("ada", 0.2)
    closed(organizer)
    organizer.server.patch_submission_scores = lambda **_: {"score": "0"}
    organizer.deploy("--ranking", organizer.rank()).refused("differs", "ada: it shows 0.000000")


def test_the_ranking_waits_for_the_deadline_and_for_every_run(organizer):
    organizer.open()
    organizer.send("ada", 0.2)
    early = organizer.rank()
    organizer.changes_nothing("--ranking", early).refused("--ranking is refused before", status=2)
    organizer.send("bea", 0.1)
    closed(organizer)
    organizer.changes_nothing("--ranking", early).refused("has not seen", status=2)


@pytest.mark.parametrize("status", ["Submitted", "Cancelled", "Failed"])
def test_a_run_counts_by_its_file_whatever_became_of_it(organizer, tmp_path, status):
    organizer.open()
    organizer.send("bea", 0.5)
    organizer.server.hold = status
    number = organizer.send("ada", 0.2)
    organizer.server.hold = False
    organizer.close()
    assert organizer.status()["stuck"] == ([number] if status == "Submitted" else [])
    organizer.deploy().ok()
    ranking = organizer.rank()
    expected = scores(
        organizer.data / "evaluation", write(tmp_path / "r.csv", noisy(organizer.gold, 0.2))
    )
    assert ranking_of(ranking)["ada"] == expected["mean_f1"]
    organizer.deploy("--release", "labels", "--ranking", ranking).ok()
    assert list(organizer.board()) == ["ada", "bea"]
    assert lines(organizer)["ada"] == pytest.approx(list(expected.values()))
    assert ranking_of(organizer.rank()) == ranking_of(ranking)


def test_stuck_code_is_rerun_for_its_predictions(organizer, tmp_path):
    organizer.open()
    organizer.server.hold = "Submitted"
    organizer.server.send("ada", organizer.phase(1), CODE)
    organizer.server.hold = False
    organizer.close()
    organizer.on_site(1)["end"] = organizer.server.state.submissions[
        max(organizer.server.state.submissions)
    ]["created_when"]
    organizer.run("fetch", "--out", tmp_path / "fetched").ok()
    rank = organizer.run("rank", tmp_path / "fetched", "--out", tmp_path / "results")
    rank.refused("`politicit deploy` reruns it", status=2)
    organizer.changes_nothing("--release", "labels").refused("has not run", status=2)
    assert "Rerun the code" in organizer.deploy("--overwrite").ok().out
    assert "already matches" in organizer.changes_nothing().ok().out
    assert list(ranking_of(organizer.rank())) == ["ada"]


@pytest.mark.parametrize("softly", [True, False])
def test_a_run_that_was_deleted_after_the_fetch_still_counts(organizer, softly):
    organizer.open()
    organizer.send("ada", 0.6)
    organizer.server.hold = "Cancelled"
    deleted = [organizer.send("ada", 0), organizer.send("bea", 0.3)]
    organizer.server.hold = False
    closed(organizer)
    organizer.rank()
    for number in deleted:
        organizer.server.state.submissions[number]["is_soft_deleted"] = True
        if not softly:
            del organizer.server.state.submissions[number]
    out = organizer.deploy("--release", "labels", "--ranking", organizer.rank()).ok().out
    assert organizer.board() == {"ada": 1}
    assert "have no line there, and stand on the Results page only: bea." in out


def test_denied_accounts_organizers_and_excluded_rows_are_listed_but_not_ranked(
    organizer, tmp_path
):
    organizer.open()
    organizer.competition["collaborators"].append({"username": "helper"})
    for user in "ada", "denied", "organizer", "helper", "cheat":
        organizer.send(user, 0.3)
    broke_the_rules = organizer.send("ada", 0)
    organizer.run("approve", "denied", "--deny").ok()
    closed(organizer)
    assert ranking_of(organizer.rank()).keys() == {"ada", "cheat"}
    rows = f"account,team,baseline,excluded\nhelper,Floor,yes,\ncheat,,,yes\n{broke_the_rules},,,x"
    ranking = organizer.rank("--teams", write(tmp_path / "teams.csv", rows))
    official = ranking_of(ranking)
    assert official["ada"] == official["Floor"] < 1
    inputs = json.loads(ranking.read_text())["inputs"]
    assert [
        (item["account"], item["reason"]) for item in inputs if item["status"] == "excluded"
    ] == [
        ("denied", "the account was denied"),
        ("organizer", "the account is an organizer's"),
        ("cheat", "the teams table excludes it"),
        ("ada", "the teams table excludes it"),
    ]
    organizer.deploy("--ranking", ranking).ok()
    others = dict.fromkeys(["denied", "organizer", "cheat"], 0)
    assert organizer.board() == pytest.approx(
        {"ada": official["ada"], "helper": official["ada"]} | others
    )


def test_every_page_of_a_long_leaderboard_is_read(organizer):
    organizer.server.largest_page = 3
    organizer.open()
    for number in range(9):
        organizer.send(f"user{number}", number / 10)
    organizer.send("first", 0.5, organization=1)
    organizer.send("second", 0.05, organization=1)
    closed(organizer)
    ranking = organizer.rank()
    organizer.deploy("--ranking", ranking).ok()
    official = ranking_of(ranking)
    assert len(official) == 10
    assert list(organizer.board().values()) == pytest.approx([*official.values(), 0])


def test_withdrawn_items_never_count_and_are_as_secret_as_the_gold(tmp_path, secret_data):
    data = shutil.copytree(secret_data, tmp_path / "data")
    header, *gold = read(data / "evaluation/gold.csv")
    before = politicit("score", data / "evaluation", data / "evaluation/gold.csv").ok().out
    write(
        data / "evaluation/withdrawn.csv",
        [["label", "why"], *([row[0], "spam"] for row in gold[:9])],
    )
    without = write(tmp_path / "runs/without.csv", [header, *gold[9:]])
    wrong = write(tmp_path / "runs/wrong.csv", [*noisy([header, *gold[:9]], 1), *gold[9:]])
    blank = write(
        tmp_path / "runs/blank.csv", [header, *([r[0], "", "", ""] for r in gold[:9]), *gold[9:]]
    )
    for run in without, wrong, blank:
        assert scores(data / "evaluation/gold.csv", run)["mean_f1"] == 1
        politicit("check", run, "--test", data / "evaluation/test.csv").ok()
    after = politicit("score", data / "evaluation", wrong).ok().out
    assert before.split("reference:")[1][:16] != after.split("reference:")[1][:16]

    dist = built(tmp_path, "--data", data, "--release", "test")
    for platform in "codabench", "codalab":
        names = dict(leaves((dist / f"{platform}.zip").read_bytes()))
        assert not any(name.endswith("withdrawn.csv") for name in names)
        out = (
            dry_run(dist / f"{platform}.zip", without, wrong, "--phase", "Post-evaluation").ok().out
        )
        assert out.count("mean_f1 1.0000000000") == 2

    rank = "rank", tmp_path / "runs", "--out", tmp_path / "results", "--data", data
    politicit(*rank).ok()
    assert set(ranking_of(tmp_path / "results/ranking.json").values()) == {1}
    elsewhere = shutil.copy(data / "evaluation/gold.csv", tmp_path)
    politicit(*rank, "--gold", elsewhere).refused("has withdrawn items", status=2)
    write(data / "evaluation/withdrawn.csv", "mistyped\n")
    politicit(*rank).refused("mistyped", status=2)


def test_the_audit_passes_over_withdrawn_items(tmp_path, secret_data):
    data = shutil.copytree(secret_data, tmp_path / "data")
    test, train = (read(data / f"evaluation/{name}.csv") for name in ("test", "train"))
    for row, other in zip(test[1:11], train[1:], strict=False):
        row[-1] = other[-1]
    write(data / "evaluation/test.csv", test)
    politicit("bundle", "--data", data, "--out", tmp_path / "dist").refused("in training too")
    write(data / "evaluation/withdrawn.csv", "\n".join(row[0] for row in test[1:11]))
    politicit("bundle", "--data", data, "--out", tmp_path / "dist").ok()
