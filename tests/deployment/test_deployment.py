"""deploy, fetch and submit, against a fake server."""

import copy
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
import yaml
from organizer import CODE
from support import SAMPLE, noisy, scores, write

from politicit.deployment.target import Target


def test_the_whole_timeline(organizer, tmp_path):
    out = organizer.deploy().ok().out
    assert "sample_code_submission.zip in Practice: mean_f1 0." in out
    (competition,) = organizer.server.state.competitions.values()
    assert (competition["published"], organizer.server.state.submissions) == (False, {})
    organizer.deploy("--release", "test").refused("refused before", status=2)
    before = organizer.writes()
    assert "already matches" in organizer.deploy().ok().out
    assert organizer.writes() == before

    organizer.configure(opens=-24, closes=48)
    organizer.deploy("--public").ok()
    assert not organizer.holds(b"TESTMARKER")
    organizer.deploy("--release", "test").ok()
    assert organizer.holds(b"TESTMARKER")
    organizer.send("ada", 0.2)
    organizer.server.send("bea", organizer.phase(1), CODE)
    organizer.send("cai", 0.6, organization=1)
    organizer.send("dan", 0.4, organization=1)
    organizer.server.send("ada", organizer.phase(1), {"results.csv": "broken"})
    organizer.deploy("--release", "labels").refused("refused before", status=2)

    organizer.close()
    organizer.deploy("--release", "labels").refused("on the server, Evaluation is open", status=2)
    organizer.deploy().ok()
    organizer.server.hold = "Running"
    late = organizer.send(
        "ada", 0.1, created_when=(datetime.now(UTC) - timedelta(hours=1)).isoformat()
    )
    organizer.on_site(1)["execution_time_limit"] = 7200  # So that it is not stuck yet.
    organizer.deploy("--release", "labels").refused("queued or running", status=2)
    organizer.server.hold = False
    organizer.server.score(late)
    organizer.deploy("--release", "labels").refused("politicit fetch", status=2)
    assert not organizer.holds_gold

    def expected(share):
        run = write(tmp_path / "run.csv", noisy(organizer.gold, share))
        return pytest.approx(scores(organizer.data / "evaluation", run)["mean_f1"])

    ranking = tmp_path / "results/ranking.json"
    for corrected in (False, True):
        if corrected:
            write(organizer.data / "evaluation/gold.csv", noisy(organizer.gold, 0.1, seed=9))
            organizer.deploy("--ranking", ranking).refused("other gold labels", status=2)
        ranking = organizer.rank()
        teams = {team["team"]: team["mean_f1"] for team in json.loads(ranking.read_text())["teams"]}
        assert teams.keys() == {"ada", "bea", "The Lab"}
        assert (teams["ada"], teams["The Lab"]) == (expected(0.2), expected(0.4))
        organizer.deploy("--release", "labels", "--ranking", ranking).ok()
        official = {"ada": teams["ada"], "dan": teams["The Lab"], "bea": teams["bea"], "cai": 0}
        assert list(organizer.board()) == list(official)
        assert organizer.board() == pytest.approx(official)
    assert organizer.holds_gold


def first_deployment(organizer):
    return lambda: organizer.deploy("--public")


def release_test(organizer):
    organizer.deploy().ok()
    write(organizer.folder / "html/news.html", "<p>News</p>")
    organizer.configure(opens=-24, closes=48)
    return lambda: organizer.deploy("--release", "test")


def release_labels(organizer):
    organizer.open()
    organizer.send("ada", 0.2)
    organizer.server.hold = "Submitted"
    organizer.send("bea", 0.1)
    organizer.server.hold = False
    organizer.close()
    end = yaml.safe_load(organizer.config.read_text())["phases"][1]["end"]
    deadline = datetime.fromisoformat(end).replace(microsecond=0) - timedelta(seconds=1)
    organizer.on_site(1)["end"] = deadline.isoformat()
    ranking = organizer.rank()
    return lambda: organizer.deploy("--release", "labels", "--ranking", ranking)


