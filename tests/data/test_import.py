import random

import pytest
from support import labelled, politicit, read, with_tweets, write


def imported(folder, train, test):
    files = (
        "--train",
        write(folder / "train.csv", train),
        "--test",
        write(folder / "test.csv", test),
    )
    return politicit("import", *files, "--out", folder / "data")


@pytest.mark.parametrize("clusters", [20, 60, 700])
def test_practice_is_a_disjoint_stratified_part_of_training(tmp_path, clusters):
    rows = labelled(clusters, prefix="train")
    imported(tmp_path, with_tweets(rows, "a"), with_tweets(labelled(9), "b")).ok()
    train = {tuple(row[:-1]) for row in read(tmp_path / "data/practice/train.csv")[1:]}
    gold = set(map(tuple, read(tmp_path / "data/practice/gold.csv")[1:]))
    assert train.isdisjoint(gold)
    assert train | gold <= set(map(tuple, rows))
    assert len(train | gold) == pytest.approx(min(clusters, max(120, clusters / 4)), abs=4)
    for column in (1, 2, 3):
        assert (
            {row[column] for row in train}
            == {row[column] for row in gold}
            == {row[column] for row in rows[1:]}
        )
    assert read(tmp_path / "data/evaluation/test.csv")[0] == ["label", "tweet"]
    assert (tmp_path / "data/.gitignore").read_text() == "*\n"


def test_the_test_file_depends_on_neither_labels_nor_input_order(tmp_path):
    train = with_tweets(labelled(30, prefix="train"), "a")
    for seed in (1, 2):
        header, *test = with_tweets(labelled(30, seed), "b")
        random.Random(seed).shuffle(test)
        imported(tmp_path / str(seed), train, [header, *test]).ok()
    assert read(tmp_path / "1/data/evaluation/test.csv") == read(
        tmp_path / "2/data/evaluation/test.csv"
    )


def test_refusals(tmp_path):
    rows = with_tweets(labelled(30), "a")
    imported(tmp_path, rows, rows[:4]).refused("overlap", status=2)
    imported(tmp_path, rows, [[row[0], row[-1]] for row in rows]).refused(
        "test.csv", "gender", status=2
    )
    assert not (tmp_path / "data").exists()
    mine = write(tmp_path / "data/mine.txt", "x")
    imported(tmp_path, rows, with_tweets(labelled(9, prefix="t"), "b")).refused("exists", status=2)
    assert list(mine.parent.iterdir()) == [mine]
