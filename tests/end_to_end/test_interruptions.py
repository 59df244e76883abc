"""Commands that are stopped among their last renames, and builds that overlap."""

import shutil
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import pytest
from support import CONFIG, labelled, noisy, politicit, with_tweets, write

from politicit.bundling.dist import write_dist
from politicit.saving import require_not_input


def visible(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in files}
    return {name: path.read_bytes() for name, path in named.items() if name[0] != "."}


def states_at_each_rename(monkeypatch, root, command):
    """Copies of `root` as a kill would leave it, before and after each rename of a command."""
    copies, replace = [], Path.replace

    def copy():
        copies.append(shutil.copytree(root, root.with_name(f"killed{len(copies)}")))

    def watched(source, target):
        copy()
        return replace(source, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", watched)
        command(root).ok()
    copy()
    return copies


@pytest.fixture
def run_import(tmp_path):
    sides = {side: with_tweets(labelled(30, prefix=side), side) for side in ("train", "test")}
    files = [f"--{side}={write(tmp_path / f'{side}.csv', rows)}" for side, rows in sides.items()]
    (tmp_path / "root").mkdir()
    return lambda root: politicit("import", *files, "--out", root / "out")


@pytest.fixture
def run_rank(tmp_path, gold):

    def command(root):
        return politicit("rank", tmp_path / "ada.csv", "--gold", gold, "--out", root / "out")

    write(tmp_path / "ada.csv", labelled(40))
    command(tmp_path / "root").ok()
    write(tmp_path / "ada.csv", noisy(labelled(40), 0.5))
    write(gold, noisy(labelled(40), 0.1, seed=3))
    return command


@pytest.mark.parametrize("name", ["run_import", "run_rank"])
@pytest.mark.parametrize("in_one_step", [True, False])
def test_a_kill_never_mixes_two_folders_and_a_retry_works(
    tmp_path, monkeypatch, request, name, in_one_step
):
    command, root = request.getfixturevalue(name), tmp_path / "root"
    if not in_one_step:
        monkeypatch.setattr("politicit.folders._exchange", lambda draft: False)
    old = visible(root / "out")
    killed = states_at_each_rename(monkeypatch, root, command)
    new = visible(root / "out")
    for state in killed[:-1]:
        left = visible(state / "out")
        if in_one_step and sys.platform == "linux":
            assert left in (old, new)
        assert left.items() <= old.items() or left.items() <= new.items()
    for state in killed[:-1:3]:
        command(state).ok()
        assert visible(state / "out") == new
        assert [path.name for path in state.iterdir()] == ["out"]


@pytest.mark.parametrize("step", [3, 20])
def test_an_interrupted_rank_puts_the_old_files_back(tmp_path, monkeypatch, run_rank, step):
    write(tmp_path / "root/out/paper.tex", "mine")
    old, calls, replace = visible(tmp_path / "root/out"), count(), Path.replace

    def interrupted(source, target):
        if next(calls) == step:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    run_rank(tmp_path / "root").refused("Interrupted", status=130)
    assert visible(tmp_path / "root/out") == old
    run_rank(tmp_path / "root").ok()
    assert (tmp_path / "root/out/paper.tex").read_text() == "mine"


def test_the_working_folder_stays_the_one_that_a_shell_is_in(tmp_path):
    script = f"{sys.executable} -m politicit init . && test -f competition.yaml"
    subprocess.run(["sh", "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_a_file_may_vanish_while_another_build_looks_at_it(tmp_path):
    done = threading.Event()

    def other_build():
        while not done.is_set():
            write_dist(tmp_path, {"codabench.zip": b"x"})

    other = threading.Thread(target=other_build)
    other.start()
    try:
        for _ in range(3_000):
            require_not_input([tmp_path / "codabench.zip"], [CONFIG])
    finally:
        done.set()
        other.join()
    assert (tmp_path / "codabench.zip").read_bytes() == b"x"