def summary(organizer):
    """What matters on the server, without ids and keys."""
    server = organizer.server
    (competition,) = server.state.competitions.values()
    phases = [
        {
            k: server.content(v) if v in server.state.datasets else v
            for k, v in phase.items()
            if k not in ("id", "competition", "tasks")
        }
        for phase in server.state.phases.values()
    ]
    pages = [(page["title"], page["content"]) for page in competition["pages"]]
    runs = [
        (own["owner"], own["status"], [score["score"] for score in own["scores"]])
        for own in server.state.submissions.values()
    ]
    return phases, pages, runs, competition["published"], competition["whitelist_emails"]


@pytest.mark.parametrize("step", [first_deployment, release_test, release_labels])
@pytest.mark.parametrize(
    ("organizer", "when", "lasts", "every"),
    # Failing before a write is failing after the last, so the first two meet every write.
    [("older", "before", 10**6, 2), ("newer", "after", 10**6, 2), ("newer", "after", 1, 3)],
    indirect=["organizer"],
)
def test_a_failure_at_any_request_is_made_good(organizer, monkeypatch, step, when, lasts, every):
    """One lost answer, or a connection that stays down until the next run."""
    deploy, server, record = step(organizer), organizer.server, organizer.folder / "codabench.json"
    built, build = {}, Target.built
    monkeypatch.setattr(
        Target, "built", lambda t, r, s: built.get(r) or built.setdefault(r, build(t, r, s))
    )
    state, recorded = copy.deepcopy(server.state), record.read_bytes() if record.exists() else None
    server.requests.clear()
    deploy().ok()
    whole, methods = summary(organizer), [request[1] for request in server.requests]
    paths = [request[2] for request in server.requests]
    assert len(methods) > 20
    # A read has no effect, so failing there is failing just after a write.
    writes = [n for n, method in enumerate(methods) if method != "GET" or "cancel" in paths[n]]
    for first in writes[::every]:
        server.state = copy.deepcopy(state)
        record.write_bytes(recorded) if recorded else record.unlink(missing_ok=True)
        server.requests.clear()
        server.fault = lambda n, first=first: (
            (when if n == first else "before") if 0 <= n - first < lasts else None
        )
        result = deploy()
        server.fault = lambda n: None
        if result.status:
            assert "502" in result.refused("again", status=2).err.splitlines()[-1]
            deploy().ok()
        assert summary(organizer) == whole, (first, server.requests[first])
    assert organizer.holds_gold == (step is release_labels)
    assert organizer.holds(b"TESTMARKER") == (step is not first_deployment)


def test_a_trial_on_the_sample_never_brings_real_gold_out(organizer, tmp_path):
    organizer.configure(opens=-48, closes=-24)
    assert "release practice" in organizer.deploy("--data", SAMPLE).ok().out
    assert "release labels" in organizer.deploy("--release", "labels").ok().out
    assert "release practice" in organizer.deploy("--data", organizer.data).ok().out
    assert not organizer.holds(b"TESTMARKER")
    assert list(organizer.server.state.phases.values())[2]["public_data"] is None
    organizer.deploy("--release", "test").ok()
    organizer.deploy("--data", SAMPLE).refused("holds real data", status=2)
    (tmp_path / "codabench.json").unlink()
    assert "already matches" in organizer.changes_nothing("--url", organizer.page).ok().out


@pytest.mark.parametrize(("answer", "safe"), [(302, False), (500, False), (403, True), (404, True)])
def test_live_gold_waits_for_a_server_that_keeps_it_from_visitors(organizer, answer, safe):
    organizer.server.visitors_get = answer
    organizer.configure(opens=-24, closes=48, blind=False)
    organizer.deploy("--release", "test").refused("--public", status=2)
    result = organizer.deploy("--release", "test", "--public")
    assert (result.status, organizer.holds_gold) == (0 if safe else 2, safe)
    assert f"release {'test' if safe else 'practice'}" in organizer.deploy().ok().out


def test_only_what_differs_changes_and_the_rest_is_named(organizer):
    organizer.open()
    (competition,) = organizer.server.state.competitions.values()
    competition["pages"].append({"id": 999, "index": 9, "title": "By hand", "content": "Mine"})
    config = organizer.config.read_text().replace("time_limit: 600", "time_limit: 900")
    write(organizer.config, config.replace("title: Ideology (binary)", "title: Side"))
    out = organizer.deploy().ok().out
    assert "set it under Edit: Practice's execution_time_limit to 900" in out
    assert "ideology_binary_f1 (Side)" in out
    assert "reference data" not in out
    assert [page["title"] for page in competition["pages"]][-1] == "By hand"
    write(organizer.config, config.replace("- male\n", "- male\n      metric: mcc\n"))
    organizer.deploy().refused("columns that this task does not score", status=2)


