"""Submitted code, through the dry-run of both platforms and all three workers."""

import os
import pickle
import re
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent, indent

import pandas as pd
import pytest
from support import PLATFORMS, ROOT, SAMPLE, built, dry_run, politicit, python, unzip, write

from politicit.ingestion.image import PACKAGES

PERFECT = (SAMPLE / "practice/gold.csv").read_text()
CONSTANT = """
return test[["label"]].assign(gender="male", ideology_binary="left", ideology_multiclass="left")
"""


def model(body, top=""):
    methods = "class Model:\n    def fit(self, train): pass\n    def predict(self, test):\n"
    return f"import os, sys, time\n{dedent(top)}\n{methods}{indent(dedent(body), ' ' * 8)}\n"


def code(folder, body, top="", name="code.zip", **files):
    return write(folder / name, {"model.py": model(body, top), "metadata": "", **files})


def everywhere(dist, submission, phase="Practice"):
    return [
        dry_run(dist / f"{platform}.zip", submission, "--phase", phase) for platform in PLATFORMS
    ]


def assert_fails_everywhere(dist, submission, *words):
    for result in everywhere(dist, submission):
        scoring_log = result.refused().err.partition("Scoring log:")[2]
        assert all(word in scoring_log for word in words), result.err
        assert "mean_f1" not in result.out


FAILURES = {
    "crash": ("return 1 / 0", 'model.py", line 6, in predict', "ZeroDivisionError"),
    "sys.exit": ("sys.exit(0)", "sys.exit()"),
    "os._exit": ("os._exit(0)", "exit status 0 before it had predicted"),
    "memory error": ("return bytearray(1 << 50)", "out of memory"),
    "segfault": ("os.kill(os.getpid(), 11)", "line 6 in predict"),
    "killed": ("os.kill(os.getpid(), 9)", "out of memory"),
    "package": ("import not_a_package", "not installed in codalab/codalab-legacy:py312"),
    "return type": ("return [1]", "returned list"),
    "partial": ("test = test[:3]" + CONSTANT, "clusters have no prediction"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_failures_reach_the_participant_and_no_table_is_scored_instead(dist, tmp_path, name):
    body, *words = FAILURES[name]
    assert_fails_everywhere(dist, code(tmp_path, body, **{"old.csv": PERFECT}), *words)


def test_after_a_killed_ingestion_only_codabench_starts_the_scorer(dist, tmp_path):
    codabench, codalab = everywhere(dist, code(tmp_path, "os.kill(os.getppid(), 9)"))
    codabench.refused("Scoring log:", "cut short")
    assert "Scoring log" not in codalab.refused("CodaLab would show no reason").err


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [("command: python3 -c 1/0", "own command failed"), ("a: [", "valid YAML")],
)
def test_codalab_fails_a_run_for_its_metadata(dist, tmp_path, metadata, cause):
    submission = code(tmp_path, CONSTANT, metadata=metadata)
    dry_run(dist / "codalab.zip", submission, "--phase", "Practice").refused(cause)


def test_a_crash_is_on_the_public_page_without_its_traceback(tmp_path):
    out, submission = tmp_path / "res", code(tmp_path, "raise KeyError('CANARY')")
    python(ROOT / "ingestion_program/ingest.py", SAMPLE / "practice", out, submission).ok()
    options = tmp_path / "out", "--platform", "codabench"
    assert "CANARY" in politicit("score", SAMPLE / "practice", out, *options).refused().out
    page = (tmp_path / "out/detailed_results.html").read_text()
    assert "The model failed" in page
    assert "CANARY" not in page


def test_pack_names_the_imports_that_the_image_lacks(tmp_path):
    top = "import jinja2, sklearn.svm, json\ntry: import optional\nexcept ImportError: pass"
    source = write(tmp_path / "m.py", model(CONSTANT + "from torch import nn", top))
    options = "--test", SAMPLE / "practice/test.csv", "--out", tmp_path / "out.zip"
    out = politicit("pack", source, *options).ok().out
    assert "lacks these imports: jinja2, torch." in out
    assert "works" not in out


def test_the_listed_packages_are_the_images(dist):
    page = (dist / "preview.html").read_text()
    for line in (ROOT / ".ci/image-requirements.txt").read_text().splitlines()[1:]:
        assert line.replace("==", " ") in page


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("command", ["pack", "dry-run"])
def test_termination_ends_the_model_and_removes_scratch_files(dist, tmp_path, command):
    pid, scratch = tmp_path / "pid", tmp_path / "scratch"
    scratch.mkdir()
    slow = code(tmp_path, f"print(os.getpid(), file=open({str(pid)!r}, 'w')); time.sleep(600)")
    arguments = {
        "pack": [slow, "--test", SAMPLE / "practice/test.csv", "--out", tmp_path / "out.zip"],
        "dry-run": [dist / "codalab.zip", slow],
    }[command]
    environment = os.environ | {"TMPDIR": str(scratch)}
    started = [sys.executable, "-m", "politicit", command, *arguments]
    with subprocess.Popen(started, cwd=ROOT, env=environment) as process:
        while process.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.1)
        process.terminate()
        assert process.wait(60) == 130
    state = Path(f"/proc/{int(pid.read_text())}/stat")
    assert not state.exists() or " Z " in state.read_text()
    assert list(scratch.iterdir()) == []


