"""Codabench's compute worker, as of March 2026 and as changed later that year."""

import json
import shutil
from pathlib import Path

import yaml

from politicit.bundling.dry_run.runners import Job, Runner
from politicit.bundling.dry_run.upload import HostedPhase, Upload
from politicit.bundling.dry_run.worker import (
    WORKER_METADATA,
    RunFailedError,
    Scored,
    command_of,
    extract,
    on_the_board,
    scratch,
)

PROGRAM, OUTPUT, INGESTED = "/app/program", "/app/output", "/app/ingested_program"


def submit(
    upload: Upload, phase: HostedPhase, submission: bytes, run: Runner, *, later: bool
) -> Scored:
    def job(program: Path, data: str, mounts: dict[str, Path]) -> Job:
        places = {
            "$input": data,
            "$output": OUTPUT,
            "$program": PROGRAM,
            "$ingestion_program": PROGRAM,
            "$hidden": "/app/input/ref",
            "$submission_program": INGESTED,
        }
        command, mounts = command_of(program, places).split(), {PROGRAM: program, **mounts}
        return Job(command, mounts, PROGRAM, upload.image, phase.time_limit, (INGESTED,) * later)

    # Two folders, as the prediction job never has the reference on its disk.
    with scratch() as first, scratch() as second:
        submitted = extract(submission, first / "submission")
        output = extract(None, first / "output")
        mounts = {
            OUTPUT: output,
            "/app/input_data": extract(phase.parts.get("input_data"), first / "input_data"),
        }
        if not later:
            if not any((submitted / name).exists() for name in ("metadata", "metadata.yaml")):
                shutil.copytree(submitted, output, dirs_exist_ok=True)
            elif (own := job(submitted, "/app/input_data", mounts)).command:
                run(own)
        if "ingestion_program" in phase.parts:  # Its exit status is ignored.
            ingestion = extract(phase.parts["ingestion_program"], first / "ingestion")
            run(job(ingestion, "/app/input_data", mounts | {INGESTED: submitted}))
        _add_metadata(output)

        shutil.copytree(output, second / "input/res", ignore_dangling_symlinks=True)
        extract(phase.parts.get("reference_data"), second / "input/ref")
        scores = extract(None, second / "output")
        mounts = {OUTPUT: scores, "/app/input": second / "input"}
        if later:
            extract(submission, second / "input/res")
            mounts[INGESTED] = extract(submission, second / "submission")
        scorer = extract(phase.parts["scoring_program"], second / "program")
        result = run(job(scorer, "/app/input", mounts))
        if result.status != 0:
            raise RunFailedError(result.log)
        _add_metadata(scores)
        return Scored(on_the_board(_written(scores), upload.columns), result.log)


def _add_metadata(output: Path) -> None:
    if (output / "metadata").exists():
        raise RunFailedError("A program wrote `metadata` to its output, which fails the worker.")
    (output / "metadata").write_text(WORKER_METADATA)


def _written(output: Path) -> dict[str, object]:
    for name, parse in ("scores.json", json.loads), ("scores.txt", yaml.safe_load):
        if (output / name).is_file():
            try:
                return dict(parse((output / name).read_bytes()))
            except (ValueError, TypeError, yaml.YAMLError):
                raise RunFailedError(f"{name} cannot be decoded.") from None
    raise RunFailedError("The scorer wrote no scores file.")
