"""A task with numbers, from `import` to the leaderboard."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from support import (
    PLATFORMS,
    REAL,
    ROOT,
    dry_run,
    manifest,
    needs_real_data,
    politicit,
    scores,
    sentences,
    task_file,
    unzip,
    write,
)

ERROR = {"y": {"range": [-1, 3], "metric": "rmse"}}


def items(size, start):
    """Numeric ids, and numbers that have nothing to do with them."""
    draw = random.Random(start)
    numbers = [round(draw.uniform(-1, 3), 4) for _ in range(size)]
    ids = draw.sample(range(start, start + 5 * size), size)
    return pd.DataFrame({"id": ids, "y": numbers, "text": sentences(size, start), "hint": "none"})


def imported(folder, change=lambda table: table):
    config = task_file(folder, ERROR, {"data": "data"}, context_columns=["hint"])
    sides = {"train": items(200, 10_000), "test": items(150, 100)}
    files = [
        f"--{side}={write(folder / f'{side}.csv', change(table).to_csv(index=False))}"
        for side, table in sides.items()
    ]
    return politicit("import", *files, "--out", folder / "data", "--config", config)


def noisy(gold, spread, seed=0):
    noise = np.random.default_rng(seed).normal(0, spread, len(gold))
    return gold.assign(y=gold["y"] + noise).to_csv(index=False)


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (lambda t: t.assign(id=sorted(t["id"]), y=sorted(t["y"])), "told from the sorted ids"),
        (lambda t: t.assign(id=[f"{i}x{y > 1:d}" for i, y in t[["id", "y"]].values]), "the ids"),
        (lambda t: t.assign(hint=(t["y"] * 2).round()), "hint all but determines y: it explains 9"),
        (lambda t: t.assign(hint=t["y"] * 77), "hint all but determines y"),
        (lambda t: t.assign(hint=t["y"].where(t.index > 5)), "hint all but determines y"),
        (lambda t: t.head(30).assign(hint=t["y"]), "hint all but determines y"),
        (
            lambda t: t.head(22).assign(hint=-(t["y"] ** 3)),
            "a correlation of -1.00",
        ),
    ],
)
def test_the_audit_finds_what_gives_a_number_away(tmp_path, change, finding):
    imported(tmp_path, change).refused(finding)


def test_a_context_that_only_helps_is_no_leak(tmp_path):
    imported(tmp_path, lambda table: table.assign(hint=table["y"] > 1)).ok()


@pytest.mark.parametrize(
    "page",
    [
        lambda gold: gold.sample(frac=1, random_state=0).to_html(),
        lambda gold: gold.round(1).to_csv(index=False),
        lambda gold: gold.set_index("id")["y"].to_json(),
        lambda gold: str(gold["y"].tolist()),
        lambda gold: gold.sample(frac=1, random_state=0).to_csv(sep=";", decimal=","),
        lambda gold: gold.assign(y=25 * gold["y"] + 25).to_html(),
        lambda gold: " ".join(f"{number:.2e}" for number in gold["y"]),
        lambda gold: " ".join(str(round(2 * y) / 2).replace("-", "&minus;") for y in gold["y"]),
    ],
)
def test_gold_numbers_in_a_page_stop_the_build(tmp_path, page):
    imported(tmp_path).ok()
    gold = pd.read_csv(tmp_path / "data/evaluation/gold.csv")
    options = "--out", tmp_path / "dist", "--config", tmp_path / "competition.yaml"
    write(tmp_path / "html/slip.html", page(gold))
    politicit("bundle", *options).refused("slip.html holds what is not released")
    write(tmp_path / "html/slip.html", page(gold.assign(y=items(len(gold), 7)["y"])))
    politicit("bundle", *options).ok()


def test_other_numbers_pass_beside_many_small_test_sets(tmp_path):
    sets = {"column": "hint", "names": list("abcdefghij")}
    config = task_file(tmp_path, ERROR, {"data": "data"}, test_sets=sets)
    files = []
    for side, table in {"train": items(200, 10_000), "test": items(230, 100)}.items():
        table["hint"] = [sets["names"][row % 10] for row in table.index]
        files.append(f"--{side}={write(tmp_path / f'{side}.csv', table.to_csv(index=False))}")
    politicit("import", *files, "--out", tmp_path / "data", "--config", config).ok()
    write(tmp_path / "html/other.html", str(np.random.default_rng(0).random(20_000).tolist()))
    politicit("bundle", "--out", tmp_path / "dist", "--config", config).ok()


def test_the_lowest_error_stands_first_everywhere(tmp_path):
    config = "--config", task_file(tmp_path, ERROR, {"data": "data", "counted_run": "best"})
    politicit("sample", "--out", tmp_path / "data", *config).ok()
    politicit("bundle", "--release", "test", "--out", tmp_path / "dist", *config).ok()
    columns = manifest(tmp_path / "dist/codabench.zip")["leaderboards"][0]["columns"]
    assert [column["sorting"] for column in columns] == ["asc"]
    columns = manifest(tmp_path / "dist/codalab.zip")["leaderboard"]["columns"]
    assert [column["sort"] for column in columns.values()] == ["asc"]
    page = unzip(tmp_path / "dist/codabench.zip")["evaluation.html"].decode()
    assert "Lower is better" in page
    assert f"RMSE = <strong>{np.mean([0.8**2, 0.4**2, 0, 1.2**2]) ** 0.5:.4f}" in page
    for platform in PLATFORMS:
        out = dry_run(tmp_path / f"dist/{platform}.zip", "--phase", "Evaluation").ok().out
        assert "mean 4.0000000000" in out  # The blind phase's.

    gold = pd.read_csv(tmp_path / "data/evaluation/gold.csv")
    spreads = {"ada/1": 0.1, "ada/2": 2, "bea": 0.5, "cai": 9}
    for name, spread in spreads.items():
        write(tmp_path / f"runs/{name}.csv", noisy(gold, spread))
    politicit("rank", tmp_path / "runs", "--out", tmp_path / "results", *config).ok()
    teams = json.loads((tmp_path / "results/ranking.json").read_text())["teams"]
    assert [(team["team"], team["rank"], team["rank_interval"]) for team in teams] == [
        ("ada", 1, [1, 1]),
        ("bea", 2, [2, 2]),
        ("cai", 3, [3, 3]),
    ]
    assert teams[0]["files"] == ["ada/1.csv"]
    assert teams[0]["p_holm"]["bea"] < 0.001
    table = (tmp_path / "results/ranking.tex").read_text()
    assert table.count(r"\textbf") == 1
    assert rf"\textbf{{{teams[0]['score']:.4f}}}" in table

    train = "--train", tmp_path / "data/evaluation/train.csv"
    out = politicit("crossval", "svm", "bow", "majority", *train, *config).ok().out
    assert "Lower is better" in out
    assert "svm minus majority: -" in out
    assert "bow minus majority: -" in out
    politicit("crossval", "stack", *train, *config).refused("predicts labels only", status=2)


def test_an_error_beyond_the_scale_never_shows_worse_than_a_part_left_out(tmp_path):
    subtasks = ERROR | {"z": {"labels": [1, 2, 3], "metric": "macro_mae"}}
    config = task_file(tmp_path, subtasks, partial_entries=True)
    gold = write(tmp_path / "gold.csv", "id,y,z\na,0,1\nb,1,3\n")
    run = write(tmp_path / "results.csv", "id,y,z\na,100,\nb,101,\n")
    assert scores(gold, run, "--config", config) == {"mean": 3, "y_rmse": 4, "z_macro_mae": 2}
    assert "100.000000" in politicit("score", gold, run, "--config", config).ok().out


def test_the_official_leaderboard_has_the_lowest_error_first(organizer):
    organizer.keys["task"] = {"id_column": "id", "item": "post", "subtasks": ERROR}
    organizer.keys["data"] = "numbers"
    organizer.configure(opens=-24, closes=48)
    organizer.run("sample", "--out", organizer.folder / "numbers").ok()
    organizer.open()
    gold = pd.read_csv(organizer.folder / "numbers/evaluation/gold.csv")
    for user, spread in {"cai": 9, "organizer": 0, "ada": 0.5, "ada2": 0.1, "bea": 0.3}.items():
        organizer.server.send(user, organizer.phase(1), {"results.csv": noisy(gold, spread)})
    organizer.keys["runs_per_team"] = 2
    organizer.close()
    organizer.deploy().ok()
    teams = write(organizer.folder / "teams.csv", "account,team\nada,A\nada2,A\n")
    organizer.deploy("--ranking", organizer.rank("--teams", teams)).ok()
    board = organizer.board()
    assert list(board)[:2] == ["ada2", "bea"]
    assert board["organizer"] == board["ada"] == board["cai"] > 8


@needs_real_data
def test_humicroedits_grades_give_the_answer_away(tmp_path):
    example = (ROOT / "examples/humicroedit.yaml").read_text()
    config = write(tmp_path / "competition.yaml", example.replace("[edit]", "[edit, grades]"))
    task = REAL / "humicroedit/task-1"
    files = "--track=task-1", "--train", task / "train.csv", "--test", task / "test_with_label.csv"
    result = politicit(
        "import", *files, "--drop-repeats", "--out", tmp_path / "d", "--config", config
    )
    result.refused("grades all but determines meanGrade")


@needs_real_data
@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("spearman", [0.6332274072109575, 0.3998773304549135, -0.2744683641903302]),
        ("pearson", [0.6767472808282359, 0.43601513388501134, -0.3095197743573283]),
    ],
)
def test_semrels_overlap_baseline(tmp_path, metric, expected):
    example = (ROOT / "examples/semrel2024.yaml").read_text()
    config = write(tmp_path / "competition.yaml", example.replace("spearman", metric))
    files = sorted((REAL / "semrel2024").glob("Track */*/*_test_with_labels.csv"))
    tables = [pd.read_csv(file, dtype=str).assign(language=file.parent.name) for file in files]
    gold = write(tmp_path / "gold.csv", pd.concat(tables).drop(columns="Text").to_csv(index=False))
    found = scores(gold, REAL / "semrel2024/runs/overlap", "--config", config)
    assert list(found.values())[2:] == pytest.approx(expected, abs=1e-14)
