"""The scoring and ingestion programs: thin scripts with the subpackages that they need."""

import yaml

from politicit.bundling.competition import Competition
from politicit.bundling.schedule import Phase
from politicit.bundling.template import TEMPLATE
from politicit.ingestion.toolkit import package_files
from politicit.scoring.config import CONFIG
from politicit.scoring.task import Task

EMBEDDED = "reference"


def toolkit_files(task: Task) -> dict[str, bytes]:
    """What ingestion and the kit run on."""
    return package_files("scoring", "ingestion", "baselines", "cli") | _task_file(task)


def kit_config(competition: Competition) -> dict[str, bytes]:
    """The task, and the image that `pack` compares a model's imports with."""
    image = yaml.safe_dump({"docker_image": competition.docker_image})
    return {CONFIG: (image + competition.task.to_yaml()).encode()}


def scoring_files(task: Task) -> dict[str, bytes]:
    script = {"score.py": (TEMPLATE / "scoring_program/score.py").read_bytes()}
    return script | package_files("scoring", "cli") | _task_file(task)


def ingestion_files(task: Task) -> dict[str, bytes]:
    script = {"ingest.py": (TEMPLATE / "ingestion_program/ingest.py").read_bytes()}
    return script | toolkit_files(task)


def scoring_metadata(platform: str, phase: Phase, *, embedded: bool) -> dict[str, bytes]:
    """With `embedded`, the reference is a folder of the program itself."""
    command = f"{_command('scoring_program')} --platform {platform}"
    if embedded:
        command = command.replace("$input/ref", f"$program/{EMBEDDED}")
    return _metadata(command, phase)


def ingestion_metadata(competition: Competition, phase: Phase) -> dict[str, bytes]:
    options = f"--time-limit {phase.model_time_limit} --image {competition.docker_image}"
    return _metadata(f"{_command('ingestion_program')} {options}", phase)


def _command(program: str) -> str:
    return str(yaml.safe_load((TEMPLATE / program / "metadata").read_bytes())["command"])


def _metadata(command: str, phase: Phase) -> dict[str, bytes]:
    command += "" if phase.takes_code else " --no-code"
    return {"metadata": yaml.safe_dump({"command": command}, width=1000).encode()}


def _task_file(task: Task) -> dict[str, bytes]:
    return {CONFIG: task.to_yaml().encode()}
