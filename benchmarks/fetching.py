"""`fetch` of 500 submissions from the tests' fake server, which answers after 100 ms."""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from politicit.bundling.template import create_competition
from politicit.cli.bundle import load_competition
from politicit.config.phases import Release
from politicit.deployment import fetch
from politicit.deployment.deploy import Deployment, Options
from politicit.deployment.record import Record
from politicit.platforms.codabench.api import Api

SUBMISSIONS = 500


def main(folder: Path) -> None:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    server = import_module("fake_codabench").FakeCodabench()
    api, record = Api(server.url, "token-of-organizer"), Record()
    create_competition(folder / "task")
    competition = load_competition(folder / "task/competition.yaml")
    list(Deployment(api, competition, record, Options(release=Release.LABELS)).carry_out())
    hosted = api.competition(int(record.competition or 0))
    run = {"results.csv": (folder / "task/reference_data/evaluation/gold.csv").read_text()}
    for number in range(SUBMISSIONS):
        server.send(f"team{number % 50}", hosted.phases[1]["id"], run)
    server.delay = 0.1
    for connections in fetch.CONNECTIONS, 1:
        fetch.CONNECTIONS, start = connections, time.perf_counter()
        saved = fetch.fetch(api, hosted, folder / str(connections), lambda own, _: own)
        seconds = time.perf_counter() - start
        print(f"{len(saved.complete)} submissions, {connections} at once: {seconds:.1f} s")
    server.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
