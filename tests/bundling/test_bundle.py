"""What a build writes, and what it holds back."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from support import (
    PLATFORMS,
    ROOT,
    SAMPLE,
    built,
    configured,
    dry_run,
    leaves,
    manifest,
    noisy,
    politicit,
    python,
    read,
    unzip,
    write,
)


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_the_same_inputs_give_the_same_bytes(dist, tmp_path):
    python(ROOT / "bundle.py", "--out", tmp_path, cwd=ROOT).ok()
    assert contents(tmp_path) == contents(dist)
    assert (dist / ".gitignore").read_text() == "*\n"
    assert contents(dist / "parts/codalab").keys() == {
        type(dist)(n) for n in unzip(dist / "codalab.zip")
    }


def test_each_program_holds_only_what_it_runs(dist):
    parts = phase_parts(dist, 0)
    scorer, ingestion = (set(unzip(parts[f"{n}_program"])) for n in ("scoring", "ingestion"))
    commands = {name for name in scorer | ingestion if "/cli/" in name}
    names = ["__init__", "main", "printing", "streams", "score", "ingest"]
    assert commands == {f"politicit/cli/{name}.py" for name in names}
    assert not any(re.search("baselines|ingest|bundling|ranking", name) for name in scorer)
    assert "politicit/baselines/svm.py" in ingestion


def test_a_rebuild_clears_only_its_own_unchanged_files(tmp_path, secret_data):
    dist = built(tmp_path, "--data", secret_data)
    mine = write(dist / "later/notes.txt", "mine"), write(dist / "later/steps.json", "changed")
    built(tmp_path, "--data", secret_data, "--release", "labels")
    assert set((dist / "later").iterdir()) == {*mine, dist / "later/CHECKLIST.md"}


def test_a_file_that_no_build_made_is_not_overwritten(tmp_path):
    mine = write(tmp_path / "preview.html", "mine")
    politicit("bundle", "--out", tmp_path).refused("preview.html", status=2)
    assert contents(tmp_path) == {mine.relative_to(tmp_path): b"mine"}


def test_a_sample_for_another_task_is_called_synthetic(tmp_path):
    config = configured(
        tmp_path, lambda c: c["task"]["subtasks"].update(stance={"labels": ["a", "b"]})
    )
    politicit("bundle", "--config", config, "--out", tmp_path / "d").refused("`sample`", status=2)
    politicit("sample", "--out", tmp_path / "data", "--config", config).ok()
    politicit(
        "bundle", "--config", config, "--data", tmp_path / "data", "--out", tmp_path / "d"
    ).ok()
    assert "synthetic" in (tmp_path / "d/preview.html").read_text()


def test_a_failed_build_changes_nothing(tmp_path):
    before = contents(dist := built(tmp_path))
    write(tmp_path / "html/terms.html", "{{ no_such_thing }}")
    result = politicit("bundle", "--config", tmp_path / "competition.yaml", "--out", dist)
    result.refused("html/terms.html", "no_such_thing", status=2)
    assert contents(dist) == before
    assert "old bundles are still in" in result.err


KILLED_AT = """
import os, sys, pathlib
from politicit.cli.main import run_command
left, replace = int(sys.argv[1]), pathlib.Path.replace
def counting(*paths):
    global left
    left -= 1
    return replace(*paths) if left else os._exit(9)
