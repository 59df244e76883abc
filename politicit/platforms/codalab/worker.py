"""CodaLab's compute worker."""

import shutil
from pathlib import Path

import yaml

from politicit.platforms.upload import HostedPhase, Upload
from politicit.platforms.worker import (
    WORKER_METADATA,
    Exit,
    Job,
    Leaderboard,
    RunFailedError,
    Runner,
    command_of,
    extract,
    on_the_board,
    require_success,
    scratch,
)

RUN = "/tmp/codalab/run"  # The container's one folder; there is no /app.


def submit(upload: Upload, phase: HostedPhase, submission: bytes, run: Runner) -> Leaderboard:
    """Run one submission as the worker would: its prediction step, and then the scorer."""

    def job(root: Path, program: str, places: dict[str, str], **environment: str) -> Job:
        places = {"$program": program, **places, "$input": "input", "$output": "output"}
        command = command_of(root / program, {key: f"{RUN}/{to}" for key, to in places.items()})
        return Job(
            command=command.split(" "),
            mounts={RUN: root},
            folder=RUN,
            image=upload.image,
            seconds=phase.time_limit,
            environment=environment,
        )

    log = ""
    with scratch() as first, scratch() as second:
        results = _unpack(submission, first / "program")
        if not any(results.iterdir()):
            raise RunFailedError("The zip is empty.")
        _require_readable(results / "metadata")
        if not phase.scoring_only and (results / "metadata").is_file():
            results = extract(None, first / "output")
            _unpack(phase.parts.get("input_data"), first / "input")
            submitted_job = job(first, "program", {})
            if submitted_job.command != [""]:
                _prediction_step(run(submitted_job), "The submission's own command")
            if "ingestion_program" in phase.parts:
                _unpack(phase.parts["ingestion_program"], first / "ingestion_program")
                _unpack(phase.parts["reference_data"], first / "hidden_ref")
                places = {
                    "$ingestion_program": "ingestion_program",
                    "$submission_program": "program",
                    "$hidden": "hidden_ref",
                }
                ingestion = job(first, "ingestion_program", places, PYTHONPATH=f"{RUN}/program")
                log = _prediction_step(run(ingestion), "Ingestion")

        shutil.copytree(results, second / "input/res", ignore_dangling_symlinks=True)
        (second / "input/res/metadata").write_text(WORKER_METADATA)
        _unpack(phase.parts["reference_data"], second / "input/ref")
        _unpack(phase.parts["scoring_program"], second / "program")
        output = extract(None, second / "output")
        (output / "detailed_results.html").touch()
        require_success(run(job(second, "program", {})), log)
        return on_the_board(_written(output / "scores.txt"), upload.columns)


def _prediction_step(ended: Exit, program: str) -> str:
    """The log of a program that ran before the scorer. If it failed, no scorer starts."""
    if ended.status != 0:
        raise RunFailedError(f"{program} failed, and CodaLab would show no reason:\n{ended.log}")
    return ended.log


def _require_readable(metadata: Path) -> None:
    try:
        if metadata.exists():
            yaml.safe_load(metadata.read_bytes())
    except (yaml.YAMLError, OSError):
        raise RunFailedError("The submission's `metadata` is not a file of valid YAML.") from None


def _unpack(archive: bytes | None, folder: Path) -> Path:
    """Unzip as CodaLab's worker does.

    A first-level folder with a `metadata` file replaces the root, and inner zips are opened too.
    """
    extract(archive, folder)
    protected = (folder / "metadata").exists() and len(list(folder.iterdir())) > 2
    inner = None if protected else next(folder.glob("*/metadata"), None)
    if inner:
        aside = inner.parent.rename(folder.with_suffix(".inner"))
        shutil.rmtree(folder)
        aside.rename(folder)
    for nested in filter(Path.is_file, list(folder.glob("*.zip"))):
        extract(nested.read_bytes(), nested.with_suffix(""))
    return folder


def _written(file: Path) -> dict[str, object]:
    """The scores in the scorer's scores.txt, read as strictly as CodaLab reads them."""
    if not file.is_file():
        raise RunFailedError("The scorer wrote no scores.txt.")
    pairs = [line.split(":") for line in file.read_text("utf-8", "replace").splitlines() if line]
    if any(len(pair) != 2 for pair in pairs) or len({pair[0] for pair in pairs}) < len(pairs):
        raise RunFailedError("scores.txt must have one `key: number` on each line, each key once.")
    return {key.strip(): value for key, value in pairs}
