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


def imported(folder, labels, texts=None, *more):
    train = write(folder / "train.csv", [["id", "text", "y"], *TRAIN])
    test = write(folder / "test.csv", texts or [["id", "text"], *(row[:2] for row in TEST)])
    options = (
        "--train",
        train,
        "--test",
        test,
        "--test-labels",
        write(folder / "labels.csv", labels),
    )
    config = task_file(folder, {"y": {"labels": ["a", "b"]}})
    return politicit("import", *options, *more, "--out", folder / "data", "--config", config)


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
        [["id", "y"], *PAIRS, PAIRS[0]],
        [["Unnamed: 0", "id", "y"], *([row, *pair] for row, pair in enumerate(PAIRS))],
        [["text", "id", "y"], *([text.upper(), item, label] for item, text, label in TEST[::-1])],
        json.dumps(dict(PAIRS)),
        [["y", "id"], *(pair[::-1] for pair in PAIRS)],
        "\ufeff" + table(PAIRS, delimiter="\t", lineterminator="\r\n\r\n"),
        "\n".join(json.dumps({"id": item, "y": label}) for item, label in PAIRS),
    ],
)
def test_each_text_gets_its_label(tmp_path, labels):
    imported(tmp_path, labels).ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


def test_labels_beside_the_texts_never_become_the_gold(tmp_path):
    stale = [["id", "text", "y"], *([item, text, "ab"[item % 2]] for item, text, _ in TEST)]
    labels = [["id", "gold"], *PAIRS]
    imported(tmp_path, labels, stale).refused("labels.csv", '"y" is missing', status=2)
    imported(tmp_path, labels, stale, "--rename", "gold=y").refused('column "y" too', status=2)
    corrected = [stale[0], *([*row[:2], "a"] for row in TEST[:4]), *TEST[4:]]
    imported(tmp_path, labels, corrected, "--rename", "gold=y").ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([["id", "text", "y"], *([n, f"Other {n}", y] for n, y in PAIRS)], 'column "text" too'),
        (PAIRS[:-2], "It lacks 2 ids"),
        ([*PAIRS, [1, "a"]], 'such as "1"'),
        ([*PAIRS, [PAIRS[0][0], "ab".replace(PAIRS[0][1], "")]], "lines 1 and 41"),
        ([["y"], *(row[1:] for row in PAIRS)], '"id" is missing'),
        ([row[1:] for row in PAIRS], "the id of every text"),
        ([["id", "gold"], *PAIRS], "--rename"),
        ([[*row, 1] for row in PAIRS], "the id and then y"),
        ([*PAIRS[1:], [PAIRS[0][0], "c"]], "on line 40"),
    ],
)
def test_what_cannot_be_joined_is_refused(tmp_path, labels, cause):
    imported(tmp_path, labels).refused("labels.csv", cause, status=2)
    assert not (tmp_path / "data").exists()


def numbered(header, rows):
    return [["index", *header], *([number, *row] for number, row in enumerate(rows))]


def test_a_row_number_in_both_files_is_not_taken_for_the_id(tmp_path):
    texts = numbered(["id", "text"], (row[:2] for row in TEST))
    labels = numbered(["tweet_id", "y"], PAIRS)
    imported(tmp_path, labels, texts).refused('"id" is missing', "--rename", status=2)
    imported(tmp_path, labels, texts, "--rename", "tweet_id=id").ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)
    files = "--train", tmp_path / "test.csv", "--train-labels", tmp_path / "labels.csv"
    politicit("init", tmp_path / "new", *files).refused('"index"', '"id"', "Remove", status=2)


def test_a_placeholder_gives_way(tmp_path):
    imported(tmp_path, PAIRS, [["id", "text", "y"], *([*row[:2], "a"] for row in TEST)]).ok()
    assert in_folder(tmp_path / "data") == sorted(TEST)


