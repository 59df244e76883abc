"""What `deploy` refuses or leaves alone, and what `status` advises. No server differs in these."""

import pytest
from organizer import CODE, in_hours
from support import write

pytestmark = pytest.mark.parametrize("organizer", ["newer"], indirect=True)


def test_code_is_not_rerun_once_the_results_are_out(organizer):
    organizer.open()
    organizer.send("ada", 0.2)
    organizer.server.hold = "Cancelled"
    organizer.server.send("bea", organizer.phase(1), CODE)
    organizer.server.hold = False
    organizer.close()
    teams = write(organizer.folder / "teams.csv", "account,excluded\nbea,yes\n")
    organizer.on_site(1)["end"] = in_hours(-0.5)
    ranking = organizer.rank("--teams", teams)
    organizer.deploy("--ranking", ranking, "--overwrite").ok()
    ranking.unlink()
    organizer.changes_nothing().ok()


def test_status_before_the_start_counts_practice_and_says_to_publish(organizer):
    organizer.deploy().ok()
    organizer.server.send("ada", organizer.phase(0), {"results.csv": "broken"})
    status = organizer.status()
    assert (status["phase"], list(status["accounts"])) == ("Practice", ["ada"])
    assert "`politicit deploy --public`" in status["next"]


def closed(organizer):
    organizer.close()
    organizer.deploy().ok()


def test_code_that_cannot_count_is_not_rerun(organizer):
    organizer.open()
    organizer.server.hold = "Cancelled"
    organizer.server.send("ada", organizer.phase(1), CODE)
    organizer.server.hold = False
    organizer.send("ada", 0.1)
    closed(organizer)
    assert len(organizer.server.state.submissions) == 2


def test_the_leaderboard_is_kept_to_the_published_ranking(organizer):
    organizer.keys["counted_run"] = "best"
    organizer.open()
    organizer.send("ada", 0.1)
    organizer.send("bea", 0.5)
    closed(organizer)
    ranking = organizer.rank()
    organizer.deploy("--ranking", ranking).ok()
    official = organizer.board()
    organizer.deploy("--release", "labels").ok()
    organizer.on_site(1)["end"], end = in_hours(1), organizer.on_site(1)["end"]
    assert "open although its labels are out" in organizer.status()["next"]
    organizer.server.send("bea", organizer.phase(1), {"results.csv": organizer.gold})
    organizer.on_site(1)["end"] = end
    assert organizer.board()["bea"] == 1
    assert organizer.status()["steps"] == ["Write the official scores onto 1 line"]
    organizer.deploy().ok()
    assert list(organizer.board().items()) == list(official.items())

    # A ranking that was made anew goes out only when it is named.
    organizer.rank("--teams", write(organizer.folder / "t.csv", "account,excluded\nada,yes\n"))
    organizer.changes_nothing().ok()


def test_a_ranking_that_missed_a_failed_run_is_refused(organizer):
    organizer.open()
    organizer.send("ada", 0.6)
    early = organizer.rank()
    organizer.server.hold = "Failed"
    organizer.send("ada", 0)
    closed(organizer)
    organizer.changes_nothing("--ranking", early).refused("has not seen", status=2)


def test_a_ranking_from_before_an_extension_is_refused(organizer):
    organizer.open()
    organizer.send("ada", 0.5)
    closed(organizer)
    organizer.on_site(1)["end"], end = in_hours(1), organizer.on_site(1)["end"]
    late = organizer.server.state.submissions[organizer.send("ada", 0)]
    organizer.on_site(1)["end"] = end
    ranking = organizer.rank()
    organizer.run("approve", "ada", "--deny").ok()
    assert "has the denied accounts ada" in organizer.deploy("--ranking", ranking).ok().err
    late["created_when"], organizer.on_site(1)["end"] = in_hours(-0.2), in_hours(-0.1)
    organizer.changes_nothing("--ranking", ranking).refused("has since been moved", status=2)


def test_a_rerun_that_fails_is_tried_once(organizer):
    organizer.open()
    header, withdrawn, *rest = organizer.gold
    organizer.server.send("ada", organizer.phase(1), {"results.csv": [header, *rest]})
    write(organizer.data / "evaluation/withdrawn.csv", f"{withdrawn[0]}\n")
    closed(organizer)
    ranking = organizer.rank()
    assert "no prediction" in organizer.deploy("--ranking", ranking).ok().out
    assert "no line there" in organizer.changes_nothing("--ranking", ranking).ok().out


def test_another_page_named_results_is_not_taken_for_the_official_one(organizer):
    organizer.open()
    organizer.send("ada", 0.1)
    page = {"id": 999, "index": 20, "title": "Results", "content": "Later."}
    organizer.competition["pages"].append(page)
    assert "politicit fetch" in organizer.status()["next"]
    closed(organizer)
    organizer.deploy("--ranking", organizer.rank()).ok()
    assert organizer.pages["Results"]["content"] == "Later."
    assert ">ada<" in organizer.pages["Official results"]["content"]
    assert "--release labels" in organizer.status()["next"]


def test_a_file_that_was_taken_off_on_the_site_stays_off(organizer):
    organizer.open()
    organizer.on_site(1)["public_data"] = None
    assert "public data: the site has none" in organizer.changes_nothing().ok().out
    organizer.deploy("--overwrite").ok()
    assert organizer.on_site(1)["public_data"]


def test_vouching_takes_no_release_back(organizer):
    organizer.open()
    for dataset in organizer.server.state.datasets.values():
        dataset["name"] = "attached by hand"
    (organizer.folder / "codabench.json").unlink()
    assert "already matches" not in organizer.changes_nothing("--url", organizer.page).ok().out
    vouched = "--data", organizer.data, "--overwrite", "--release", "practice"
    organizer.changes_nothing(*vouched).refused("give --release test", status=2)


def test_an_extension_that_leaves_two_phases_open_is_pointed_out(organizer):
    organizer.open()
    organizer.on_site(1)["end"] = in_hours(72)
    assert "Move that start too" in organizer.status()["next"]
    assert "Move that start too" in organizer.changes_nothing().ok().err