def test_stale_handover_files_are_never_scored(dist, tmp_path):
    stale = {"politicit-ingestion-predictions.csv": PERFECT}
    assert_fails_everywhere(dist, code(tmp_path, "1 / 0", **stale), "reserved")


def test_code_beside_results_is_ambiguous(dist, tmp_path):
    assert_fails_everywhere(dist, code(tmp_path, CONSTANT, **{"results.csv": PERFECT}), "ambiguous")


def test_codalab_needs_the_metadata_that_pack_adds(dist, tmp_path):
    codabench, codalab = everywhere(
        dist, write(tmp_path / "c.zip", {"src/model.py": model(CONSTANT)})
    )
    codabench.ok()
    codalab.refused("`pack`")


def test_code_can_be_turned_off(tmp_path):
    dist = built(tmp_path, code_submissions=False)
    assert_fails_everywhere(dist, code(tmp_path, CONSTANT), "no code submissions")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_time_out_ends_the_whole_process_tree(tmp_path):
    pids = tmp_path / "pids"
    body = f"""
    import subprocess
    for alone in (True, False):
        child = subprocess.Popen(["sleep", "60"], start_new_session=alone)
        print(child.pid, file=open({str(pids)!r}, "a"), flush=True)
    time.sleep(60)
    """
    dist = built(tmp_path, execution_time_limit=7)
    dry_run(dist / "codabench.zip", code(tmp_path, body), "--phase", "Practice").refused(
        "time limit of 5 seconds", "in predict"
    )
    states = [Path(f"/proc/{pid}/stat") for pid in pids.read_text().split()]
    assert len(states) == 4
    assert all(not state.exists() or " Z " in state.read_text() for state in states)


def test_siblings_work_and_cannot_replace_the_programs_modules(dist, tmp_path):
    files = {
        "yaml.py": "raise SystemExit('replaced')",
        "sitecustomize.py": "import os; os._exit(3)",
        "politicit/__init__.py": "MINE = 1",
        "helper.py": "WEIGHTS = open('weights.txt').read()",
        "weights.txt": "7",
    }
    body = "assert (helper.WEIGHTS, politicit.MINE) == ('7', 1)" + CONSTANT
    for result in everywhere(dist, code(tmp_path, body, "import helper, politicit", **files)):
        assert "mean_f1 0.25" in result.ok().out


def test_code_finds_no_test_label_in_its_folders(tmp_path, secret_data):
    gold = (secret_data / "evaluation/gold.csv").read_text().splitlines()[1:]
    body = f"""
    import pathlib
    ingestion = open(f"/proc/{{os.getppid()}}/cmdline").read().split("\\0")
    root = pathlib.Path(next(word for word in ingestion if word.endswith("ingest.py"))).parents[1]
    files = [path for path in root.rglob("*") if path.is_file() and path.name != "model.py"]
    assert any(path.name == "test.csv" for path in files) and list(test) == ["label", "tweet"]
    for path in files:
        assert not any(row.encode() in path.read_bytes() for row in {gold!r}), path
    """
    dist = built(tmp_path, "--data", secret_data, "--release", "labels")
    for result in everywhere(dist, code(tmp_path, dedent(body) + CONSTANT), "Post-evaluation"):
        assert "mean_f1" in result.ok().out


def test_the_log_is_bounded_and_the_output_plain(tmp_path):
    out = tmp_path / "out"
    body = f"""
    print("first"); print("x" * 5_000_000); print("last")
    os.symlink("/etc/hostname", {str(out / "link")!r})
    open({str(out / "metadata")!r}, "w")
    """
    submission = code(tmp_path, dedent(body) + CONSTANT, **{"../escaped.txt": "x"})
    log = (
        python(ROOT / "ingestion_program/ingest.py", SAMPLE / "practice", out, submission).ok().err
    )
    assert log.startswith("first")
    assert log.endswith("last\n")
    assert len(log) < 130_000
    assert os.listdir(out) == ["politicit-ingestion-predictions.csv"]


