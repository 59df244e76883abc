"""What users stored with a released version still opens. Never make these zips anew.

format_1.zip is a folder that `init` made with 0.1.0, with its synthetic sample, and with two runs,
a teams table and the ranking.json that `rank` wrote for them.

format_2.zip is a deployed folder with synthetic posts. It has an own metric, `original_ids/`,
codabench.json, a fetched folder with two runs, their ranking.json, and that release's own pages.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import IMAGE_PYTHON, PLATFORMS, dry_run, politicit, python, scores


@pytest.fixture
def folder(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), tmp_path / "task")
    return tmp_path / "task"


def test_a_folder_bundles_and_rehearses_with_its_own_pages_and_kit(folder, tmp_path):
    dist = tmp_path / "dist"
    for path in [*folder.glob("html/*.html"), *folder.glob("starting_kit/*.*")]:
        path.write_bytes(path.read_bytes() + b"\n")  # Edited, so that it stays in use.
    out = politicit("bundle", "--config", folder / "competition.yaml", "--out", dist).ok().out
    assert "synthetic data" in out
    assert "<strong>0.6703</strong>" in (dist / "preview.html").read_text()
    for platform in PLATFORMS:
        out = dry_run(dist / f"{platform}.zip", "--phase", "Practice").ok().out
        assert "mean_f1 0.2555555556" in out
    shutil.unpack_archive(dist / "parts/codabench/practice_starting_kit.zip", kit := tmp_path / "k")
    assert (kit / "kit.py").read_bytes() == (folder / "starting_kit/kit.py").read_bytes()
    pack = "kit.py", "pack", "model.py", "--test", "practice/test.csv", "--out", "code.zip"
    assert "The model works" in python(*pack, exe=IMAGE_PYTHON, cwd=kit).ok().out


def test_pages_and_kit_files_that_nobody_edited_give_way_to_todays(folder, tmp_path):
    config = folder / "competition.yaml"
    config.write_text(
        config.read_text().replace("[female, male]", "[female, male]\n      metric: mcc")
    )
    politicit("bundle", "--config", config, "--out", tmp_path / "dist").ok()
    assert "Matthews" in (tmp_path / "dist/preview.html").read_text()
    (page := folder / "html/evaluation.html").write_text(page.read_text() + "Edited.")
    notes = politicit("bundle", "--config", config, "--out", tmp_path / "dist").ok().err
    assert "html/evaluation.html does not name MCC" in notes


def test_a_ranking_comes_out_as_it_did(folder, tmp_path):
    names = {"config": "competition.yaml", "teams": "teams.csv", "previous": "ranking.json"}
    names["gold"] = "reference_data/evaluation/gold.csv"
    options = [f"--{option}={folder / name}" for option, name in names.items()]
    out = politicit("rank", folder / "runs", *options, "--out", tmp_path).ok().out
    assert "No rank or score changed" in out
    old, new = (json.loads((path / "ranking.json").read_text()) for path in (folder, tmp_path))
    for group in ("teams", "baselines"):
        for before, now in zip(old[group], new[group], strict=True):
            assert before.pop("intervals").keys() == now["intervals"].keys()
            assert before.items() <= now.items()


@pytest.fixture
def deployed(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_2.zip"), tmp_path / "task")
    return tmp_path / "task"


def test_a_fetched_folder_is_ranked_as_it_was(deployed, tmp_path):
    options = "--config", deployed / "competition.yaml", "--previous", deployed / "ranking.json"
    out = politicit("rank", deployed / "subs", *options, "--out", tmp_path / "out").ok().out
    assert "No rank or score changed" in out
    assert "0.916469" in out
    assert "does not say which accounts are organizers'" in out


def test_a_folder_with_an_own_metric_and_new_ids_bundles_and_scores(deployed, tmp_path):
    config, data = deployed / "competition.yaml", deployed / "data"
    politicit("bundle", "--config", config, "--out", tmp_path / "dist").ok()
    dry_run(tmp_path / "dist/codabench.zip", "--phase", "Practice").ok()
    gold = data / "evaluation/gold.csv"
    assert scores(gold, gold, "--config", config)["irony_share_right_it"] == 1


def test_edited_copies_of_released_pages_still_render(deployed, tmp_path):
    for page in (deployed / "released_html").iterdir():
        (deployed / "html" / page.name).write_bytes(page.read_bytes() + b"<p>Good luck.</p>")
    politicit("bundle", "--config", deployed / "competition.yaml", "--out", tmp_path / "dist").ok()
    pages = (tmp_path / "dist/preview.html").read_text()
    assert pages.count("Good luck.") >= 4
    assert "Macro-F1 = <strong>0.6703</strong>" in pages
