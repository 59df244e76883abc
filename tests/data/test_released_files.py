"""Files as tasks release them, the audit's findings, and the options that mend those."""

import itertools
import os
import random
import re

import pytest
from support import dry_run, leaves, politicit, read, sentences, task_file, write

SUBTASKS = {"y": {"labels": ["a", "b"]}}


def rows(size, seed, ids=None):
    draw = random.Random(seed)
    ids = ids or [f"{draw.getrandbits(48):x}" for _ in range(size)]
    body = zip(map(str, ids), draw.choices("ab", k=size), sentences(size, seed), strict=True)
    return [["id", "y", "text"], *map(list, body)]


def imported(folder, *options, subtasks=SUBTASKS, keys=None, **sides):
    files = [f"--{side}={write(folder / f'{side}.csv', own)}" for side, own in sides.items()]
    config = task_file(folder, subtasks, {"data": "data"}, **(keys or {}))
    return politicit("import", *files, *options, "--out", folder / "data", "--config", config)


def bundled(folder, *options):
    config = folder / "competition.yaml"
    return politicit("bundle", "--config", config, "--out", folder / "dist", *options)


def texts(folder, name):
    return {row[-1] for row in read(folder / "data" / name)[1:]}


def test_ids_that_collide_are_mended_by_random_ones_with_a_private_way_back(tmp_path):
    sides = {"train": rows(24, 0, range(24)), "test": rows(8, 1, range(8))}
    imported(tmp_path, **sides).refused("collide", "--new-ids", status=2)
    golds = []
    for folder in (tmp_path / "1", tmp_path / "2"):
        imported(folder, "--new-ids", **sides).ok()
        golds.append(dict(read(folder / "data/evaluation/gold.csv")[1:]))
    assert golds[0].keys().isdisjoint(golds[1])
    back = {old: golds[1][new] for new, _, old in read(folder / "data/original_ids/test.csv")[1:]}
    assert back == {row[0]: row[1] for row in sides["test"][1:]}
    assert "original_ids" not in bundled(folder, "--release", "labels").ok().err
    shipped = dict(leaves((folder / "dist/codabench.zip").read_bytes()))
    assert not any(b"original_id" in data for name, data in shipped.items() if ".py" not in name)


def test_only_the_test_ids_must_say_nothing(tmp_path):
    def in_label_order(seed, prefix):
        header, *body = rows(200, seed)
        return [
            header,
            *([f"{prefix}{n:03}", *r[1:]] for n, r in enumerate(sorted(body, key=lambda r: r[1]))),
        ]

    sides = {"train": in_label_order(0, "tr"), "test": in_label_order(1, "te")}
    imported(tmp_path, **sides).refused("sorted ids", "99% of the time", 'te000 "a"', "--new-ids")
    assert not (tmp_path / "data").exists()
    imported(tmp_path, **sides | {"test": rows(50, 1)}).ok()
    bundled(tmp_path).ok()


def test_repeats_are_dropped_from_the_earlier_side_only(tmp_path):
    train, dev, test = rows(100, 0), rows(40, 1), rows(40, 2)
    for n in range(1, 6):
        train[n][2], train[n + 10][2], dev[n + 10][2] = (
            test[n][2].upper(),
            dev[n][2],
            test[n + 5][2],
        )
    sides = {"train": train, "dev": dev, "test": test}
    imported(tmp_path, **sides).refused("10 of 40 texts", "25.0%", "--drop-repeats")
    notes = imported(tmp_path, "--drop-repeats", **sides).ok().err
    assert re.findall(r"Dropped (\d+) (\w+)", notes) == [("10", "training"), ("5", "development")]
    assert texts(tmp_path, "evaluation/test.csv") == {row[2] for row in test[1:]}
    assert read(tmp_path / "data/practice/train.csv") == read(
        tmp_path / "data/evaluation/train.csv"
    )
    assert texts(tmp_path, "practice/test.csv").isdisjoint(texts(tmp_path, "evaluation/train.csv"))
    assert "training data," not in bundled(tmp_path).ok().out
    assert "Its test set is the development set" in (tmp_path / "dist/preview.html").read_text()
    assert "Dropped" not in imported(tmp_path / "alone", "--drop-repeats", train=train).ok().err


