"""`status` and `approve`, and how the commands wait for a server."""

import shutil

import pytest
from organizer import in_hours

from politicit.platforms.codabench import api, connection


def test_status_answers_the_mornings_questions_for_a_co_organizer_too(organizer, monkeypatch):
    organizer.open()
    server = organizer.server
    server.register("\x1b[2Jnew", "pending")
    organizer.send("ada", 0.2)
    for rows in organizer.gold[:-1], organizer.gold[:-2]:
        server.send("bea", organizer.phase(1), {"results.csv": rows})
    server.hold = "Submitted"
    stuck = organizer.send("cai", 0.2, created_when=in_hours(-2))
    organizer.send("dan", 0.2)
    organizer.on_site(0)["max_submissions_per_day"] = 77
    organizer.competition["collaborators"].append({"username": "helper"})

    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-ada")
    for command in ["status"], ["approve", "--all"], ["fetch", "--out", organizer.folder / "f"]:
        organizer.run(*command).refused("not an organizer", status=2)
    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-helper")
    shutil.rmtree(organizer.data)
    (organizer.folder / "codabench.json").unlink()
    writes, start = organizer.writes(), len(server.requests)
    status = organizer.status("--url", organizer.page)
    assert sum("get_details" in request[2] for request in server.requests[start:]) == 1
    assert (status["release"], status["pending"], status["stuck"]) == (
        "test",
        ["\x1b[2Jnew"],
        [stuck],
    )
    assert list(status["accounts"]) == ["bea", "cai", "dan", "ada"]
    bea = status["accounts"]["bea"]
    assert (bea["valid"], bea["failed"], bea["cause"][:7]) == (0, 2, "2 of 60")
    edit = {"what": "Practice's max_submissions_per_day", "site": "77", "folder": "10"}
    assert status["edited"] == [edit]
    assert "`politicit fetch`" in status["next"]
    out = organizer.run("status", "--url", organizer.page).ok().out
    assert "3 without a valid one" in out
    assert "\x1b" not in out
    assert len(out.splitlines()) < 24
    assert organizer.writes() == writes
    assert (
        "Saved 5 "
        in organizer.run("fetch", "--url", organizer.page, "--out", organizer.folder / "f").ok().out
    )
    organizer.run("deploy").refused("Sign in as organizer", status=2)


def test_status_shows_the_steps_that_deploy_takes(organizer):
    organizer.deploy().ok()
    organizer.configure(opens=24, closes=72, title="New")
    steps = organizer.status()["steps"]
    assert 'Set the title to "New"' in steps
    out = organizer.deploy().ok().out
    assert [line[6:] for line in out.splitlines() if line.startswith("Done: ")] == steps
    assert organizer.status()["steps"] == []


def test_approve(organizer):
    organizer.server.largest_page = 2
    organizer.deploy().ok()
    people = [organizer.server.register(name, "pending") for name in ("ada", "bea", "cai", "dan")]
    organizer.run("approve").refused("--all", status=2)
    organizer.run("approve", "ada", "bee").refused('Did you mean "bea"', status=2)
    organizer.run("approve", "organizer", "--deny").refused("is an organizer", status=2)
    assert {person["status"] for person in people} == {"pending"}
    organizer.run("approve", "bea", "--deny").ok()
    assert "already" in organizer.run("approve", "bea", "--deny").ok().out
    organizer.run("approve", "--all").ok()
    assert [person["status"] for person in people] == ["approved", "denied", "approved", "approved"]
    assert organizer.status()["pending"] == []


def test_a_server_that_says_to_wait_is_obeyed(organizer, monkeypatch):
    pauses = []
    monkeypatch.setattr(connection, "time", type("Time", (), {"sleep": pauses.append}))
    organizer.server.throttled = lambda number: "45" if number % 5 else None
    assert "asks to wait 45 seconds" in organizer.deploy().ok().err
    assert set(pauses) == {45}
    assert len(organizer.server.state.competitions) == 1
    organizer.server.throttled = lambda number: "7200"
    organizer.deploy().refused("wait 120 more minutes", status=2)


def test_polling_slows_down(monkeypatch):
    clock = [0.0]
    fake = {"monotonic": lambda: clock[-1], "sleep": lambda pause: clock.append(clock[-1] + pause)}
    monkeypatch.setattr(api, "time", type("Time", (), fake))
    assert api.wait_for(lambda: None, 3600) is None
    assert clock[1] < 1
    assert len(clock) < 70


@pytest.mark.parametrize("organizer", ["older"], indirect=True)
def test_an_upload_may_take_longer_than_connecting_may(organizer, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT", (0.2, 60))
    organizer.server.upload_pause, data = 0.03, bytes(24 << 20)
    key = api.Api(organizer.server.url, "token-of-organizer").upload("input_data", "a.zip", data)
    assert organizer.server.content(key) == data
    assert [request[1] for request in organizer.server.requests] == ["POST", "PUT"]
