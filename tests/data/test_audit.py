"""Each rule of the audit, with its defect planted."""

import json
import random
import shutil

import numpy as np
import pytest
from support import (
    CONFIG,
    built,
    configured,
    labelled,
    leaves,
    politicit,
    read,
    table,
    with_tweets,
    write,
)

from politicit import load_task
from politicit.data.id_clues import telling_characters
from politicit.data.order_clues import telling_orders
from politicit.tables.ids import Ids
from politicit.tables.labels import Labels


@pytest.fixture
def data(tmp_path, secret_data):
    return shutil.copytree(secret_data, tmp_path / "data")


def bundle(data, *options):
    config = configured(data.parent, data="data")
    return politicit("bundle", "--config", config, "--out", data.parent / "dist", *options)


def rename(ids):
    def plant(train, test, gold):
        names = ids(gold[1:])
        for row in test[1:] + gold[1:]:
            row[0] = names.get(row[0], row[0])

    return plant


def sort_rows(train, test, gold):
    labels = {row[0]: row[1] for row in gold}
    test[1:] = sorted(test[1:], key=lambda row: labels[row[0]])


def alternate_rows(train, test, gold):
    sides = [[row[0] for row in gold[1:] if row[1] == gender] for gender in ("male", "female")]
    turn = {cluster: (n, side) for side, ids in enumerate(sides) for n, cluster in enumerate(ids)}
    test[1:] = sorted(test[1:], key=lambda row: turn[row[0]])


def repeat_texts(train, test, gold, number=10):
    for row, other in zip(test[1 : number + 1], train[1:], strict=False):
        row[1] = other[-1].upper()


def copy_cluster(train, test, gold):
    train += [[*train[1][:-1], row[1]] for row in test if row[0] == gold[1][0]]


def add_labels(train, test, gold):
    for n, row in enumerate(test):
        row.append("male" if n else "Gender")


def flip(row, column):
    flipped = {"left": "right", "right": "left", "male": "female", "female": "male"}[row[column]]
    return [*row[:column], flipped, *row[column + 1 :]]


DEFECTS = {
    "overlap": (rename(lambda g: {g[0][0]: labelled(1, prefix="train")[1][0]}), "overlap", 1),
    "texts": (repeat_texts, "10 of 180 texts", 1),
    "copied cluster": (copy_cluster, "most of cluster", 1),
    "row order": (sort_rows, "row order", 1),
    "alternating rows": (alternate_rows, "row order", 1),
    "sorted ids": (
        rename(lambda g: {r[0]: str(n) for n, r in enumerate(sorted(g, key=lambda r: r[3]))}),
        "sorted ids",
        1,
    ),
    "label columns": (add_labels, "label columns: gender", 1),
    "other ids": (lambda train, test, gold: gold.pop(), "differ in 1 id", 1),
    "implies": (lambda train, test, gold: gold.append(flip(gold.pop(), 2)), "contradict", 2),
    "disagreement": (lambda train, test, gold: gold.append(flip(gold[1], 1)), "disagree", 2),
}


def plant(data, defect):
    paths = [data / f"evaluation/{name}.csv" for name in ("train", "test", "gold")]
    tables = list(map(read, paths))
    defect(*tables)
    for path, rows in zip(paths, tables, strict=True):
        write(path, rows)


@pytest.mark.parametrize("name", DEFECTS)
def test_defects_in_the_data(data, name):
    defect, cause, status = DEFECTS[name]
    plant(data, defect)
    bundle(data).refused(cause, status=status)
    assert not (data.parent / "dist").exists()


def test_test_clusters_among_the_practice_files(data):
    for name in ("test.csv", "gold.csv"):
        shutil.copy(data / "evaluation" / name, data / "practice")
    bundle(data).refused("evaluation/test.csv and practice/test.csv overlap")


def test_harmless_findings_are_notes(data):
    def one_gender(train, test, gold):
        repeat_texts(train, test, gold, 2)
        for row in gold[1:]:
            row[1] = "male"

    plant(data, one_gender)
    notes = bundle(data).ok().err
    assert "2 of 180 texts" in notes
    assert "no cluster has gender female" in notes


def test_honest_shuffles_pass():
    for seed in range(200):
        draw = np.random.default_rng(seed)
        size = draw.choice([8, 48, 453, 2000])
        codes = np.stack([draw.random(size) < share for share in (0.01, 0.3, 0.5)], 1).astype(
            np.int16
        )
        assert telling_orders(codes, {name: draw.permutation(size) for name in "abc"}) == []


