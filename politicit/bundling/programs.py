"""The scoring and ingestion programs: thin scripts with the modules that they need."""

from functools import cache

import yaml

from politicit.bundling.template import TEMPLATE
from politicit.config.competition import Competition
from politicit.config.phases import Phase
from politicit.config.reader import CONFIG
from politicit.config.task import Task
from politicit.config.task_block import task_files
from politicit.ingestion.toolkit import BASELINES, package_files
from politicit.platforms.platform import Platform
from politicit.saving import zip_bytes

EMBEDDED = "reference"
RUNS_MODELS = ("politicit.ingestion.child", *BASELINES)  # Started or imported by name.


def kit_files(competition: Competition) -> dict[str, bytes]:
    """What kit.py runs on. `pack` compares a model's imports with the image."""
    image = yaml.safe_dump({"docker_image": competition.docker_image})
    code = _commands("check", "score", "pack", "submit", "baseline", "crossval")
    code |= package_files(*RUNS_MODELS)
    task = task_files(competition.task)
    return code | task | {CONFIG: image.encode() + task[CONFIG]}


def scoring_zip(task: Task) -> bytes:
    return zip_bytes(task_files(task), onto=_code_zip("scoring_program", "score"))


def ingestion_zip(task: Task) -> bytes:
    return zip_bytes(task_files(task), onto=_code_zip("ingestion_program", "ingest", *RUNS_MODELS))


@cache
def _code_zip(program: str, command: str, *modules: str) -> bytes:
    """A program's script and modules, which are the same for every track."""
    script = {f"{command}.py": (TEMPLATE / program / f"{command}.py").read_bytes()}
    return zip_bytes(script | _commands(command) | package_files(*modules))


def scoring_metadata(platform: Platform, phase: Phase) -> dict[str, bytes]:
    """The file that tells the platform how to start the scorer."""
    command = f"{_command('scoring_program')} --platform {platform.name}"
    if platform.shows_reference_to_code:
        command = command.replace("$input/ref", f"$program/{EMBEDDED}")
    return _metadata(command, phase)


def ingestion_metadata(competition: Competition, phase: Phase) -> dict[str, bytes]:
    """The file that tells the platform how to start the ingestion program."""
    options = f"--time-limit {phase.model_time_limit} --image {competition.docker_image}"
    return _metadata(f"{_command('ingestion_program')} {options}", phase)


def _commands(*names: str) -> dict[str, bytes]:
    """The modules that these commands of `politicit` need."""
    return package_files(*(f"politicit.cli.{name}" for name in ("main", *names)))


@cache
def _command(program: str) -> str:
    """The command line in a program's metadata, as the toolkit ships it."""
    return str(yaml.safe_load((TEMPLATE / program / "metadata").read_bytes())["command"])


def _metadata(command: str, phase: Phase) -> dict[str, bytes]:
    if not phase.takes_code:
        command += " --no-code"
    return {"metadata": _as_yaml(command)}


@cache
def _as_yaml(command: str) -> bytes:
    return yaml.safe_dump({"command": command}, width=1000).encode()
