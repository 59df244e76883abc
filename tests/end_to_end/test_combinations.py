"""Random combinations of every feature of a task, through every command.

A new feature joins FEATURES, and `task_with` or `make_data` says what it does.
"""

import json
import random
import re
from itertools import combinations

import pandas as pd
import pytest
import yaml
from support import PLATFORMS, dry_run, leaves, politicit, scores, task_file, write

FEATURES = [
    "test_sets",
    "partial_entries",
    "multi_label",
    "unscored",
    "scored_labels",
    "implies",
    "own_metric",
    "negative_scores",
    "context",
    "clusters",
    "odd_titles",
    "live",
    "best",
    "several_runs",
    "dev_set",
    "withdrawn",
    "numbers",
    "not_asked",
    "tracks",
    "private_practice",
    "private_test",
]
OWN = """def both(gold, said):
    columns = ["coarse", "fine"]
    return (gold[columns].to_numpy() == said[columns].to_numpy()).all(axis=1).mean()
"""


def draws():
    """All features, then random sets of them until each pair has met in each of its four ways."""

    def meetings(features):
        return {(a, a in features, b, b in features) for a, b in combinations(FEATURES, 2)}

    draw, chosen = random.Random(0), [set(FEATURES)]
    met = meetings(chosen[0])
    while len(met) < 2 * len(FEATURES) * (len(FEATURES) - 1):
        sets = [{name for name in FEATURES if draw.random() < 0.5} for _ in range(50)]
        chosen.append(max(sets, key=lambda features: len(meetings(features) - met)))
        met |= meetings(chosen[-1])
    return chosen


DRAWS = draws()


def make_data(features, folder, config, track):
    """Write the data folder. Returns its gold."""

    def table(name):
        top, _, rest = name.partition("/")
        return pd.read_csv(folder / top / track / rest, dtype=str, keep_default_na=False)

    politicit(
        "sample", "--out", folder / ("sample" if "dev_set" in features else "data"), *config
    ).ok()
    if "dev_set" in features:
        train, test = table("sample/evaluation/train.csv"), table("sample/evaluation/test.csv")
        is_dev = train["id"].isin(train["id"].unique()[::4])
        sides = {"train": train[~is_dev], "dev": train[is_dev]}
        sides["test"] = test.merge(table("sample/evaluation/gold.csv"))
        files = [
            f"--{n}={write(folder / f'{n}.csv', t.to_csv(index=False))}" for n, t in sides.items()
        ]
        politicit("import", *files, "--drop-repeats", "--out", folder / "data", *config).ok()
    gold = table("data/evaluation/gold.csv")
    if "withdrawn" in features:
        write(folder / "data" / track / "evaluation/withdrawn.csv", "\n".join(gold["id"][::20]))
    return gold


