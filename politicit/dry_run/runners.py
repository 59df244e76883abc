"""Running one program as a worker would: in the Docker image, or with a local interpreter."""

import os
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from politicit.errors import PoliticitError
from politicit.ingestion.process import run_bounded, scratch_in
from politicit.platforms.worker import Exit, Job

REHEARSAL = {"POLITICIT_REHEARSAL": "1", "PYTHONUNBUFFERED": "1"}
INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "OMP_NUM_THREADS", "SYSTEMROOT", "USERPROFILE")
DOCKER_FAILED = 125


StoppableRunner = Callable[[Event, Job], Exit]


def run_locally(python: str, stop: Event, job: Job) -> Exit:
    """Run a job with the interpreter `python`, with this machine's paths for the mounts."""

    def on_host(word: str) -> str:
        for inside, outside in job.mounts.items():
            if word == inside or word.startswith(f"{inside}/"):
                return str(outside) + word.removeprefix(inside)
        return word

    command = [on_host(word) for word in job.command]
    if command[0] in ("python", "python3"):
        command[0] = python
        script = next((index for index, word in enumerate(command) if word.endswith(".py")), 0)
        if script:  # The launcher goes before it.
            root = os.path.commonpath(list(job.mounts.values()))
            command[script:script] = [str(Path(__file__).with_name("launcher.py")), root]
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
    environment |= {name: on_host(value) for name, value in job.environment.items()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        environment |= REHEARSAL | scratch_in(Path(scratch))
        return _run(command, Path(on_host(job.folder)), environment, job.seconds, stop)


def run_in_docker(stop: Event, job: Job) -> Exit:
    """Run a job in a container of its image, which is removed afterwards."""
    name = f"politicit-{os.urandom(8).hex()}"
    command = ["docker", "run", "--rm", "--name", name, "--workdir", job.folder]
    if hasattr(os, "getuid"):  # Or the output would belong to root and could not be removed.
        command += ["--user", f"{os.getuid()}:{os.getgid()}"]
    for inside, outside in job.mounts.items():
        volume = f"{outside}:{inside}"
        if inside in job.read_only:
            volume += ":ro"
        command += ["--volume", volume]
    for key, value in {**job.environment, **REHEARSAL}.items():
        command += ["--env", f"{key}={value}"]
    command += ["--", job.image, *job.command]
    result = _run(command, Path.cwd(), os.environ, job.seconds, stop)
    if result.status is None:
        subprocess.run(["docker", "rm", "--force", name], capture_output=True, check=False)
    if result.status == DOCKER_FAILED:
        raise PoliticitError(f"Docker could not start the image:\n{result.log.strip()}")
    return result


def _run(
    command: list[str], folder: Path, environment: Mapping[str, str], seconds: int, stop: Event
) -> Exit:
    log: list[str] = []
    try:
        status = run_bounded(command, folder, environment, seconds, log.append, stop)
    except OSError as error:
        return Exit(127, f"{command[0]} cannot be started: {error.strerror}")
    if status is None:
        log.append(f"\nThe platform's time limit of {seconds} seconds was exceeded.")
    return Exit(status, "".join(log))