def test_it_asks_first_and_signs_in_without_a_token(organizer, monkeypatch):
    monkeypatch.delenv("CODABENCH_TOKEN")
    for typed, words in {
        "": "CODABENCH_TOKEN",
        "a\nwrong\n": "password",
        "a\nright\nn\n": "--yes",
    }.items():
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        organizer.run("deploy", "--url", organizer.server.url).refused(words, status=2)
    assert not organizer.server.state.datasets
    monkeypatch.setattr("sys.stdin", io.StringIO("organizer\nright\ny\n"))
    organizer.run("deploy", "--url", organizer.server.url).ok()
    organizer.run("deploy", "--url", "https://example.org").refused("move codabench.json", status=2)


def test_plain_http_is_for_the_loopback_address_only(organizer):
    organizer.run("deploy", "--url", "http://example.org").refused("HTTPS", status=2)
    organizer.server.storage = "http://storage.invalid"
    assert "SIGNED" not in organizer.deploy().refused("storage.invalid", "HTTPS", status=2).err


def test_fetch_resumes_and_names_from_the_server_stay_text(organizer, tmp_path):
    organizer.open()
    server, out = organizer.server, tmp_path / "fetched"
    for user in ("../../up", "\x1b[2J", *(f"user{n}" for n in range(20))):
        server.state.submissions[organizer.send(user, 0.5)]["filename"] = "../../../run.zip"
    start = len(server.requests)
    server.fault = lambda n: "before" if n > start + 40 else None
    organizer.run("fetch", "--out", out).refused("502", status=2)
    options = "--gold", organizer.data / "evaluation", "--out", tmp_path / "results"
    organizer.run("rank", out, *options).refused("politicit fetch", status=2)
    server.fault, server.delay, start = lambda n: None, 0.01, len(server.requests)
    organizer.run("fetch", "--out", out).ok()
    assert len(server.requests) - start < 3 * 22
    assert 2 < server.most_at_once <= 8
    assert "\x1b" not in organizer.run("rank", out, *options).ok().out
    assert len(list(out.glob("*/submission.zip"))) == 22
    assert not list(tmp_path.parent.glob("run.zip"))


def test_submit(organizer, tmp_path, monkeypatch):
    organizer.open()
    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-ada")
    page = f"{organizer.server.url}/competitions/{min(organizer.server.state.competitions)}/"

    def submit(side):
        files = organizer.data / side / "gold.csv", "--test", organizer.data / side / "test.csv"
        return organizer.run("submit", *files, "--competition", page)

    submit("evaluation").refused("You have not registered", status=2)
    ada = organizer.server.register("ada")
    for ada["status"] in "pending", "denied":
        submit("evaluation").refused(ada["status"], status=2)
    ada["status"] = "approved"
    submit("practice").refused("costs no quota", "another phase")
    organizer.server.hold = "Cancelled"
    assert "no quota" not in submit("evaluation").refused("used up one").err
    organizer.server.hold = False
    for _ in range(4):
        assert "This phase is blind" in submit("evaluation").ok().out
    submit("evaluation").refused("Reached maximum", status=2)
    phases = list(organizer.server.state.phases.values())
    phases[1]["start"] = phases[1]["end"]
    submit("evaluation").refused("No phase is open", status=2)
    phases[0]["end"] = phases[1]["end"]
    assert "Mean macro-F1          1.000000" in submit("practice").ok().out


def test_a_release_of_the_labels_that_was_cut_off_is_checked_again(organizer, monkeypatch):
    organizer.open()
    organizer.close()
    organizer.deploy().ok()
    with monkeypatch.context() as patched:
        patched.setattr("politicit.platforms.codabench.api.Api.upload", interrupted)
        organizer.deploy("--release", "labels").refused("Interrupted", status=130)
    organizer.server.state.phases[organizer.phase(1)]["end"] = "2099-01-01T00:00:00Z"
    organizer.deploy("--release", "labels").refused("Evaluation is open", status=2)
    assert not organizer.holds_gold


def interrupted(*_):
    raise KeyboardInterrupt
