"""The commands in the README, the organizer's walk-through and the kit's guide, as written."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from fake_codabench import FakeCodabench
from nbclient import NotebookClient
from support import (
    IMAGE_PYTHON,
    PLATFORMS,
    ROOT,
    built,
    dry_run,
    labelled,
    manifest,
    politicit,
    read,
    unzip,
    with_tweets,
    write,
)

from politicit import load_task

INSTALLING = ("make", "pip ")  # .ci/run covers these.


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def shell(block, folder, python=sys.executable):
    lines = [line for line in block.splitlines() if not line.startswith(INSTALLING)]
    environment = os.environ | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-ec", "\n".join(lines)]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, block + done.stdout + done.stderr
    return done.stdout


def test_the_readme(tmp_path):
    clone = shutil.copytree(ROOT, tmp_path / "clone", ignore=shutil.ignore_patterns(".*", "dist"))
    out = "".join(shell(block, clone) for block in blocks(ROOT / "README.md", "sh"))
    scored, refused = blocks(ROOT / "README.md", "text")
    assert scored in out

    rows = read(clone / "results.csv")[:-3]
    write(
        clone / "results.csv",
        [[cell.replace("moderate_l", "moderated_l") for cell in row] for row in rows],
    )
    assert (
        politicit("score", clone / "reference_data/evaluation", clone / "results.csv").err
        == refused
    )


def test_the_tutorial(tmp_path):
    page = ROOT / "docs/tutorial.md"
    shutil.copytree(ROOT / "examples/tutorial", tmp_path / "examples/tutorial")
    out = shell("".join(blocks(page, "sh")), tmp_path)
    # Scores may differ in their last digits between versions of the libraries.
    for shown in blocks(page, "text"):
        assert re.sub(r"(0\.\d)\d+", r"\1", shown) in re.sub(r"(0\.\d)\d+", r"\1", out)
    assert (
        (ROOT / "examples/tutorial/synthetic_train.csv")
        .read_text()
        .startswith(blocks(page, "csv")[0])
    )

    # The README's configuration and the manual's own metric are for the same task.
    (config,) = blocks(ROOT / "README.md", "yaml")
    own = config.replace("[no, yes]", "[no, yes], metric: metrics.py:both_right")
    write(tmp_path / "metrics.py", blocks(ROOT / "docs/scoring.md", "python")[0])
    options = "--data", tmp_path / "reviews/data", "--out", tmp_path / "dist"
    politicit("bundle", *options, "--config", write(tmp_path / "c.yaml", own)).ok()
    assert "both the sentiment and the refund" in (tmp_path / "dist/preview.html").read_text()


def test_each_subtask_in_the_reference_is_valid(tmp_path):
    page = (ROOT / "docs/configuration.md").read_text()
    section = page[page.index("## A subtask") : page.index("## The competition")]
    write(tmp_path / "labels/products.txt", "tea\ncake\n")
    write(tmp_path / "metrics.py", "def loss(gold, said):\n    return 1\n")
    lines = "".join(re.findall(r"```yaml\n(.*?)```", section, re.DOTALL)).splitlines()
    assert len(lines) > 10
    for line in lines:
        subtasks = f"{line}, abusive: {{labels: [no, yes]}}" if "implies" in line else line
        sets = "test_sets: {column: language, names: [eng, deu]}"
        task = f"task: {{id_column: id, {sets}, subtasks: {{{subtasks}}}}}"
        assert load_task(write(tmp_path / "c.yaml", task)).subtasks[0].name == line.split(":")[0]


def test_the_walk_through_with_a_stance_subtask_and_future_dates(tmp_path, monkeypatch):
    start, data, build, *online, rank = blocks(ROOT / "docs/organizers.md", "sh")
    shell(start, tmp_path)
    folder = tmp_path / "my-task"
    config = (folder / "competition.yaml").read_text().replace("2023-", "2099-")
    stance = blocks(ROOT / "docs/configuration.md", "yaml")[0]
    write(folder / "competition.yaml", config.replace("    gender:\n", f"{stance}    gender:\n"))
    for name in ("train", "test"):
        header, *rows = labelled(80, prefix=name)
        rows = [[*row, ["against", "neutral", "favour"][n % 3]] for n, row in enumerate(rows)]
        write(folder / f"{name}.csv", with_tweets([[*header, "stance"], *rows], name))

    # The tutorial's test rehearses every phase.
    out = shell(data + build.rstrip() + " --phase Post-evaluation", folder)
    assert "When Evaluation has closed" in out
    assert (
        manifest(folder / "dist/codabench.zip")["leaderboards"][0]["columns"][1]["key"]
        == "stance_f1"
    )
    server = FakeCodabench()
    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-organizer")
    commands = "".join(online).replace("https://www.codabench.org", server.url).splitlines()
    assert "and public" in shell(f"echo y | {commands[0]}", folder)
    for command in commands[1], commands[-1]:
        assert "refused before 2099" in shell(f"! {command} 2>&1", folder)
    assert "Saved 0 submissions" in shell(commands[2], folder)
    server.close()

    run = {"results.csv": read(folder / "data/evaluation/gold.csv")}
    write(folder / "bulk_submissions.zip", {"1_team_PhaseId2_2099-05-19_00-00_run.zip": run})
    write(
        folder / "submissions.csv", "Submission ID,Owner,Created When\n1,team,2099-05-19T10:00:00Z"
    )
    shell(rank, folder)
    assert json.loads((folder / "results/ranking.json").read_text())["teams"][0]["stance_f1"] == 1


@pytest.fixture
def kit(dist, tmp_path):
    zipfile.ZipFile(dist / "parts/codabench/practice_starting_kit.zip").extractall(tmp_path / "kit")
    return tmp_path / "kit"


def test_the_kit_works_by_its_guide_alone(dist, kit):
    for block in blocks(kit / "README.md", "sh"):
        shell(block, kit, IMAGE_PYTHON)
    for platform in PLATFORMS:
        zips = kit / "submission.zip", kit / "code.zip"
        out = dry_run(dist / f"{platform}.zip", *zips, "--phase", "Practice").ok().out
        assert min(map(float, re.findall(r"mean_f1 (\S+)", out))) > 0.6


def test_the_notebook_ends_with_a_valid_zip(kit):
    notebook = NotebookClient(nbformat.read(kit / "notebook.ipynb", 4), timeout=120).execute(
        cwd=kit
    )
    assert "model.py minus svm" in str(notebook)
    assert (kit / "mistakes.csv").exists()
    politicit("score", kit / "practice", kit / "submission.zip").ok()


def test_the_sample_submission_in_git_is_the_one_that_the_builder_makes(kit):
    name = "sample_submission/results.csv"
    assert (kit / name).read_bytes() == (ROOT / "starting_kit" / name).read_bytes()


def test_sample_predictions_do_not_depend_on_the_gold(tmp_path, secret_data):
    data = shutil.copytree(secret_data, tmp_path / "data")
    header, *rows = read(data / "evaluation/gold.csv")
    write(
        data / "evaluation/gold.csv", [header, *([row[0], "male", "left", "left"] for row in rows)]
    )
    first, second = (
        built(tmp_path / str(n), "--data", folder, "--release", "test")
        for n, folder in enumerate((secret_data, data))
    )
    assert unzip(first / "codabench.zip") == unzip(second / "codabench.zip")


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            plain = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in ["", *(heading.replace(" ", "-") for heading in plain)], page


def test_the_first_corpus_run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shell(blocks(ROOT / "docs/corpus.md", "sh")[0], tmp_path)
    texts = (tmp_path / "trial/evaluation/train.csv").read_text()
    assert "[POLITICIAN]" in texts
    assert not re.search("Esempio|bluist|Lista", texts)
    assert "ocristi" in (tmp_path / "trial/review.html").read_text().split("Masked forms")[0]
