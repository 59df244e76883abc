"""One JSON document, lists of labels in one cell, Parquet, and bytes that are not UTF-8."""

import json

import pandas as pd
import pytest
from support import politicit, read, scores, sentences, task_file, write

import politicit as api

GOLD = pd.DataFrame({"id": ["1", "2", "900719925474099312"], "y": ["a", "b", "b"]})
MOODS = "id,joy,cold fear\n1,0,1\n2,1,1\n3,0,0\n"


def scored(folder, subtask, gold, name, run, **keys):
    config = task_file(folder, {"y": subtask}, **keys)
    files = write(folder / "gold.csv", gold), write(folder / name, run)
    return politicit("score", *files, "--config", config, "--json")


def labels(folder, run, name="run.json"):
    return scored(folder, {"labels": ["a", "b"]}, GOLD.to_csv(index=False), name, run)


def moods(folder, *cells, columns=("joy", "cold fear"), gold=MOODS):
    run = [["id", "y"], *enumerate(cells, 1)]
    return scored(folder, {"columns": list(columns)}, gold, "run.csv", run)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        GOLD.to_dict("records"),
        [{"id": int(item), "y": label} for item, label in GOLD.to_numpy()],
        {"predictions": GOLD.to_dict("records")},
        GOLD.set_index("id").to_dict("index"),
        GOLD.set_index("id")["y"].to_dict(),
        GOLD.to_dict("index"),
        GOLD.to_dict("list"),
        GOLD.to_dict(),
    ],
)
def test_each_form_of_document_scores_as_the_table(tmp_path, document, indent):
    result = labels(tmp_path, json.dumps(document, indent=indent)).ok()
    assert json.loads(result.out)["mean_f1"] == 1


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ('{"1": "a", "1": "b"}', 'the key "1" twice'),
        ('[{"id": 1, "y": "a"}, {"id": 2, "y": "c"}]', "in record 2"),
        ('[{"id": 1, "y": "a"}, {"id": 1, "y": "b"}]', "in records 1 and 2"),
        ('[{"id": 1, "y": "a"},\n{"id": 2 "y"}]', "at character 10 of row 2"),
        ('[{"id": 1, "y": "a"}, "b"]', "something else than records"),
        ('{"id": [1, 2], "y": ["a"]}', "differ in length"),
        ('{"1": ' + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_document_that_is_refused(tmp_path, document, words):
    labels(tmp_path, document).refused(words)


def test_a_document_has_a_size_limit_and_its_lines_have_none(tmp_path, monkeypatch):
    document = json.dumps(GOLD.assign(why="x" * 400_000).to_dict("records"))
    labels(tmp_path, {"results.json": document, "config.json": '{"rate": 1}'}, "run.zip").ok()
    monkeypatch.setattr("politicit.tables.json_document.MAX_BYTES", 1 << 20)
    labels(tmp_path, document).refused("may have 1 MiB", "JSON Lines")


def test_other_json_beside_a_table_is_no_rival(tmp_path):
    files = {"run.csv": GOLD.to_csv(), "results.json": '{"f1": 1}', "names.json": '{"0": "a"}'}
    assert "Not read: names.json, results.json" in labels(tmp_path, files, "run.zip").ok().err


def test_one_value_for_each_id_is_not_enough_for_several_subtasks(tmp_path, gold):
    run = write(tmp_path / "run.json", json.dumps(dict.fromkeys("ab", "male")))
    politicit("score", gold, run).refused("one value for each id", "gender")


@pytest.mark.parametrize(
    "cells",
    [
        ("[0, 1]", "[1.0, 1.0]", "[0 0]"),
        ("[False  True]", "(np.int64(1), 1)", '["0", "0"]'),
        ('["cold fear"]', "['Joy', 'cold_fear']", "[]"),
        ("cold fear", "cold fear; joy", "set()"),
    ],
)
def test_a_list_in_one_cell_scores_as_the_columns(tmp_path, cells):
    assert json.loads(moods(tmp_path, *cells).ok().out)["mean_f1"] == 1


@pytest.mark.parametrize(
    "cell", ["", "1,0", "[1]", "[0, 1, 0]", "[0.2, 0.9]", "[joy, rage]", "['joy"]
)
def test_a_cell_that_is_no_list_is_refused(tmp_path, cell):
    moods(tmp_path, "[0, 1]", cell, "[]").refused("on line 3", "joy, cold fear")


def test_a_list_that_may_be_names_or_marks_is_refused(tmp_path):
    keys = {"columns": ("0", "1"), "gold": MOODS.replace("joy,cold fear", "0,1")}
    moods(tmp_path, "[1]", "[1, 1]", "[]", **keys).ok()
    moods(tmp_path, "[0, 1]", "[1, 1]", "[]", **keys).refused("on line 2")


def test_lists_in_json_in_a_frame_and_as_numbers(tmp_path):
    lists = {"1": ["cold fear"], "2": ["joy", "cold fear"], "3": []}
    subtask = {"columns": ["joy", "cold fear"], "column_aliases": ["pred"]}
    assert (
        '"mean_f1": 1.0' in scored(tmp_path, subtask, MOODS, "r.json", json.dumps(lists)).ok().out
    )
    frame = {"id": list(lists), "pred": list(lists.values())}
    assert api.score(tmp_path / "gold.csv", frame, tmp_path / "competition.yaml").mean == 1
    subtask |= {"range": [0, 1], "metric": "mae"}
    run = json.dumps({"1": [0.5, 1], "2": [1, 1], "3": [0, 0.25]})
    assert '"mean": 0.125' in scored(tmp_path, subtask, MOODS, "r.json", run).ok().out


def test_parquet_is_for_organizers(tmp_path):
    table = pd.DataFrame({"id": range(2**60, 2**60 + 20), "text": sentences(20, 0)})
    table["y"] = [["joy"], ["joy", "cold fear"], [], ["cold fear"]] * 5
    table.set_index("id").to_parquet(tmp_path / "train.parquet")
    config = "--config", task_file(tmp_path, {"y": {"columns": ["joy", "cold fear"]}})
    options = "--train", tmp_path / "train.parquet", "--out", tmp_path / "data", *config
    politicit("import", *options).ok()
    train = tmp_path / "data/evaluation/train.csv"
    assert [str(2**60 + 3), "0", "1", table["text"][3]] in read(train)
    assert scores(tmp_path / "train.parquet", train, *config)["mean_f1"] == 1
    for sent in tmp_path / "train.parquet", write(tmp_path / "run.zip", {"a.parquet": b"PAR1"}):
        politicit("score", train, sent, *config).refused("pandas.read_parquet(")
    broken = write(tmp_path / "broken.parquet", b"PAR1 and no more")
    result = politicit("import", "--train", broken, "--out", tmp_path / "other", *config)
    result.refused("not a readable Parquet file", status=2)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_the_first_byte_that_is_not_utf8_is_placed(tmp_path, end):
    lines = [b"id,y,note", *["1,a,perché".encode()] * 30_000, "2,b,perché".encode("latin-1")]
    labels(tmp_path, end.join(lines), "run.csv").refused("not UTF-8 text, first on line 30002")
