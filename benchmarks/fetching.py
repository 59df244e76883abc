"""`fetch` and `status` against the tests' fake server, which answers after 100 ms."""

import copy
import os
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from politicit.bundling.template import create_competition
from politicit.deployment import fetch
from politicit.platforms.codabench.api import Api

TOKEN = "token-of-organizer"


def politicit(folder: Path, *arguments: str) -> float:
    """The seconds that a command takes as a whole process."""
    command, start = [sys.executable, "-m", "politicit", *arguments], time.perf_counter()
    environment = os.environ | {"CODABENCH_TOKEN": TOKEN}
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def fill(server: Any, phase: int, runs: list[dict[str, str]], total: int) -> None:
    """A hundred accounts send each run, and copies of those make up the total."""
    sent = [server.send(f"team{number}", phase, run) for run in runs for number in range(100)]
    for count in range(total - len(sent)):
        submission = copy.deepcopy(server.state.submissions[sent[count % len(sent)]])
        submission.update(id=server.state.next_id(), on_leaderboard=False)
        server.state.submissions[submission["id"]] = submission


def main(folder: Path) -> None:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    server = import_module("fake_codabench").FakeCodabench(newer=True)
    create_competition(folder / "task", {}, everything=False)
    politicit(folder / "task", "deploy", "--url", server.url, "--release", "labels", "--yes")
    api = Api(server.url, TOKEN)
    hosted = api.competition(min(server.state.competitions))
    valid = {"results.csv": (folder / "task/reference_data/evaluation/gold.csv").read_text()}
    fill(server, hosted.phases[1]["id"], [valid], 500)
    server.delay = 0.1
    for connections in fetch.CONNECTIONS, 1:
        fetch.CONNECTIONS, start = connections, time.perf_counter()
        fetch.fetch(api, hosted, folder / str(connections), lambda saving, _: saving)
        print(f"fetch, 500 submissions, {connections} at once: {time.perf_counter() - start:.1f} s")
    server.state.submissions.clear()
    fill(server, hosted.phases[2]["id"], [valid, {"results.csv": "broken"}], 2_000)
    print(f"status, 2,000 submissions: {politicit(folder / 'task', 'status'):.1f} s")
    server.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