pathlib.Path.replace = counting
run_command(sys.argv[2], sys.argv[3:])
"""


@pytest.mark.parametrize("step", [1, 2, 3, 20, 45])
def test_the_next_build_clears_one_that_was_killed(tmp_path, secret_data, step):
    options = "--data", secret_data, "--out", tmp_path / "dist"
    killed = python("-c", KILLED_AT, str(step), "bundle", *options, "--release", "labels", cwd=ROOT)
    assert killed.status == 9
    assert (tmp_path / "dist/.gitignore").exists() == (step > 1)
    assert not (tmp_path / "dist/codabench.zip").exists()
    clean = built(tmp_path / "clean", "--data", secret_data)
    again = contents(built(tmp_path, "--data", secret_data))
    assert {name: data for name, data in again.items() if name.suffix != ".part"} == contents(clean)


def test_overlapping_builds_end_as_one(tmp_path, secret_data):
    releases = ["labels", "practice"] * 2
    command = [sys.executable, "bundle.py", "--data", secret_data, "--out", tmp_path / "dist"]
    builds = [subprocess.Popen([*command, "--release", name], cwd=ROOT) for name in releases]
    assert [build.wait() for build in builds] == [0] * 4
    whole = [built(tmp_path / n, "--data", secret_data, "--release", n) for n in releases[:2]]
    assert contents(tmp_path / "dist") in map(contents, whole)


@pytest.mark.parametrize("step", [1, 2])
def test_a_killed_import_does_not_block_its_retry(tmp_path, secret_data, step):
    files = [f"--{name}={secret_data.parent / name}.csv" for name in ("train", "test")]
    assert python("-c", KILLED_AT, str(step), "import", *files, "--out", tmp_path, cwd=ROOT).status
    politicit("import", *files, "--out", tmp_path).ok()
    assert contents(secret_data).items() <= contents(tmp_path).items()


def test_the_party_table_does_not_bind_the_subtasks(tmp_path):
    built(tmp_path, change=lambda c: c["corpus"]["parties"].update(Lista={"stance": "favour"}))


@pytest.mark.parametrize("release", [None, "test", "labels"])
def test_each_secret_is_absent_until_its_moment(tmp_path, secret_data, release):
    dist = built(tmp_path, "--data", secret_data, *(["--release", release] if release else []))
    gold = (secret_data / "evaluation/gold.csv").read_bytes()
    gold_rows = gold.splitlines()[1:]
    practice = b"".join(contents(secret_data / "practice").values())
    held = next(
        row[0]
        for row in read(secret_data / "evaluation/train.csv")
        if row[0].encode() not in practice
    )
    for platform in PLATFORMS:
        everything = b"".join(data for _, data in leaves((dist / f"{platform}.zip").read_bytes()))
        for secret in (b"TESTMARKER", gold_rows[0][:32], held.encode()):
            assert (secret in everything) == (release is not None)
        # The sample submission is constant, so it matches a few gold rows by chance.
        assert (sum(row in everything for row in gold_rows) > 30) == (release == "labels")
    assert ("Test</th>" in (dist / "preview.html").read_text()) == (release == "labels")
    assert "export the submissions" in (dist / "later/CHECKLIST.md").read_text()
    for path in (dist / "later").glob("1-*/*/*.zip"):
        assert gold not in dict(leaves(path.read_bytes())).values()


def test_a_release_before_its_date_is_refused_except_for_the_sample(tmp_path, secret_data):
    def future(config):
        config["phases"][1].update(start="2099-01-01", end="2099-02-01")
        config["phases"][2].update(start="2099-03-01")

    options = "--config", configured(tmp_path, future), "--out", tmp_path / "dist"
    for release in ("test", "labels"):
        result = politicit("bundle", *options, "--data", secret_data, "--release", release)
        result.refused("refused before 2099", status=2)
    assert "synthetic data, release labels" in politicit("bundle", *options).ok().out


def test_real_data_in_the_samples_place_is_not_taken_for_it(tmp_path, secret_data):
    shutil.copytree(secret_data, tmp_path / "reference_data")
    shutil.copy(SAMPLE / "README.md", tmp_path / "reference_data")
    dist = built(tmp_path, data="reference_data")
    assert (dist / "later").is_dir()
    assert "synthetic" not in (dist / "preview.html").read_text()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_dry_run_walks_the_timeline(tmp_path, secret_data, platform):
    bundle = built(tmp_path, "--data", secret_data) / f"{platform}.zip"
    perfect = secret_data / "evaluation/gold.csv"
    blind, closed = dry_run(bundle, perfect).ok().out.split("When Evaluation has closed")
    assert set(re.findall(r"(\S+) +gold.csv.*mean_f1 (.*)", blind)) == {
        ("Evaluation", "0.0000000000 (blind: accepted, and shown as the worst score)")
    }
    assert set(re.findall(r"(\S+) +gold.csv.*mean_f1 (.*)", closed)) == {
        ("Evaluation", "1.0000000000"),
        ("Post-evaluation", "1.0000000000"),
    }
    alone = shutil.copy(bundle, tmp_path)
    dry_run(alone, perfect, "--phase", "evaluation").refused("not ready yet")


def phase_parts(dist, index):
    bundle = dist / "codabench.zip"
    content = manifest(bundle)
    named = content["tasks"][index] | content["phases"][index]
    return {
        slot: dist / "parts/codabench" / name
        for slot, name in named.items()
        if str(name).endswith(".zip")
    }


def test_a_blind_phase_gives_good_and_poor_files_the_same_feedback(tmp_path, secret_data):
    reference = phase_parts(built(tmp_path, "--data", secret_data, "--release", "test"), 1)[
        "reference_data"
    ]
    gold = read(secret_data / "evaluation/gold.csv")
    feedback = set()
    for name, rows in {"good": gold, "poor": noisy(gold, 1)}.items():
        result = politicit(
            "score", reference, write(tmp_path / "r.csv", rows), tmp_path / name
        ).ok()
        assert set(json.loads((tmp_path / name / "scores.json").read_text()).values()) == {0}
        assert read(tmp_path / name / "scored_predictions.csv") == rows
        said = result.out + result.err + (tmp_path / name / "detailed_results.html").read_text()
        feedback.add(re.sub(r"predictions: \w{16}", "", said))
    assert len(feedback) == 1
    assert "scores follow after the deadline" in feedback.pop()
    politicit("score", reference, write(tmp_path / "r.csv", gold[:-1])).refused("1 of 60")


def test_a_live_phase_scores_without_detail_code_or_public_gold(tmp_path, secret_data):
    dist = built(
        tmp_path,
        "--data",
        secret_data,
        "--release",
        "test",
        change=lambda c: c["phases"][1].update(blind=False),
    )
    parts, gold = phase_parts(dist, 1), secret_data / "evaluation/gold.csv"
    assert (
        "1.000000" in politicit("score", parts["reference_data"], gold, tmp_path / "out").ok().out
    )
    assert "Recall" not in (tmp_path / "out/detailed_results.html").read_text()
    for slot in ("public_data", "starting_kit", "input_data", "scoring_program"):
        assert gold.read_bytes() not in dict(leaves(parts[slot].read_bytes())).values()
    code = write(tmp_path / "code.zip", {"model.py": "", "metadata": ""})
    for platform in PLATFORMS:
        dry_run(dist / f"{platform}.zip", code, "--phase", "Evaluation").refused(
            "no code submissions"
        )


def test_pages_follow_the_configuration_and_survive_both_platforms(tmp_path):
    dist = built(tmp_path, title="A $5 <b>& $6 `città`")
    pages = {
        name: data.decode("ascii")
        for name, data in unzip(dist / "codabench.zip").items()
        if name.endswith(".html")
    }
    assert len(pages) == 5
    for page in pages.values():
        assert "synthetic" in page
        assert not re.search(r"[$`]|\n\s|<style|<script|<b>", page)
    assert "2023-05-19 23:59:59 Europe/Rome (2023-05-19 21:59:59 UTC)" in pages["overview.html"]
    assert "<strong>0.6703</strong>" in pages["evaluation.html"]  # (4/7 + 10/13) / 2
    assert "570 seconds" in pages["submission.html"]


def test_a_dry_run_of_an_earlier_versions_build_names_the_upgrade(tmp_path, secret_data):
    steps = built(tmp_path, "--data", secret_data) / "later/steps.json"
    steps.write_text(steps.read_text().replace('"stages"', '"moments"'))
    dry_run(tmp_path / "dist/codalab.zip").refused(
        "earlier version", "`politicit bundle`", status=2
    )
