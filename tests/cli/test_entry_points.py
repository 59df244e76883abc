import ast
import os
import subprocess
import sys

import pytest
from support import ROOT, SAMPLE, python

from politicit.cli.main import COMMANDS


def test_only_the_command_line_prints_or_exits():
    for path in (ROOT / "politicit").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text()))
        calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
        entry = "cli" in path.parts or path == ROOT / "politicit/__init__.py"
        assert entry or calls.isdisjoint({"print", "sys.exit"}), path


def loaded(result):
    return {line.split("|")[-1].strip() for line in result.err.splitlines()}


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_help_has_an_example_and_loads_nothing_heavy(command):
    result = python("-X", "importtime", "-m", "politicit", *command, "--help").ok()
    assert "example" in result.out
    assert loaded(result).isdisjoint({"pandas", "sklearn", "matplotlib"})


def test_the_scorer_needs_only_numpy_and_yaml(tmp_path):
    gold = SAMPLE / "practice/gold.csv"
    result = python(
        "-X", "importtime", ROOT / "scoring_program/score.py", gold, gold, tmp_path
    ).ok()
    assert "numpy" in loaded(result)
    assert loaded(result).isdisjoint({"pandas", "sklearn", "scipy", "jinja2"})


def test_the_api_has_every_name_that_it_lists():
    listed = "import politicit as api; print(*(n for n in dir(api) if getattr(api, n)))"
    assert {"Scores", "SubmissionError", "load_task", "score"} < {*python("-c", listed).out.split()}
    python("-c", "from politicit import scores").refused("ImportError")


def test_version():
    assert python("-m", "politicit", "--version").ok().out.startswith("politicit 0.")


def test_an_old_python_gets_one_line():
    result = python("-c", "import sys; sys.version_info = (3, 8); import politicit", cwd=ROOT)
    assert result.refused("Python 3.11 or later").err.count("\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_closed_pipe_is_silent_and_a_full_disk_is_named():
    command = [sys.executable, "-m", "politicit", "score", *[SAMPLE / "practice/gold.csv"] * 2]
    reader, writer = os.pipe()
    os.close(reader)
    for target, message in (writer, b""), ("/dev/full", b"The disk is full"):
        with open(target, "w") as out:
            done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, cwd=ROOT)
        assert done.stderr.partition(b".")[0] == message