def test_copies_of_a_text_stay_on_one_side_of_practice(tmp_path):
    train = rows(200, 0)
    for n in range(1, 101):
        train[n + 100][1:] = train[n][1:]
    imported(tmp_path, train=train, test=rows(30, 1)).ok()
    assert texts(tmp_path, "practice/train.csv").isdisjoint(texts(tmp_path, "practice/test.csv"))
    bundled(tmp_path).ok()


def test_practice_stays_near_a_quarter_with_many_subtasks(tmp_path):
    draw, names = random.Random(0), [f"c{n}" for n in range(11)]
    header, *body = rows(4000, 0)
    train = [[*header, *names], *([*row, *draw.choices("01", k=11)] for row in body)]
    imported(tmp_path, subtasks={name: {"labels": [0, 1]} for name in names}, train=train).ok()
    sizes = [len(texts(tmp_path, f"practice/{side}.csv")) for side in ("train", "test")]
    assert sizes == pytest.approx([750, 250], abs=10)


def test_a_test_set_that_comes_later_changes_nothing_that_was_released(tmp_path):
    train, test = rows(100, 0), rows(40, 2)
    imported(tmp_path, train=train, dev=rows(40, 1)).ok()
    assert "no test set yet" in bundled(tmp_path).ok().out
    assert "import --test" in (tmp_path / "dist/later/CHECKLIST.md").read_text()
    bundled(tmp_path, "--release", "test").refused("needs a test set", status=2)
    assert "not ready yet" in dry_run(tmp_path / "dist/codalab.zip").ok().out
    released = {
        path: path.read_bytes()
        for path in [*tmp_path.glob("data/*/*"), *tmp_path.glob("dist/*.zip")]
    }

    leaky = [
        test[0],
        *([*row[:2], other[2]] for row, other in zip(test[1:6], train[1:], strict=False)),
        *test[6:],
    ]
    imported(tmp_path, "--new-ids", test=leaky).refused("withdraw the 5 test posts")
    imported(tmp_path, test=test).ok()
    imported(tmp_path, test=test).refused("has a test set already", status=2)
    bundled(tmp_path).ok()
    assert {path: path.read_bytes() for path in released} == released
    assert (tmp_path / "dist/later/1-evaluation-opens").is_dir()


def test_files_without_header_or_ids_in_named_test_sets(tmp_path):
    keys, files = {"test_sets": {"column": "lang", "names": ["ts", "twi"]}}, []
    for seed, side in enumerate(["--train", "--test"]):
        files.append(side)
        for n, name in enumerate(keys["test_sets"]["names"]):
            lines = "".join(f'"{text}, x\t{y}\n' for _, y, text in rows(30, 2 * seed + n)[1:])
            files.append(f"{name}={write(tmp_path / f'{name}{seed}.txt', lines)}")
    imported(tmp_path, *files, keys=keys).refused("--columns", status=2)
    imported(tmp_path, *files, "--columns", "text,y", keys=keys).ok()
    header, *test = read(tmp_path / "data/evaluation/test.csv")
    assert header == ["id", "lang", "text"]
    assert {text for _, name, text in test if name == "twi"} == {
        f'"{t}, x' for t in sentences(30, 3)
    }
    bundled(tmp_path, "--release", "test").ok()
    blind = dict(leaves((tmp_path / "dist/codabench.zip").read_bytes()))
    assert blind["evaluation_reference_data_blind.zip/ids.csv"].startswith(b"id,lang\n")


def test_an_id_under_another_name_is_not_taken_for_none(tmp_path):
    train = [["tweet_id", "y", "text"], *rows(9, 0)[1:]]
    imported(tmp_path, train=train).refused("tweet_id", "id_aliases", status=2)
    imported(tmp_path, train=[row[1:] for row in train]).ok()


CONTEXTS = {
    "finer label": (lambda draw, y: f"{y}{draw.randrange(5)}", True),
    "nearly the label": (lambda draw, y: y if draw.random() < 0.98 else "?", True),
    "annotators' mean": (lambda draw, y: str(draw.random() + (y == "a")), True),
    "in a path": (lambda draw, y: f"img/{y}/{draw.getrandbits(40)}.jpg", True),
    "only helps": (lambda draw, y: y if draw.random() < 0.6 else draw.choice("ab"), False),
    "a second text": (lambda draw, y: f"reply to {draw.random()}", False),
}