def test_pack_takes_a_model_that_needs_all_the_data_and_leaves_a_thread(tmp_path):
    body = "import threading; threading.Thread(target=time.sleep, args=[900]).start()"
    source = write(tmp_path / "mine.py", model(f"{body}\nassert len(test) > 300{CONSTANT}"))
    options = "--test", SAMPLE / "practice/test.csv", "--out", tmp_path / "out.zip"
    assert "all of them" in politicit("pack", source, *options).ok().err


def test_pack_never_repacks_its_own_earlier_zip(tmp_path):
    options = "--test", SAMPLE / "practice/test.csv", "--out", tmp_path / "out.zip"
    for predictions in ((ROOT / "starting_kit/sample_submission/results.csv").read_text(), PERFECT):
        write(tmp_path / "mine.csv", predictions)
        politicit("pack", tmp_path, *options).ok()
    assert unzip(tmp_path / "out.zip") == {"results.csv": PERFECT.encode()}


def test_pack_never_overwrites_its_data(tmp_path):
    write(tmp_path / "run/results.csv", PERFECT)
    data = write(tmp_path / "data.zip", {"test.csv": (SAMPLE / "practice/test.csv").read_bytes()})
    politicit("pack", tmp_path / "run", "--test", data, "--out", data).refused(
        "overwrite", status=2
    )


def test_pack_tries_code_and_writes_nothing_if_it_fails(tmp_path):
    options = "--test", SAMPLE / "practice/test.csv", "--out", tmp_path / "src/out.zip"
    write(tmp_path / "src/model.py", model(CONSTANT, "import helper"))
    politicit("pack", tmp_path / "src", *options).refused("No module named 'helper'")
    assert not (tmp_path / "src/out.zip").exists()
    write(tmp_path / "src/helper.py", "")
    write(tmp_path / "src/out.zip", "an earlier one")
    politicit("pack", tmp_path / "src", *options).ok()
    assert set(unzip(tmp_path / "src/out.zip")) == {"helper.py", "model.py", "metadata"}


def packed(folder, source):
    options = "--test", SAMPLE / "practice/test.csv", "--out", folder / "out.zip"
    return politicit("pack", source, *options)


def test_pack_refuses_a_model_that_reaches_back_into_its_folder(tmp_path):
    label = write(tmp_path / "entry/label.txt", "male")
    write(tmp_path / "entry/model.py", model(CONSTANT, f"open({str(label)!r}).read()"))
    packed(tmp_path, tmp_path / "entry").refused("will fail on the server", "label.txt")
    assert not (tmp_path / "out.zip").exists()
    write(tmp_path / "entry/model.py", model(CONSTANT, "open('label.txt').read()"))
    assert "The model works" in packed(tmp_path, tmp_path / "entry").ok().out
    elsewhere = write(tmp_path / "vectors.txt", "1")
    write(tmp_path / "entry/model.py", model(CONSTANT, f"open({str(elsewhere)!r}).read()"))
    out = packed(tmp_path, tmp_path / "entry").ok().out
    assert "not in its zip" in out
    assert "works" not in out


def test_pack_says_that_a_pickle_comes_from_other_versions(tmp_path, monkeypatch):
    monkeypatch.setitem(PACKAGES, "pandas", "0.9")
    write(tmp_path / "entry/weights.pkl", pickle.dumps(pd.Series([1])))
    top = "import pickle; pickle.load(open('weights.pkl', 'rb'))"
    write(tmp_path / "entry/model.py", model(CONSTANT, top))
    out = packed(tmp_path, tmp_path / "entry").ok().out
    assert re.search("pickle of .*pandas objects.*will likely fail", out)
    assert f"pandas is {pd.__version__} here and 0.9 on the server" in out
    assert "works" not in out


def test_the_kit_asks_for_the_images_versions():
    pins = re.findall(r"^(\S+)==(\S+);", (ROOT / "starting_kit/requirements.txt").read_text(), re.M)
    assert dict(pins) == {
        name: PACKAGES[name] for name in ("numpy", "pandas", "scikit-learn", "scipy")
    }


def test_a_copy_of_an_earlier_baseline_is_told_how_to_upgrade(tmp_path):
    source = write(tmp_path / "m.py", "from politicit.baselines.base import Baseline")
    assert "Do without" not in packed(tmp_path, source).refused("copy it again").err