def task_with(features, folder):
    """The configuration, and the groups of columns that may be sent apart."""
    coarse, fine = {"labels": ["no", "yes"]}, {"labels": ["p", "q", "r"]}
    subtasks, keys, top = {"coarse": coarse, "fine": fine}, {}, {"data": "data"}
    groups = [["coarse"], ["fine"]]
    if "multi_label" in features:
        subtasks["mood"] = {"columns": ["joy", "fear"], "metric": "micro_f1"}
        groups.append(["joy", "fear"])
    if "numbers" in features:
        subtasks["degree"] = {"columns": ["heat", "pace"], "range": [-1, 1], "metric": "spearman"}
        groups.append(["heat", "pace"])
    if "unscored" in features:
        fine["unscored"] = "none"
    if "implies" in features:
        fine["implies"] = {"coarse": {"p": "no", "q": "yes"}}
    if "own_metric" in features:
        fine["metric"] = f"{write(folder / 'own.py', OWN).name}:both"
        groups[:2] = [["coarse", "fine"]]
    elif "scored_labels" in features:
        fine["scored_labels"] = ["p", "r"]
    if "negative_scores" in features:
        coarse["metric"] = "mcc"
    if "odd_titles" in features:
        coarse["title"], fine["title"] = "Task #1: <b>", "50% & $x_1$:"
    if "test_sets" in features:
        keys["test_sets"] = {"column": "lang", "names": ["en", "it"]}
        for subtask in subtasks.values():
            if "not_asked" in features and "columns" in subtask:
                subtask["not_asked"] = {"it": subtask["columns"][:1]}
    if "context" in features:
        keys["context_columns"] = ["topic"]
    keys["item"] = "cluster" if "clusters" in features else "post"
    keys["partial_entries"] = "partial_entries" in features
    top["counted_run"] = "best" if "best" in features else "last"
    top["runs_per_team"] = 2 if "several_runs" in features else 1
    config = task_file(folder, subtasks, top, **keys)
    content = yaml.safe_load(config.read_text())
    content["phases"][1]["blind"] = "live" not in features
    for index, feature in (0, "private_practice"), (2, "private_test"):
        if feature in features:
            content["phases"][index] |= {"private_labels": True, "max_submissions_per_day": 3}
    if "tracks" in features:  # The second has the first's data, and one of its subtasks.
        side = {"data": "data/main", "task": {"subtasks": {"coarse": coarse}}}
        content["tracks"] = {"main": {}, "side": side}
    write(config, yaml.safe_dump(content, sort_keys=False))
    return config, groups


def spoilt(gold, columns, share, seed):
    run = gold[["id", *columns]].copy()
    for number, column in enumerate(columns):
        asked = run.loc[run[column] != "", column]
        rows = asked.sample(frac=share, random_state=seed + number).index
        run.loc[rows, column] = asked.sample(len(rows), random_state=seed + 9).to_numpy()
    return run


def in_parts(run, gold, groups):
    """A table for each group of columns in each test set, by a name that says so."""
    sets = gold.groupby("lang").groups if "lang" in gold else {"all": gold.index}
    return {
        (name, tuple(group)): run.loc[rows, ["id", *group]].to_csv(index=False)
        for name, rows in sets.items()
        for group in groups
    }


def places(ranking):
    """For each key, each team's best rank and score."""
    boards = {"overall": ranking["teams"], **ranking["boards"]}
    return {
        key: {row["entered_by"]: (row["rank"], round(row["score"], 9)) for row in rows[::-1]}
        for key, rows in boards.items()
    }


