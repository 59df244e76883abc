"""Texts arrive unchanged whether a file uses quoting or not."""

import csv
import random

import pytest
from support import politicit, read, table, write

TASK = "task: {id_column: id, subtasks: {y: {labels: [a, b]}}}"
PIECES = ['"', '"', '""', " ", " ", "ciao", "è", ",", ";"]


def imported(folder, content):
    test = write(folder / "test.csv", "id,y,tweet\nz,a,zzz\n")
    options = "--out", folder / "d", "--config", write(folder / "task.yaml", TASK)
    result = politicit("import", "--train", write(folder / "t", content), "--test", test, *options)
    if result.status == 0:
        result.texts = {row[0]: row[2] for row in read(folder / "d/evaluation/train.csv")[1:]}
    return result


@pytest.mark.parametrize("seed", range(40))
def test_random_texts(tmp_path, seed):
    draw = random.Random(seed)
    separator, quoting = draw.choice([("\t", None), ("\t", 0), ("\t", 1), (",", 0), (";", 0)])
    pieces = PIECES if quoting is None else [*PIECES, "\n", "\t"]
    texts = {f"i{n}": "".join(draw.choices(pieces, k=draw.randint(1, 6))) for n in range(30)}
    order = draw.sample(range(3), 3)
    rows = [["id", "y", "tweet"], *([key, draw.choice("ab"), text] for key, text in texts.items())]
    rows = [[row[at] for at in order] for row in rows]
    if quoting is None:
        content = "".join("\t".join(row) + "\n" for row in rows)
    else:
        content = table(rows, delimiter=separator, quoting=[csv.QUOTE_MINIMAL, 1][quoting])
    assert imported(tmp_path, content).ok().texts == texts


@pytest.mark.parametrize(
    ("separator", "cells", "texts"),
    [
        ("\t", ['"Great" service', "x"], None),
        ("\t", ['"the bus', "x"], None),
        ("\t", ['"opens', "x", 'closes"'], None),
        ("\t", ['"Great"', "x"], None),
        (",", ['"Great" service', "x"], None),
        ("\t", ['"""Great"""', "x"], ['"Great"', "x"]),
        ("\t", ['"as Excel, saves it"', "x"], ["as Excel, saves it", "x"]),
        ("\t", ['"Veni, vidi, vici"', "so, he said"], None),
        ("\t", ['"every"', '"text"'], ["every", "text"]),
    ],
)
def test_small_files(tmp_path, separator, cells, texts):
    rows = [["id", "y", "tweet"], *([f"i{n}", "a", cell] for n, cell in enumerate(cells))]
    found = imported(tmp_path, "".join(separator.join(row) + "\n" for row in rows)).ok().texts
    assert [found[key] for key in sorted(found)] == (texts or cells)


def test_a_quote_far_down_decides_for_the_whole_file(tmp_path):
    lines = ['i0\ta\t"""x"""', *(f"i{n}\ta\t{'w' * 99}" for n in range(1, 3000)), 'j\tb\tsay "hi']
    assert imported(tmp_path, "\n".join(["id\ty\ttweet", *lines])).ok().texts["i0"] == '"""x"""'


def test_a_broken_quote_among_good_ones_is_refused(tmp_path):
    content = 'id,y,tweet\n1,a,"x, y"\n2,b,"Great" service\n'
    imported(tmp_path, content).refused("opens on line 3", status=2)


@pytest.mark.parametrize(("last", "status"), [("d", 2), ('"d, e"', 1)])
def test_rows_are_never_merged_in_silence(tmp_path, last, status):
    test = write(tmp_path / "test.csv", f'id,tweet\na,"opens\nb,x\nc,closes"\nd,{last}\n')
    said = write(tmp_path / "r.csv", "id,y\na,a\nb,a\nc,b\nd,b\n")
    result = politicit("check", said, "--test", test, "--config", write(tmp_path / "t.yaml", TASK))
    result.refused("test.csv", "stray quotes", "line 2", status=status)