@pytest.mark.parametrize("name", CONTEXTS)
def test_a_context_column_may_help_but_not_decide(tmp_path, name):
    (make, stops), draw = CONTEXTS[name], random.Random(0)
    sides = {
        side: [["about", *own[0]], *([make(draw, row[1]), *row] for row in own[1:])]
        for side, own in {"train": rows(400, 0), "test": rows(200, 1)}.items()
    }
    result = imported(tmp_path, keys={"context_columns": ["about"]}, **sides)
    if stops:
        result.refused("about all but determines y", "context_columns")
        return
    result.ok()
    files = [f"--{side}={tmp_path}/data/evaluation/{side}.csv" for side in sides]
    config = "--config", tmp_path / "competition.yaml"
    politicit("baseline", "svm", *files, "--out", tmp_path / "r.csv", *config).ok()
    gold, said = (
        dict(read(path)[1:]) for path in (tmp_path / "data/evaluation/gold.csv", tmp_path / "r.csv")
    )
    assert (len(gold.items() & said.items()) > 140) == (name == "only helps")


def test_small_numbers_as_ids_and_labels_are_a_leak_only_in_true_pairs(tmp_path):
    draw = random.Random(0)
    table = [[n, *draw.choices([0, 1], k=3), text] for n, text in enumerate(sentences(3000, 0), 1)]
    config = task_file(tmp_path, {name: {"labels": [0, 1]} for name in "abc"})
    files = [
        f"--{side}={write(tmp_path / f'{side}.csv', [['id', *'abc', 'text'], *own])}"
        for side, own in {"train": table[:2500], "test": table[2500:]}.items()
    ]
    politicit("import", *files, "--out", tmp_path / "data", "--config", config).ok()
    options = "--data", tmp_path / "data", "--out", tmp_path / "dist", "--config", config
    some = draw.sample(table[2500:], 50)
    write(tmp_path / "starting_kit/model.py", str({row[0]: draw.randrange(2) for row in some}))
    politicit("bundle", *options).ok()
    write(tmp_path / "starting_kit/model.py", str({row[0]: row[2] for row in some}))
    politicit("bundle", *options).refused("model.py holds what is not released")


def test_the_bare_gold_of_one_test_set_is_found(tmp_path):
    sets = {"column": "lang", "names": ["en", "it"]}
    config = task_file(tmp_path, {"y": {"labels": ["a", "b"]}}, test_sets=sets)
    draw = random.Random(0)
    table = [
        [f"{draw.getrandbits(60):x}", draw.choice("ab"), draw.choice(sets["names"]), text]
        for text in sentences(800, 0)
    ]
    files = [
        f"--{side}={write(tmp_path / f'{side}.csv', [['id', 'y', 'lang', 'text'], *own])}"
        for side, own in {"train": table[:400], "test": table[400:]}.items()
    ]
    politicit("import", *files, "--out", tmp_path / "data", "--config", config).ok()
    listed = [label for _, label, lang, _ in sorted(table[400:]) if lang == "it"]
    write(tmp_path / "starting_kit/model.py", str(listed))
    options = "--data", tmp_path / "data", "--out", tmp_path / "dist", "--config", config
    politicit("bundle", *options).refused("as a list")


def test_random_ids_that_tell_of_the_labels_by_chance_are_drawn_again(tmp_path, monkeypatch):
    """The first hundred ids come in rising order, and the rows are sorted by their labels."""
    draws = itertools.count()

    def token_hex(size):
        number = next(draws)
        return f"{number:016x}" if number < 100 else os.urandom(size).hex()

    monkeypatch.setattr("secrets.token_hex", token_hex)
    monkeypatch.setattr("secrets.choice", lambda letters: letters[0])
    rows = [[f"p{n}", n // 25 % 2, text] for n, text in enumerate(sentences(100, 0))]
    train = write(tmp_path / "train.csv", [["id", "y", "text"], *rows[:50]])
    test = write(tmp_path / "test.csv", [["id", "y", "text"], *rows[50:]])
    config = "--config", task_file(tmp_path, {"y": {"labels": [0, 1]}})
    options = "--train", train, "--test", test, "--new-ids", "--out", tmp_path / "data"
    politicit("import", *options, *config).ok()
    assert next(draws) == 200
    old = {new: item for new, _, item in read(tmp_path / "data/original_ids/test.csv")[1:]}
    gold = read(tmp_path / "data/evaluation/gold.csv")[1:]
    assert sorted([old[item], int(y)] for item, y in gold) == [row[:2] for row in rows[50:]]