@pytest.mark.parametrize(
    ("file", "source", "release"),
    [
        ("html/data.html", "test.csv", "practice"),
        ("html/data.html", "train.csv", "practice"),
        ("starting_kit/notebook.ipynb", "test.csv", "practice"),
        ("starting_kit/model.py", "gold.csv", "test"),
    ],
)
def test_secrets_in_an_edited_page_or_kit_file(data, file, source, release):
    rows = read(data / "evaluation" / source)[1:]
    content = table(rows) if source == "gold.csv" else "\n".join(row[-1] for row in rows)
    write(data.parent / file, json.dumps(content) if file.endswith("ipynb") else content)
    bundle(data, "--release", release).refused(file.split("/")[1], "not released")
    bundle(data, "--release", "labels").ok()


@pytest.mark.parametrize(("line", "encoding"), [("| `{}` |", "utf-8"), ("It is {}.", "utf-16")])
def test_one_secret_id_is_enough(data, line, encoding):
    cluster = read(data / "evaluation/gold.csv")[1][0]
    write(data.parent / "starting_kit/README.md", line.format(cluster).encode(encoding))
    bundle(data).refused(cluster)


def test_a_page_may_quote_released_texts(data):
    write(data.parent / "html/data.html", read(data / "practice/train.csv"))
    bundle(data).ok()


def test_labels_beside_short_ids(tmp_path):
    ids = random.Random(0).sample(range(100), 100)
    rows = [
        labelled(0)[0],
        *([str(n), *row[1:]] for n, row in zip(ids, labelled(100)[1:], strict=True)),
    ]
    train = write(tmp_path / "train.csv", with_tweets(rows[:61], "train"))
    test = write(tmp_path / "test.csv", with_tweets(rows[:1] + rows[61:], "test"))
    politicit("import", "--train", train, "--test", test, "--out", tmp_path / "data").ok()
    bundle(tmp_path / "data").ok()
    write(tmp_path / "starting_kit/README.md", rows[61:75])
    bundle(tmp_path / "data").refused("README.md holds what is not released")


def test_stray_files_and_extra_columns_stay_out(data):
    write(data / "practice/old.csv", "STRAY")
    write(data.parent / "starting_kit/answers.xlsx", "STRAY")
    path = data / "practice/train.csv"
    write(path, [[*row, "STRAY"] for row in read(path)])
    notes = bundle(data).ok().err
    assert "answers.xlsx" in notes
    assert "practice/old.csv" in notes
    dist = built(data.parent, data="data")
    assert not any(
        b"STRAY" in content for _, content in leaves((dist / "codalab.zip").read_bytes())
    )


CODES = {"left": "LL", "moderate_left": "ML", "moderate_right": "MR", "right": "RR"}
TELLING_IDS = {
    "suffix": lambda n, row: f"{row[0][:8]}_{CODES[row[3]]}",
    "from the end": lambda n, row: f"{row[0][: 6 + n % 9]}{int(row[1] == 'male')}{row[0][-3:]}",
    "parity": lambda n, row: str(int(row[0][:7], 16) * 2 + (row[1] == "male")),
    "anywhere": lambda n, row: f"{row[0][: 3 + n % 13]}{row[2]}{row[0][-3 - n % 11 :]}",
    "length": lambda n, row: row[0][: 10 + (row[1] == "male")],
}


@pytest.mark.parametrize("name", TELLING_IDS)
def test_ids_that_carry_a_label(data, name):
    plant(data, rename(lambda g: {row[0]: TELLING_IDS[name](n, row) for n, row in enumerate(g)}))
    bundle(data).refused("told from the ids", "% of them")


def test_honest_ids_pass():
    task = load_task(CONFIG)
    for seed in range(60):
        draw = np.random.default_rng(seed)
        size = draw.choice([5, 48, 453, 2000])
        numbers = draw.choice(10 ** draw.integers(4, 18), size, replace=False)
        ids = Ids(map([str, hex][seed % 2], numbers))
        codes = np.stack([draw.random(size) < share for share in (0.01, 0.3, 0.5)], 1)
        assert telling_characters(Labels.in_one_set(task, ids, codes.astype(np.int16))) == ""


BARE_LISTS = {
    "python": lambda rows: f"ANSWERS = {[row[3] for row in rows]!r}",
    "lines": lambda rows: "\n".join(row[1].upper() for row in rows),
    "numbers": lambda rows: json.dumps([int(row[2] == "left") for row in rows], indent=1),
    "letters": lambda rows: "".join(row[1][0] for row in rows),
    "table": lambda rows: table(row[1:] for row in rows),
}


@pytest.mark.parametrize("name", BARE_LISTS)
@pytest.mark.parametrize("order", ["gold.csv", "test.csv"])
def test_gold_as_a_bare_list(data, name, order):
    gold = {row[0]: row for row in read(data / "evaluation/gold.csv")}
    rows = [gold[i] for i in dict.fromkeys(row[0] for row in read(data / "evaluation" / order)[1:])]
    write(data.parent / "starting_kit/model.py", BARE_LISTS[name](rows))
    bundle(data).refused("model.py", "as a list")
    random.Random(0).shuffle(rows)
    write(data.parent / "starting_kit/model.py", BARE_LISTS[name](rows))
    bundle(data).ok()
