"""The server tells its own release and data, and what was edited there stays."""

import json

import pytest
from organizer import in_hours
from support import SAMPLE, built, noisy, politicit, read, unzip, write

from politicit.deployment.target import content_digest


def contents(organizer, slots=("reference_data", "input_data", "public_data")):
    phases = organizer.server.state.phases.values()
    return [
        phase[slot] and unzip(organizer.server.content(phase[slot]))
        for phase in phases
        for slot in slots
    ]


def record_of(organizer):
    return organizer.folder / "codabench.json"


def test_edits_on_the_site_stay_and_hold_only_the_gold_back(organizer):
    organizer.configure(opens=-24, closes=-2)
    organizer.deploy("--public").ok()
    extended = in_hours(5)
    organizer.on_site(1)["end"] = extended
    organizer.competition["terms"] = organizer.competition["terms"].replace("Research", "Teaching")
    organizer.pages["Data"]["content"] += "<p>Mirror</p>"
    out = organizer.deploy("--release", "test").ok().out
    assert organizer.holds(b"TESTMARKER")
    assert organizer.on_site(1)["end"] == extended
    assert "Teaching only" in organizer.competition["terms"]
    assert organizer.pages["Data"]["content"].endswith("Mirror</p>")
    for both_values in extended[:19].replace("T", " "), in_hours(-2)[:10], "Teaching", "Research":
        assert both_values in out
    edited = [edit["what"] for edit in organizer.status()["edited"]]
    assert edited == ["Evaluation's end", "the terms", "the page Data"]

    organizer.send("ada", 0.2)
    organizer.changes_nothing("--release", "labels").refused("Evaluation is open", status=2)
    organizer.changes_nothing("--release", "labels", "--overwrite").refused("is open", status=2)
    organizer.run("fetch", "--out", organizer.folder / "runs").ok()
    rank = "rank", organizer.folder / "runs", "--out", organizer.folder / "results"
    organizer.run(*rank).refused("lie between the two", "ada", status=2)

    organizer.configure(opens=-24, closes=5)
    organizer.deploy("--overwrite").ok()
    assert organizer.status()["edited"] == []
    assert "Research only" in organizer.competition["terms"]
    organizer.run("fetch", "--out", organizer.folder / "runs").ok()
    assert "ada" in organizer.run(*rank).ok().out


def test_an_edit_ends_once_the_folder_says_the_same(organizer):
    organizer.deploy().ok()
    organizer.competition["title"] = "Renamed"
    assert "Renamed" in organizer.changes_nothing().ok().out
    organizer.keys["title"] = "Renamed"
    organizer.configure(opens=24, closes=48)
    assert "Edited" not in organizer.deploy().ok().out
    organizer.configure(opens=24, closes=48, title="Again")
    organizer.deploy().ok()
    assert organizer.competition["title"] == "Again"


def test_the_test_set_waits_for_a_start_that_was_moved_on_the_site(organizer):
    organizer.configure(opens=-1, closes=48)
    organizer.deploy().ok()
    organizer.on_site(1)["start"] = in_hours(3)
    organizer.changes_nothing("--release", "test").refused("set on the site", status=2)
    organizer.deploy("--release", "test", "--overwrite").ok()
    assert organizer.holds(b"TESTMARKER")


def test_no_record_can_do_harm(organizer, tmp_path):
    organizer.configure(opens=-24, closes=48, data=str(SAMPLE))
    organizer.deploy("--data", organizer.data, "--public").ok()
    old = record_of(organizer).read_text()
    organizer.deploy("--release", "test").ok()
    by_hand = {"url": organizer.server.url, "competition": organizer.competition["id"]}
    write(record_of(organizer), json.dumps(by_hand))
    organizer.changes_nothing().refused("holds real data", "--data", status=2)
    organizer.changes_nothing("--overwrite").refused("holds real data", status=2)
    for record in old, json.dumps(by_hand | {"data": "data", "release": "labels", "new": 1}):
        write(record_of(organizer), record)
        assert "is at the release test" in organizer.changes_nothing().ok().out
    record_of(organizer).unlink()
    write(tmp_path / "html/overview.html", "<p>Changed here, or there?</p>")
    write(
        organizer.data / "practice/gold.csv", noisy(read(organizer.data / "practice/gold.csv"), 0.2)
    )
    out = organizer.changes_nothing("--url", organizer.page, "--data", organizer.data).ok().out
    assert "the page Overview: the site has" in out
    assert "Practice: reference data: the site has" in out
    assert not any("/datasets/download/" in request[2] for request in organizer.server.requests)


