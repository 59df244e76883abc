"""Codabench's compute worker, in version 1.25 and as changed in May 2026."""

import json
import shutil
from pathlib import Path

import yaml

from politicit.platforms.upload import HostedPhase, Upload
from politicit.platforms.worker import (
    WORKER_METADATA,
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

PROGRAM, OUTPUT, INGESTED = "/app/program", "/app/output", "/app/ingested_program"


def submit(
    upload: Upload, phase: HostedPhase, submission: bytes, run: Runner, *, since_may_2026: bool
) -> Leaderboard:
    """Run one submission as the worker would: its prediction step, and then the scorer."""

    def job(program: Path, data: str, mounts: dict[str, Path]) -> Job:
        places = {
            "$input": data,
            "$output": OUTPUT,
            "$program": PROGRAM,
            "$ingestion_program": PROGRAM,
            "$hidden": "/app/input/ref",
            "$submission_program": INGESTED,
        }
        return Job(
            command=command_of(program, places).split(),
            mounts={PROGRAM: program, **mounts},
            folder=PROGRAM,
            image=upload.image,
            seconds=phase.time_limit,
            read_only=(INGESTED,) if since_may_2026 else (),
        )

    log = ""
    # Two folders, as the prediction job never has the reference on its disk.
    with scratch() as first, scratch() as second:
        submitted = extract(submission, first / "submission")
        output = extract(None, first / "output")
        mounts = {
            OUTPUT: output,
            "/app/input_data": extract(phase.parts.get("input_data"), first / "input_data"),
        }
        if not since_may_2026:
            if not any((submitted / name).exists() for name in ("metadata", "metadata.yaml")):
                shutil.copytree(submitted, output, dirs_exist_ok=True)
            else:
                submitted_job = job(submitted, "/app/input_data", mounts)
                if submitted_job.command:
                    run(submitted_job)
        if "ingestion_program" in phase.parts:  # Its exit status is ignored.
            ingestion = extract(phase.parts["ingestion_program"], first / "ingestion")
            log = run(job(ingestion, "/app/input_data", mounts | {INGESTED: submitted})).log
        _add_metadata(output)

        shutil.copytree(output, second / "input/res", ignore_dangling_symlinks=True)
        extract(phase.parts.get("reference_data"), second / "input/ref")
        scores = extract(None, second / "output")
        mounts = {OUTPUT: scores, "/app/input": second / "input"}
        if since_may_2026:
            extract(submission, second / "input/res")
            mounts[INGESTED] = extract(submission, second / "submission")
        scorer = extract(phase.parts["scoring_program"], second / "program")
        require_success(run(job(scorer, "/app/input", mounts)), log)
        _add_metadata(scores)
        return on_the_board(_written(scores), upload.columns)


def _add_metadata(output: Path) -> None:
    if (output / "metadata").exists():
        raise RunFailedError("A program wrote `metadata` to its output, which fails the worker.")
    (output / "metadata").write_text(WORKER_METADATA)


def _written(output: Path) -> dict[str, object]:
    """The scores that the scorer wrote, from the first file that the worker looks for."""
    for name, parse in ("scores.json", json.loads), ("scores.txt", yaml.safe_load):
        if (output / name).is_file():
            try:
                return dict(parse((output / name).read_bytes()))
            except (ValueError, TypeError, yaml.YAMLError):
                raise RunFailedError(f"{name} cannot be decoded.") from None
    raise RunFailedError("The scorer wrote no scores file.")
