"""An organizer's folder, with the fake server that it goes to."""

import json
import shutil
from datetime import UTC, datetime, timedelta

from fake_codabench import FakeCodabench
from support import configured, leaves, noisy, politicit, read

CODE = {"model.py": "", "metadata": ""}


class Organizer:
    """A competition's folder, and the server that it goes to."""

    def __init__(self, folder, data, newer):
        self.server, self.folder = FakeCodabench(newer), folder
        self.keys = {}  # Of the configuration, for every version of it.
        self.data = shutil.copytree(data, folder / "data")
        self.gold = read(self.data / "evaluation/gold.csv")
        self.configure(opens=24, closes=48)

    def configure(self, opens, closes, blind=True, **keys):
        """Evaluation's dates, in hours from now."""

        def change(config):
            now = datetime.now(UTC)
            start, end = ((now + timedelta(hours=h)).isoformat() for h in (opens, closes))
            practice, evaluation, post = config["phases"]
            practice["end"], post["start"] = start, end
            evaluation.update(start=start, end=end, blind=blind)

        self.config = configured(self.folder, change, **{"data": "data"} | self.keys | keys)

    def run(self, command, *arguments):
        return politicit(command, *arguments, "--config", self.config)

    def deploy(self, *arguments):
        return self.run("deploy", "--yes", "--url", self.server.url, *arguments)

    def rank(self, *more):
        self.run("fetch", "--out", self.folder / "fetched").ok()
        self.run("rank", self.folder / "fetched", "--out", self.folder / "results", *more).ok()
        return self.folder / "results/ranking.json"

    def close(self):
        """Move the deadline to just now, and the submissions to before it."""
        backdate(self.server)
        self.configure(opens=-24, closes=-0.5)

    def send(self, user, share, **more):
        return self.server.send(
            user, self.phase(1), {"results.csv": noisy(self.gold, share)}, **more
        )

    def phase(self, index):
        return list(self.server.state.phases)[index]

    def holds(self, secret):
        return holds(self.server, secret)

    @property
    def holds_gold(self):
        return self.holds((self.data / "evaluation/gold.csv").read_bytes())

    def board(self):
        """Each account's leaderboard score, from the top."""
        held = self.server.leaderboard(self.phase(1))
        return {own["owner"]: float(own["scores"][0]["score"]) for own in held}

    def writes(self):
        return [request for request in self.server.requests if request[1] != "GET"]

    @property
    def competition(self):
        (competition,) = self.server.state.competitions.values()
        return competition

    @property
    def page(self):
        return f"{self.server.url}/competitions/{self.competition['id']}/"

    @property
    def pages(self):
        return {page["title"]: page for page in self.competition["pages"]}

    def on_site(self, index):
        return self.server.state.phases[self.phase(index)]

    def open(self, **keys):
        self.configure(opens=-24, closes=48, **keys)
        self.deploy("--release", "test", "--public").ok()

    def status(self, *arguments):
        return json.loads(self.run("status", "--json", *arguments).ok().out)

    def changes_nothing(self, *arguments):
        """The result of a deployment, which must not write to the server."""
        before, result = self.writes(), self.run("deploy", "--yes", *arguments)
        assert self.writes() == before, result.out
        return result


def in_hours(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).replace(microsecond=0).isoformat()


def backdate(server):
    """Move every submission to an hour ago."""
    state, past = server.state, datetime.now(UTC) - timedelta(hours=1)
    for run in state.submissions.values():
        run["created_when"] = past.isoformat()
        for holder, key in (state.datasets[run["data"]], "path"), (run, "output"):
            folder, _, *rest = holder[key].strip("/").split("/")
            moved = "/" + "/".join([folder, f"{past:%Y-%m-%d}-{int(past.timestamp())}", *rest])
            state.storage[moved], holder[key] = state.storage[holder[key]], moved


def holds(server, secret):
    """Whether any file on the server has these bytes, attached or not."""
    zips = {content for content in server.state.storage.values() if content.startswith(b"PK")}
    return any(secret in content for zipped in zips for _, content in leaves(zipped))