def test_a_release_never_goes_back(organizer):
    organizer.configure(opens=-48, closes=-24)
    organizer.deploy().ok()
    organizer.deploy("--release", "labels").ok()
    for release in "test", "practice":
        result = organizer.changes_nothing("--release", release).ok()
        assert "is at the release labels" in result.out
    organizer.configure(opens=-48, closes=24)
    organizer.changes_nothing().refused("Put the dates back", status=2)


def test_other_test_ids_are_refused_with_the_ways_to_go_on(organizer):
    organizer.open()
    dropped = organizer.gold[1][0]
    for name in "gold.csv", "test.csv":
        path = organizer.data / "evaluation" / name
        write(path, [row for row in read(path) if row[0] != dropped])
    organizer.changes_nothing().refused(
        "other test ids", "withdrawn.csv", "new competition", status=2
    )


def test_the_name_of_secret_gold_allows_no_test_of_a_guess(organizer):
    organizer.server.visitors_get = 403
    organizer.open(blind=False)
    key = organizer.on_site(1)["reference_data"]
    name = organizer.server.state.datasets[key]["name"]
    assert "live real" in name
    assert content_digest(organizer.server.content(key))[:8] not in name


def as_format_2_left_it(organizer):
    """Its names had no stamp, and its record no `deployed`."""
    organizer.open()
    for index, mode in enumerate(["", "blind", ""]):
        for slot, key in organizer.on_site(index).items():
            if isinstance(key, str) and key in organizer.server.state.datasets:
                name = f"{mode} evaluation {slot} 1a2b3c4d" if mode else f"{slot} @ '01-04-2027'"
                organizer.server.state.datasets[key]["name"] = name
    record = json.loads(record_of(organizer).read_text())
    del record["deployed"]
    record |= {"real_ids_out": record["test_ids"], "releasing": False, "publish": False}
    write(record_of(organizer), json.dumps(record))


def test_a_competition_of_format_2_is_taken_up_as_it_stands(organizer):
    as_format_2_left_it(organizer)
    assert "is at the release test" in organizer.changes_nothing().ok().out
    organizer.changes_nothing("--data", SAMPLE).refused("holds real data", status=2)
    organizer.close()
    organizer.deploy().ok()
    organizer.deploy("--release", "labels").ok()
    assert organizer.holds_gold


def test_without_its_record_no_data_file_of_format_2_changes(organizer):
    as_format_2_left_it(organizer)
    record_of(organizer).unlink()
    before, unknown = contents(organizer), "tells which data the competition holds"
    for data in SAMPLE, organizer.data:
        result = organizer.changes_nothing("--url", organizer.page, "--data", data, "--overwrite")
        assert unknown in result.ok().err
        assert "is at the release test" in result.out
    organizer.changes_nothing("--release", "labels").refused(unknown, status=2)
    vouch = "--release", "test", "--overwrite", "--data"
    organizer.changes_nothing(*vouch, SAMPLE).refused("may hold real data", status=2)
    organizer.deploy(*vouch, organizer.data).ok()
    assert contents(organizer) == before
    assert unknown not in organizer.changes_nothing().ok().err


def test_a_bundle_that_was_uploaded_by_hand_is_not_closed_again(organizer, tmp_path):
    organizer.configure(opens=-24, closes=48)
    politicit(
        "bundle", "--config", organizer.config, "--release", "test", "--out", tmp_path / "d"
    ).ok()
    key = organizer.server.dataset(
        "competition_bundle", "b.zip", (tmp_path / "d/codabench.zip").read_bytes()
    )
    organizer.server.put_datasets_completed(user="organizer", key=key)
    assert "is at the release test" in organizer.changes_nothing("--url", organizer.page).ok().out


def test_a_server_that_shows_reference_data_is_named_at_the_first_public_deployment(organizer):
    organizer.configure(opens=24, closes=48, blind=False)
    out = organizer.deploy("--public").ok().out
    assert ("gives reference data to logged-out visitors" in out) != organizer.server.newer
    organizer.configure(opens=-1, closes=48, blind=False)
    if organizer.server.newer:
        organizer.deploy("--release", "test").ok()
    else:
        organizer.changes_nothing("--release", "test").refused("`blind: true`", status=2)
    assert organizer.holds_gold == organizer.server.newer


@pytest.mark.parametrize("queue", [None, "0" * 32])
def test_the_public_queues_cap_is_told(tmp_path, queue):
    dist = built(tmp_path, execution_time_limit=3600, queue=queue)
    notes = politicit("bundle", "--config", tmp_path / "competition.yaml", "--out", dist).ok().err
    assert ("public queue has a cap" in notes) == (queue is None)
    assert ("may stop a run sooner" in (dist / "preview.html").read_text()) == (queue is None)
