"""What `import` makes of texts: repeats, context, empty and odd ones, and missing ids."""

import json
import random

import pytest
from support import politicit, read, sentences, task_file, write

SUBTASKS = {"y": {"labels": ["a", "b"]}}
SETS = {"column": "lang", "names": ["en", "de", "it"]}


def run_import(folder, train, test=None, *options, **keys):
    options += "--train", write(folder / "train.csv", train)
    if test:
        options += "--test", write(folder / "test.csv", test)
    config = task_file(folder, SUBTASKS, **keys)
    return politicit("import", *options, "--out", folder / "data", "--config", config)


def posts(number, seed, **columns):
    """A table of honest posts. Each further column is a function of a row's cells so far."""
    draw, rows = random.Random(seed), []
    for text in sentences(number, seed):
        row = {"id": f"p{draw.getrandbits(48):x}", "y": draw.choice("ab"), "text": text}
        for name, cell in columns.items():
            row[name] = cell(row, draw)
        rows.append(row)
    return [list(rows[0]), *(list(row.values()) for row in rows)]


@pytest.mark.parametrize("mark", ["\xa0", "\u200b", "\ufeff", "\u200e\u2009", "\xad", "\ufe0f"])
def test_a_repeat_that_differs_only_in_what_does_not_show(tmp_path, mark):
    train, test = posts(60, 1), posts(20, 2)
    for row, other in zip(test[1:], train[1:], strict=False):
        row[2] = other[2].replace(" ", f" {mark}", 1)
    run_import(tmp_path, train, test).refused("20 of 20 texts")
    assert "Dropped 20 " in run_import(tmp_path, train, test, "--drop-repeats").ok().err


def test_a_row_that_repeats_both_id_and_text_is_dropped(tmp_path):
    train, test = posts(60, 1), posts(20, 2)
    assert "Dropped 1 " in run_import(tmp_path, [*train, test[1]], test, "--drop-repeats").ok().err
    other_text = [*test[1][:2], "something else"]
    result = run_import(tmp_path / "again", [*train, other_text], test, "--drop-repeats")
    result.refused("ids collide", status=2)


@pytest.mark.parametrize("tells", [False, True])
def test_the_same_text_with_another_claim_repeats_only_if_it_tells_the_label(tmp_path, tells):
    texts = sentences(40, 0)

    def text(row, draw):
        return draw.choice(texts[row["y"] == "a" :: 2] if tells else texts)

    def claim(row, draw):
        return f"claim {draw.getrandbits(40):x}"

    train, test = (posts(size, size, text=text, claim=claim) for size in (400, 100))
    train += posts(30, 3, claim=claim)[1:]
    result = run_import(tmp_path, train, test, context_columns=["claim"])
    if tells:
        result.refused("texts are in training too")
        run_import(tmp_path, train, test, "--drop-repeats", context_columns=["claim"]).ok()
    else:
        result.ok()
        copied = [test[0], *([f"c{row[0]}", *row[1:]] for row in train[1:21])]
        result = run_import(tmp_path / "copies", train, copied, context_columns=["claim"])
        result.refused("20 of 20 texts")


@pytest.mark.parametrize(("share", "opposite"), [(0.5, True), (0.1, False)])
def test_pairs_with_opposite_labels_tell_and_skewed_labels_do_not(tmp_path, share, opposite):
    def label(row, draw):
        return "ab"[draw.random() < share]

    train, test = (posts(n, n, y=label, claim=lambda row, draw: row["id"]) for n in (200, 40))
    for row, other in zip(test[1:], train[1:], strict=False):
        row[1:3] = {"a": "b", "b": "a"}[other[1]] if opposite else row[1], other[2]
    result = run_import(tmp_path, train, test, context_columns=["claim"])
    assert ("40 of 40 texts" in result.err, result.status) == (opposite, int(opposite))


@pytest.mark.parametrize("telling_set", ["it", None])
def test_a_context_column_is_judged_within_each_test_set(tmp_path, telling_set):
    def source(row, draw):
        tells = row["lang"] == telling_set
        return {"a": "forum", "b": "wiki"}[row["y"] if tells else draw.choice("ab")]

    columns = {"lang": lambda row, draw: draw.choice(SETS["names"]), "source": source}
    tables = posts(300, 1, **columns), posts(150, 2, **columns)
    result = run_import(tmp_path, *tables, context_columns=["source"], test_sets=SETS)
    if telling_set:
        result.refused("In the test set it: The column source all but determines y")
    else:
        result.ok()


def test_empty_texts_are_counted_and_most_stop_the_import(tmp_path):
    train = posts(20, 1)
    for row in train[1:11]:
        row[2] = " "
    assert "text is empty in 10 of 20 rows" in run_import(tmp_path / "few", train).ok().err
    train[11][2] = ""
    run_import(tmp_path, train).refused("text is empty in 11 of 20 rows", status=2)


def test_an_id_under_another_name_is_noticed_whatever_the_item(tmp_path):
    rows = [["user", "y", "text"]]
    rows += [[f"u{n // 2}", "ab"[n // 2 % 2], text] for n, text in enumerate(sentences(8, 0))]
    run_import(tmp_path, rows, item="author").refused("there is user", status=2)
    topics = [row[1:] for row in posts(40, 1, topic=lambda row, draw: draw.choice("xyz"))]
    run_import(tmp_path, topics).ok()


def test_the_way_back_tells_files_of_one_name_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, region in enumerate(["north", "south"]):
        write(tmp_path / region / "train.csv", posts(5, seed))
    options = "--new-ids", "--out", "data", "--config", task_file(tmp_path, SUBTASKS)
    politicit("import", "--train", "north/train.csv", "south/train.csv", *options).ok()
    files = [row[1] for row in read(tmp_path / "data/original_ids/train.csv")[1:]]
    assert files == ["north/train.csv"] * 5 + ["south/train.csv"] * 5


@pytest.mark.parametrize("seed", range(4))
def test_whatever_import_writes_is_read_back_unchanged(tmp_path, seed):
    pieces = ["\r", "\r\n", "\n", '"', ",", "\t", " ", "\np9,a,", "\np8,b,x\np7,", "\x85", "é"]
    options, expected = [], {}
    for side, table in ("train", posts(30, seed)), ("test", posts(10, seed + 9)):
        draw = random.Random(seed)
        for row in table[1:]:
            row[2] += "".join(draw.choices(pieces, k=2))
            expected[row[0]] = row[2].replace("\r\n", "\n").replace("\r", "\n")
        lines = (json.dumps(dict(zip(table[0], row, strict=True))) for row in table[1:])
        options += f"--{side}", write(tmp_path / f"{side}.jsonl", "\n".join(lines))
    config = "--config", task_file(tmp_path, SUBTASKS)
    politicit("import", *options, "--out", tmp_path / "data", *config).ok()
    politicit("bundle", "--data", tmp_path / "data", "--out", tmp_path / "dist", *config).ok()
    rows = [
        row
        for side in ("train", "test")
        for row in read(tmp_path / f"data/evaluation/{side}.csv")[1:]
    ]
    assert {row[0]: row[-1] for row in rows} == expected