@pytest.mark.parametrize("draw", range(len(DRAWS)))
def test_a_combination(tmp_path, monkeypatch, draw):
    monkeypatch.setattr("politicit.ranking.board.RESAMPLES", 100)
    monkeypatch.setattr("politicit.ranking.board.OWN_RESAMPLES", 20)
    monkeypatch.setattr("politicit.scoring.significance.OWN_SWAPS", 20)
    features = DRAWS[draw]
    file, groups = task_with(features, tmp_path)
    track = "main" if "tracks" in features else ""
    config = ("--config", file, "--track", track) if track else ("--config", file)
    gold_file, runs = tmp_path / "data" / track / "evaluation/gold.csv", tmp_path / "runs" / track
    gold = make_data(features, tmp_path, config, track)
    columns = [column for group in groups for column in group]
    run = spoilt(gold, columns, 0.4, draw)
    sent = write(runs / "whole/run.csv", run.to_csv(index=False))

    # The gold is never beaten.
    perfect, found = scores(gold_file, gold_file, *config), scores(gold_file, sent, *config)
    assert all(found[key] <= perfect[key] == pytest.approx(1) for key in perfect)

    # No unreleased label is in a public file, and both platforms give the same scores in the end.
    politicit("bundle", "--release", "test", "--out", tmp_path / "dist", *config).ok()
    secret_rows = gold_file.read_bytes().splitlines()[1:]
    key, mean = next(iter(found.items()))
    for platform in PLATFORMS:
        bundle = tmp_path / "dist" / track / f"{platform}.zip"
        for name, content in leaves(bundle.read_bytes()):
            if not ("live" in features and re.match(r"evaluation_\w+_gold\.zip/", name)):
                assert sum(row in content for row in secret_rows) < 0.6 * len(secret_rows), name
                assert "withdrawn.csv" not in name
        out = dry_run(bundle, sent, "--phase", "Evaluation").ok().out
        assert (f"{key} {mean:.10f}" in out.splitlines()[2]) == ("live" in features)
        is_scored_in_the_end = "live" in features or "private_test" not in features
        assert (f"{key} {mean:.10f}" in out.splitlines()[-2]) == is_scored_in_the_end

    write(tmp_path / "html/slip.html", gold.sample(frac=1, random_state=0).to_html())
    politicit("bundle", "--release", "test", "--out", tmp_path / "dist", *config).refused("slip")

    # A run ranks the same whether it was sent whole or in parts.
    parts = in_parts(run, gold, groups if "partial_entries" in features else [columns])
    if "partial_entries" in features:
        for number, table in enumerate(parts.values()):
            write(runs / f"parts/upload{number}.csv", table)
            assert scores(gold_file, runs / f"parts/upload{number}.csv", *config)[key] <= mean
    else:
        write(runs / "parts.zip", {f"pred_{name}.csv": t for (name, _), t in parts.items()})
    write(runs / "gold.csv", gold_file.read_bytes())
    if "partial_entries" in features and features & {"best", "several_runs"}:
        for seed in 1, 2:
            worse = spoilt(gold, columns, 0.9, 10 * seed)
            write(runs / f"twice/{seed}.csv", worse.to_csv(index=False))
    if track:
        write(tmp_path / "runs/side/all.zip", {"side/run.csv": sent.read_text(), "main/x.csv": ""})
    politicit("rank", tmp_path / "runs", "--out", tmp_path / "results", *config[:2]).ok()
    boards = places(json.loads((tmp_path / "results" / track / "ranking.json").read_text()))
    if track:
        side = places(json.loads((tmp_path / "results/side/ranking.json").read_text()))
        assert side["overall"] == {"all": (1, round(list(found.values())[1], 9))}
    # One quantity has one winner: a mean's board agrees with the boards of its parts.
    subtasks = [name for name in list(found)[1:] if not name.endswith(("_en", "_it"))]
    for team, (_, score) in boards["overall"].items():
        parts_of_it = [boards[name][team][1] for name in subtasks]
        assert score == pytest.approx(sum(parts_of_it) / len(subtasks))
    for name, board in boards.items():
        board.pop("twice", None)
        expected = round(found.get(name, mean), 9)
        assert board == {"gold": (1, 1), "whole": (2, expected), "parts": (2, expected)}


@pytest.mark.parametrize("rule", ["best", "last"])
def test_one_quantity_has_one_winner(tmp_path, rule):
    """Each of ada's uploads is right in one test set, and bea's is nearly right in both."""
    keys = {"test_sets": {"column": "lang", "names": ["en", "it"]}, "partial_entries": True}
    top = {"counted_run": rule, "runs_per_team": 2}
    config = task_file(tmp_path, {"y": {"labels": ["a", "b"]}}, top, **keys)
    for name, labels in {"ada/1": "abba", "ada/2": "baab", "bea": "abaa"}.items():
        write(tmp_path / f"runs/{name}.csv", [["id", "y"], *enumerate(labels)])
    gold = write(tmp_path / "gold.csv", "id,y,lang\n0,a,en\n1,b,en\n2,a,it\n3,b,it\n")
    options = "--gold", gold, "--out", tmp_path / "results", "--config", config
    politicit("rank", tmp_path / "runs", *options).ok()
    boards = places(json.loads((tmp_path / "results/ranking.json").read_text()))
    assert boards["overall"] == boards["y_f1"] == {"ada": (1, 1), "bea": (2, round(2 / 3, 9))}
    assert not (tmp_path / "results/boards/y_f1").exists()