def test_each_side_takes_its_own_table_from_a_zip(tmp_path):
    texts, labels = {}, {}
    for side, rows in ("train", TRAIN[:40]), ("test", TEST):
        texts[f"{side}.csv"] = [["id", "text"], *enumerate(row[1] for row in rows)]
        labels[f"{side}.csv"] = [["id", "y"], *enumerate(row[2] for row in rows)]
    texts, labels = write(tmp_path / "texts.zip", texts), write(tmp_path / "labels.zip", labels)
    options = "--train", texts, "--train-labels", labels, "--test", texts, "--test-labels", labels
    politicit("init", tmp_path / "new", *options, "--new-ids").ok()
    gold = dict(read(tmp_path / "new/data/evaluation/gold.csv"))
    test = read(tmp_path / "new/data/evaluation/test.csv")[1:]
    assert sorted([text, gold[item]] for item, text in test) == sorted(row[1:] for row in TEST)


@pytest.mark.parametrize("numbered_file", ["texts", "labels"])
def test_init_goes_by_the_name_where_a_row_number_has_the_ids_values(tmp_path, numbered_file):
    rows = [[number * 7 % 80, *row[1:]] for number, row in enumerate(TRAIN)]
    tables = {
        "texts": [["id", "text"], *(row[:2] for row in rows)],
        "labels": [["id", "y"], *(row[::2] for row in rows[::-1])],
    }
    tables[numbered_file] = numbered(tables[numbered_file][0], tables[numbered_file][1:])
    texts, labels = (write(tmp_path / f"{name}.csv", table) for name, table in tables.items())
    politicit("init", tmp_path / "new", "--train", texts, "--train-labels", labels).ok()
    written = read(tmp_path / "new/data/evaluation/train.csv")[1:]
    assert sorted([int(item), text, y] for item, y, text in written) == sorted(rows)


