"""Labels that lie in a file of their own are joined to the texts by id."""

import json
import random

import pytest
from support import politicit, read, sentences, table, task_file, write

draw = random.Random(0)
IDS = draw.sample(range(1000, 9999), 120)
ROWS = [[item, text, draw.choice("ab")] for item, text in zip(IDS, sentences(120, 0), strict=True)]
TRAIN, TEST = ROWS[:80], ROWS[80:]
TEST[0][1] = '"Quoted", and\non two lines'
PAIRS = sorted([item, label] for item, _, label in TEST)


def imported(folder, labels, texts=None, name="labels.csv"):
    train = write(folder / "train.csv", [["id", "text", "y"], *TRAIN])
    test = write(folder / "test.csv", texts or [["id", "text"], *(row[:2] for row in TEST)])
    options = "--train", train, "--test", test, "--test-labels", write(folder / name, labels)
    config = task_file(folder, {"y": {"labels": ["a", "b"]}})
    return politicit("import", *options, "--out", folder / "data", "--config", config)


def in_folder(data):
    labels = dict(read(data / "evaluation/gold.csv")[1:])
    return sorted(
        [int(item), text, labels[item]] for item, text in read(data / "evaluation/test.csv")[1:]
    )


@pytest.mark.parametrize(
    "labels",
    [
        PAIRS,
        [["The gold"], [], ["ID", "Y"], *PAIRS],
        [["tweet_id", "y"], *PAIRS, PAIRS[0]],
        [["y", "id"], *(pair[::-1] for pair in PAIRS)],
        "\ufeff" + table(PAIRS, delimiter="\t", lineterminator="\r\n\r\n"),
        "\n".join(json.dumps({"id": item, "y": label}) for item, label in PAIRS),
    ],
)
def test_each_text_gets_its_label(tmp_path, labels):
    imported(tmp_path, labels).ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


def test_a_placeholder_gives_way_but_other_labels_do_not(tmp_path):
    other = [["id", "text", "y"], *([item, text, "ab"[item % 2]] for item, text, _ in TEST)]
    imported(tmp_path, PAIRS, other).refused('the column "y" too', status=2)
    imported(tmp_path, PAIRS, [other[0], *([*row[:2], "?"] for row in TEST)]).ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (PAIRS[:-2], "It lacks 2 ids"),
        ([*PAIRS, [1, "a"]], 'such as "1"'),
        ([*PAIRS, [PAIRS[0][0], "x"]], "two rows that differ"),
        ([["y"], *(row[1:] for row in PAIRS)], "two columns or more"),
        ([[*row, 1] for row in PAIRS], "the id and then y"),
        ([*PAIRS[1:], [PAIRS[0][0], "c"]], '"c" is not a label'),
    ],
)
def test_what_cannot_be_joined_is_refused(tmp_path, labels, cause):
    imported(tmp_path, labels).refused("labels.csv", cause, status=2)
    assert not (tmp_path / "data").exists()


def test_two_columns_with_the_same_ids_need_a_header(tmp_path):
    texts = [["row", "id", "text"], *([p[0], *row[:2]] for p, row in zip(PAIRS, TEST, strict=True))]
    imported(tmp_path, PAIRS, texts).refused("names the right one", status=2)
    imported(tmp_path, [["id", "y"], *PAIRS], texts).ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


def test_init_takes_them_too(tmp_path):
    options = []
    for side, rows in ("train", TRAIN), ("test", TEST):
        texts = write(tmp_path / f"{side}.csv", [["id", "text"], *(row[:2] for row in rows)])
        labels = write(tmp_path / f"{side}_labels.csv", [row[::2] for row in rows[::-1]])
        options += [f"--{side}", texts, f"--{side}-labels", labels]
    politicit("init", tmp_path / "new", *options, *options[-2:]).refused("for each file", status=2)
    politicit("init", tmp_path / "new", *options).ok()
    assert in_folder(tmp_path / "new/data") == sorted(TEST)
