"""Several tracks on one server, with the same five commands."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from fake_codabench import FakeCodabench
from organizer import backdate, holds, in_hours
from tracked import COARSE, FINE, Tracked, phases, posts

TRAIN, TEST = posts(80, 1), posts(120, 2)
POSITIVE = TEST[TEST["hate"] == "yes"]


class Hosted(Tracked):
    def __init__(self, folder, server, **tracks):
        super().__init__(folder, **tracks)
        self.server = server

    def deploy(self, *arguments):
        return self.run("deploy", "--yes", "--url", self.server.url, *arguments)

    def refuses(self, arguments, *words):
        before = [request for request in self.server.requests if request[1] != "GET"]
        self.deploy(*arguments.split()).refused(*words, status=2)
        assert before == [request for request in self.server.requests if request[1] != "GET"]

    def number(self, track):
        return json.loads((self.folder / "codabench.json").read_text())["tracks"][track][
            "competition"
        ]

    def evaluation(self, track):
        all_phases = self.server.state.phases.values()
        return [phase for phase in all_phases if phase["competition"] == self.number(track)][1]

    def send(self, user, track, content):
        return self.server.send(user, self.evaluation(track)["id"], content)

    def holds_gold(self, track):
        return holds(self.server, self.gold(track).encode())


@pytest.fixture
def hosted(tmp_path, monkeypatch):
    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-organizer")
    monkeypatch.setattr("politicit.platforms.codabench.connection.PAUSES", (0, 0))
    made = Hosted(tmp_path, FakeCodabench(newer=True), coarse=COARSE, fine=FINE)
    made.take("coarse", train=TRAIN, test=TEST).ok()
    yield made
    made.server.close()


def test_five_commands_run_every_track(hosted):
    hosted.take("fine", train=posts(80, 3), test=posts(40, 4)).ok()
    server, folder = hosted.server, hosted.folder
    hosted.deploy("--public").ok()
    titles = [competition["title"] for competition in server.state.competitions.values()]
    assert titles == ["Hate - coarse", "Hate - fine"]

    server.register("ada", "pending", hosted.number("coarse"))
    for user in "ada", "bea":
        server.register(user, "pending", hosted.number("fine"))
    hosted.run("approve", "ada", "eve").refused("has not asked", status=2)
    assert hosted.run("approve", "ada").ok().out.count("ada is approved") == 2
    status = json.loads(hosted.run("status", "--json").ok().out)
    assert {track: status[track]["pending"] for track in status} == {"coarse": [], "fine": ["bea"]}
    assert json.loads(hosted.run("status", "--json", "--track", "fine").ok().out) == status["fine"]

    hosted.configure(phases=phases(-24, 48))
    hosted.configure("fine", phases=phases(24, 48))
    hosted.refuses("--release test", "Track fine: --release test is refused", "--track")
    del hosted.keys["tracks"]["fine"]["phases"]
    hosted.configure()
    hosted.deploy("--release", "test").ok()
    both = {f"{track}/results.csv": hosted.gold(track) for track in ("coarse", "fine")}
    hosted.send("ada", "coarse", both)
    hosted.send("ada", "fine", both)
    hosted.send("bea", "fine", {"results.csv": hosted.gold("fine").replace("faith", "race")})

    backdate(server)
    hosted.configure(phases=phases(-24, -0.5))
    hosted.deploy().ok()
    hosted.run("fetch", "--out", folder / "runs").ok()
    hosted.run("rank", folder / "runs", "--out", folder / "results").ok()
    swapped = "--track", "fine", "--ranking", folder / "results/coarse/ranking.json"
    hosted.deploy(*swapped).refused("another task", status=2)
    hosted.deploy("--release", "labels", "--ranking", folder / "results/ranking.json").ok()
    for track, users in ("coarse", ["ada"]), ("fine", ["ada", "bea"]):
        board = server.leaderboard(hosted.evaluation(track)["id"])
        assert [line["owner"] for line in board] == users
        assert float(board[0]["scores"][0]["score"]) == 1
        assert hosted.holds_gold(track)


def test_one_question_covers_the_plan_and_a_run_that_is_cut_off_goes_on(hosted, monkeypatch):
    hosted.take("fine", train=TRAIN, test=TEST).ok()
    monkeypatch.setattr("sys.stdin.readline", lambda: "n", raising=False)
    result = hosted.run("deploy", "--url", hosted.server.url).refused("Nothing was", status=2)
    assert (result.out.count("Create the private"), result.err.count("Go ahead?")) == (2, 1)
    hosted.server.fault = lambda _: "after" if len(hosted.server.state.statuses) == 2 else None
    hosted.deploy().refused("Track fine:", status=2)
    hosted.server.fault = lambda _: None
    hosted.deploy().ok()
    assert len(hosted.server.state.competitions) == 2
    assert hosted.deploy().ok().out.count("already matches") == 2


def test_a_track_that_tells_of_another_waits_for_it_on_the_server_too(hosted):
    hosted.take("fine", train=TRAIN, test=POSITIVE).ok()
    hosted.configure(phases=phases(-48, -24))
    hosted.configure("fine", phases=phases(-12, 24))
    hosted.deploy("--track", "coarse", "--release", "test", "--public").ok()
    hosted.evaluation("coarse")["end"] = in_hours(5)
    hosted.refuses("--track fine --release test", "Evaluation is open", "tells of the labels")
    hosted.deploy("--overwrite").ok()
    hosted.deploy("--release", "test").ok()
    hosted.refuses("--track coarse --release labels", "shares test texts with the track fine")

    sent = datetime.now(UTC) - timedelta(hours=2)
    hosted.server.send("ada", hosted.evaluation("fine")["id"], {}, created_when=sent.isoformat())
    hosted.configure("fine", phases=phases(-12, -1))
    hosted.refuses("--track coarse --release labels", "Track fine:", "Evaluation is open")
    hosted.deploy().ok()
    hosted.refuses("--track coarse --release labels", "Track fine:", "politicit fetch")
    hosted.run("fetch", "--out", hosted.folder / "runs").ok()
    hosted.deploy("--track", "coarse", "--release", "labels").ok()
    assert (hosted.holds_gold("coarse"), hosted.holds_gold("fine")) == (True, False)


def test_no_gold_goes_out_past_a_track_that_the_folder_has_lost(hosted):
    hosted.take("fine", train=TRAIN, test=TEST).ok()
    hosted.configure(phases=phases(-48, -24))
    hosted.deploy("--release", "test").ok()
    page = f"{hosted.server.url}/competitions/{hosted.number('coarse')}/"
    hosted.configure(tracks={"coarse": COARSE, "kinds": FINE})
    hosted.refuses("--track coarse --release labels", 'is the track "fine"')
    hosted.configure(tracks={"coarse": COARSE, "fine": FINE})
    (hosted.folder / "codabench.json").unlink()
    hosted.refuses(f"--track coarse --release labels --url {page}", "seems to be the track fine")


def test_labelled_files_that_are_out_are_not_mended_by_a_new_import(hosted):
    hosted.deploy("--track", "coarse").ok()
    assert "withdrawn.csv: 1-0, " in hosted.take("fine", train=posts(80, 3), test=TRAIN).ok().err
    assert "--drop-repeats" not in hosted.deploy().refused("withdrawn.csv: 1-0, ").err


def test_a_new_track_cannot_reuse_test_texts_whose_gold_is_out(hosted):
    hosted.configure(phases=phases(-48, -24))
    hosted.deploy("--track", "coarse", "--release", "labels").ok()
    hosted.configure("fine", phases=phases(24, 48))
    hosted.take("fine", train=TRAIN, test=TEST).ok()
    hosted.refuses("--track fine", "Track coarse:", "has gone out", "withdraw")


def test_a_competition_keeps_its_place_when_its_track_is_renamed(hosted):
    hosted.deploy("--track", "coarse").ok()
    page = f"{hosted.server.url}/competitions/{hosted.number('coarse')}/"
    hosted.run("status", "--url", page).refused("one track's", status=2)
    hosted.run("status", "--url", page, "--track", "fine").refused("the track coarse", status=2)
    assert "not on the server yet: fine" in hosted.run("status").ok().err

    hosted.configure(tracks={"any": COARSE | {"data": "data/coarse"}})
    hosted.refuses("", 'is the track "coarse"', f"--track NAME --url {page}")
    hosted.run("deploy", "--yes", "--track", "any", "--url", page).ok()
    (competition,) = hosted.server.state.competitions.values()
    assert competition["title"] == "Hate - any"
    assert list(json.loads((hosted.folder / "codabench.json").read_text())["tracks"]) == ["any"]
