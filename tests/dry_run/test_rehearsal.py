"""The dry-run plays the platforms' workers."""

import os

import pytest
from support import PLATFORMS, ROOT, as_bytes, dry_run, politicit, unzip, write

SUBMISSION = ROOT / "starting_kit/sample_submission"


def scorer_that_writes(name, text):
    script = f"import sys; open(sys.argv[1] + '/{name}', 'w').write({text!r})"
    return {"metadata": "command: python3 $program/s.py $output", "s.py": script}


@pytest.mark.parametrize(
    ("platform", "program", "cause"),
    [
        ("codabench", scorer_that_writes("scores.json", "{}"), "no usable number"),
        ("codabench", scorer_that_writes("scores.json", '{"mean_f1": NaN}'), "column mean_f1"),
        ("codabench", scorer_that_writes("scores.json", "{"), "cannot be decoded"),
        ("codabench", scorer_that_writes("metadata", ""), "fails the worker"),
        ("codalab", scorer_that_writes("scores.json", "{}"), "no scores.txt"),
        ("codalab", scorer_that_writes("scores.txt", "a: 1\na: 2"), "each key once"),
        (
            "codalab",
            {"metadata": "command: python3 $program/s.py", "s.py": "import politicit"},
            "No module",
        ),
    ],
)
def test_faulty_scorers(dist, tmp_path, platform, program, cause):
    name = "practice_scoring_program" + "_gold" * (platform == "codalab")
    bundle = write(tmp_path / "b.zip", unzip(dist / f"{platform}.zip") | {f"{name}.zip": program})
    politicit("dry-run", bundle, SUBMISSION, "--phase", "Practice").refused(cause)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_sample_bundles_rehearse(dist, platform):
    out = dry_run(dist / f"{platform}.zip").ok().out
    assert "9 runs, all as expected" in out
    assert "mean_f1 0.00" not in out


@pytest.mark.parametrize("platform", PLATFORMS)
def test_awkward_zips_get_through_the_workers(dist, tmp_path, platform):
    results = (SUBMISSION / "results.csv").read_bytes()
    zips = [
        {"run\\results.csv": results, "__MACOSX/._results.csv": "x"},
        {"inner.zip": as_bytes({"mine.csv": results})},
        {"results.csv": results, "metadata": "description: x"},
    ]
    paths = [write(tmp_path / f"{n}.zip", content) for n, content in enumerate(zips)]
    out = dry_run(dist / f"{platform}.zip", *paths).ok().out
    assert out.count("0.2555555556") == out.count("Practice") == 3


def test_wrong_usage(dist):
    dry_run(dist / "codalab.zip", "--phase", "Final").refused("Post-evaluation", status=2)
    politicit("dry-run", dist / "codalab.zip", "--python", "absent").refused("not found", status=2)


def test_the_docker_command(dist, tmp_path, monkeypatch):
    log = tmp_path / "calls"
    script = f"#!/bin/sh\necho \"$@\" >> '{log}'\n"
    write(tmp_path / "bin/docker", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    politicit("dry-run", dist / "codabench.zip", SUBMISSION, "--docker").refused("no scores file")
    calls = log.read_text().splitlines()
    ingestion = [call for call in calls if "ingest.py" in call]
    assert all(call.startswith("run --rm") and "--workdir /app/program" in call for call in calls)
    assert sorted(":/app/ingested_program:ro" in call for call in ingestion) == [False, True]
    assert not any(":/app/input " in call for call in ingestion)
    scorer = "legacy:py312 python3 /app/program/score.py /app/input/ref /app/input/res /app/output"
    assert sum(scorer in call for call in calls) == 2


def test_workers_are_named_only_when_they_differ(dist, tmp_path):
    bundle = unzip(dist / "codabench.zip")
    bundle["practice_ingestion_program.zip"] = {"metadata": "command: python3 -V"}
    files = {"results.csv": (SUBMISSION / "results.csv").read_bytes(), "metadata": "a: b"}
    inputs = write(tmp_path / "b.zip", bundle), write(tmp_path / "s.zip", files)
    out = dry_run(*inputs, "--phase", "Practice").refused().out
    assert "worker of version 1.25: FAILED" in out
    assert "worker since May 2026: mean_f1" in out