def test_init_takes_the_column_that_joins_the_files_as_the_id(tmp_path):
    posts = [[n, TRAIN[n // 3][0], text] for n, text in enumerate(sentences(240, 5))]
    texts = write(tmp_path / "texts.csv", [["tweet_id", "user_id", "text"], *posts])
    labels = write(tmp_path / "labels.csv", [["user_id", "y"], *(row[::2] for row in TRAIN)])
    politicit("init", tmp_path / "new", "--train", texts, "--train-labels", labels).ok()
    header, *rows = read(tmp_path / "new/data/evaluation/train.csv")
    assert header == ["user_id", "y", "text"]
    assert {(int(item), y) for item, y, _ in rows} == {tuple(row[::2]) for row in TRAIN}


def test_texts_need_their_ids(tmp_path):
    imported(tmp_path, PAIRS, [["text"], *(row[1:2] for row in TEST)]).refused('"id"', status=2)


def test_test_sets_that_share_their_ids_keep_their_own_labels(tmp_path):
    flags = {"columns": ["joy", "fear"], "not_asked": {"id": ["fear"]}}
    sets = {"column": "lang", "names": ["en", "id"]}
    options = "--config", task_file(tmp_path, {"y": flags}, test_sets=sets), "--new-ids"
    expected, files = {}, {}
    for seed, name in enumerate(["train", "en", "id"]):
        langs = ["en", "id"] * 15 if name == "train" else [name] * 30
        texts, labels = [["id", "lang", "text"]], [["id", "joy", "fear", "lang"]]
        for item, (lang, text) in enumerate(zip(langs, sentences(30, seed), strict=True)):
            expected[text] = [draw.choice("01"), draw.choice("01") if lang == "en" else "", lang]
            texts.append([item, lang, text])
            labels.append([item, *expected[text]])
        files[name] = write(tmp_path / f"{name}.csv", texts)
        files[f"{name}_named"] = write(tmp_path / f"{name}_named.csv", labels)
        files[f"{name}_bare"] = write(tmp_path / f"{name}_bare.csv", [r[:3] for r in labels[:0:-1]])

    def run(*labels):
        training = "--train", files["train"], "--train-labels", files["train_bare"]
        test = "--test", f"en={files['en']}", f"id={files['id']}", "--test-labels", *labels
        return politicit("import", *training, *test, *options, "--out", tmp_path / "data")

    run(files["id_named"], files["en_named"]).refused("id_named.csv", status=2)
    run(f"id={files['id_bare']}", f"en={files['en_bare']}").refused("It is for id", status=2)
    run(files["en_named"], f"id={files['id_bare']}").ok()
    gold = {item: labels for item, *labels in read(tmp_path / "data/evaluation/gold.csv")}
    test = read(tmp_path / "data/evaluation/test.csv")[1:]
    assert len(test) == 60 and all(gold[item] == expected[text] for item, _, text in test)


def test_label_files_in_each_others_place_are_noticed_by_their_test_sets(tmp_path):
    config = task_file(
        tmp_path, {"y": {"labels": ["a", "b"]}}, test_sets={"column": "lang", "names": ["en", "es"]}
    )
    texts = write(tmp_path / "en.csv", [["id", "text"], *(row[:2] for row in TEST)])
    labels = write(tmp_path / "es.csv", [["id", "y", "lang"], *([*pair, "es"] for pair in PAIRS)])
    options = "--train", f"en={texts}", "--train-labels", labels, "--out", tmp_path / "data"
    politicit("import", *options, "--config", config).refused("another test set", status=2)
    write(labels, json.dumps(dict(PAIRS)))
    politicit("import", *options, "--config", config).ok()


def for_init(folder, labels_of, name="labels.csv"):
    options = []
    for side, rows in ("train", TRAIN), ("test", TEST):
        texts = write(folder / f"{side}.csv", [["id", "text"], *(row[:2] for row in rows)])
        labels = write(folder / f"{side}_{name}", labels_of(rows[::-1]))
        options += [f"--{side}", texts, f"--{side}-labels", labels]
    return options


@pytest.mark.parametrize(
    "labels_of",
    [
        lambda rows: [row[::2] for row in rows],
        lambda rows: json.dumps(dict(row[::2] for row in rows)),
        lambda rows: [["id", "text", "y"], *rows],
        lambda rows: numbered(["id", "label"], (row[::2] for row in rows)),
        lambda rows: [["tweet_id", "label"], *(row[::2] for row in rows)],
    ],
)
def test_init_takes_them_too(tmp_path, labels_of):
    options = for_init(tmp_path, labels_of)
    politicit("init", tmp_path / "new", *options, *options[-2:]).refused("for each file", status=2)
    politicit("init", tmp_path / "new", *options).ok()
    assert in_folder(tmp_path / "new/data") == sorted(TEST)


def test_init_gives_participants_nothing_from_a_label_file(tmp_path):
    def with_remarks(rows):
        remarks = sentences(len(rows), len(rows))
        return [
            ["id", "label", "aside"],
            *([*r[::2], t] for r, t in zip(rows, remarks, strict=True)),
        ]

    out = politicit("init", tmp_path / "new", *for_init(tmp_path, with_remarks)).ok().out
    assert "left out, as it lies in a label file" in out
    assert in_folder(tmp_path / "new/data") == sorted(TEST)


def test_init_says_what_a_label_file_without_a_header_needs(tmp_path):
    train = write(tmp_path / "all.csv", [["id", "text", "y"], *TRAIN])
    options = for_init(tmp_path, lambda rows: [row[::2] for row in rows])[4:]
    politicit("init", tmp_path / "new", "--train", train, *options).refused("--labels", status=2)
    politicit("init", tmp_path / "new", "--train", train, *options, "--labels", "y").ok()

    def flags_first(rows):
        return [[item, *(item >> bit & 1 for bit in range(3)), y] for item, _, y in rows]

    options = *for_init(tmp_path, flags_first), "--labels"
    politicit("init", tmp_path / "flags", *options, "joy,fear,anger,y").ok()
    gold = read(tmp_path / "flags/data/evaluation/gold.csv")
    assert gold[1:] == sorted([*map(str, row)] for row in flags_first(TEST))
    options = for_init(tmp_path, lambda rows: [[*r[:2], r[4], *r[2:4]] for r in flags_first(rows)])
    mixed = politicit("init", tmp_path / "mixed", *options, "--labels", "joy,y,fear,anger")
    mixed.refused("Give it a header", status=2)
