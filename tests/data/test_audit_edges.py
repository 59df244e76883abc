"""The audit near its limits: small test sets, a few repeats, and clues that are easily missed."""

import random

import pytest
from support import politicit, sentences, task_file, write

OTHER = {"a": "b", "b": "a"}


def posts(number, seed):
    draw = random.Random(seed)
    return [
        {"id": f"p{draw.getrandbits(48):x}", "y": draw.choice("ab"), "text": text}
        for text in sentences(number, seed)
    ]


def with_claims(rows):
    return [row | {"claim": row["id"]} for row in rows]


def run_import(folder, train, test, **keys):
    options = ["--out", folder / "data"]
    for side, rows in ("train", train), ("test", test):
        table = [list(rows[0]), *(list(row.values()) for row in rows)]
        options += f"--{side}", write(folder / f"{side}.csv", table)
    config = task_file(folder, {"y": {"labels": ["a", "b"]}}, **keys)
    return politicit("import", *options, "--config", config)


@pytest.mark.parametrize(("alike", "stops"), [(6, True), (5, False)])
def test_a_few_texts_with_new_claims_repeat_if_most_keep_their_labels(tmp_path, alike, stops):
    train, test = with_claims(posts(60, 1)), with_claims(posts(30, 2))
    for n in range(10):
        label = train[n]["y"]
        test[n].update(text=train[n]["text"], y=label if n < alike else OTHER[label])
    result = run_import(tmp_path, train, test, context_columns=["claim"])
    assert ("10 of 30 texts" in result.err, result.status) == (stops, int(stops))


def test_a_text_with_several_claims_gives_away_its_commonest_label(tmp_path):
    train, test = with_claims(posts(60, 1)), with_claims(posts(30, 2))
    for n, row in enumerate(test[:10]):
        labels = row["y"], row["y"], OTHER[row["y"]]
        for other, label in zip(train[3 * n :], labels, strict=False):
            other.update(text=row["text"], y=label)
    run_import(tmp_path, train, test, context_columns=["claim"]).refused("10 of 30 texts")


def test_exact_copies_do_not_make_repeats_of_texts_with_new_claims(tmp_path):
    train, test = with_claims(posts(60, 1)), with_claims(posts(30, 2))
    for row, other in zip(test[:10], train, strict=False):
        row.update(other, id=row["id"])
    for row, other in zip(test[10:14], train[10:], strict=False):
        row.update(text=other["text"], y=OTHER[other["y"]])
    run_import(tmp_path, train, test, context_columns=["claim"]).refused("10 of 30 texts")


@pytest.mark.parametrize(("repeated", "stops"), [(4, False), (5, True)])
def test_an_item_is_a_copy_only_if_most_of_its_texts_are_in_training(tmp_path, repeated, stops):
    train, texts = posts(60, 1), iter(sentences(320, 3))
    test = [row | {"text": next(texts)} for row in posts(40, 2) for _ in range(8)]
    for row, other in zip(test[:repeated], train, strict=False):
        row["text"] = other["text"]
    result = run_import(tmp_path, train, test)
    assert f"{repeated} of 320 texts" in result.err
    assert (f"most of post {test[0]['id']}" in result.err, result.status) == (stops, int(stops))


def test_a_label_at_the_end_of_paths_of_any_depth_is_found(tmp_path):
    draw = random.Random(0)
    train, test = posts(100, 1), posts(60, 2)
    for row in train + test:
        folders = [str(draw.getrandbits(40)) for _ in range(draw.randrange(1, 12))]
        row["path"] = "/".join([*folders, f"{row['y']}.jpg"])
    result = run_import(tmp_path, train, test, context_columns=["path"])
    result.refused("path all but determines y")


def test_a_column_that_picks_out_a_class_of_five_items_is_found(tmp_path):
    train, test = posts(60, 1), posts(40, 2)
    for rows in train, test:
        for n, row in enumerate(rows):
            row.update(y="b" if n < 5 else "a", source="forum" if n < 5 else "wiki")
    result = run_import(tmp_path, train, test, context_columns=["source"])
    result.refused("source all but determines y")


def test_test_sets_that_each_have_one_label_are_refused(tmp_path):
    train, test = posts(60, 1), posts(40, 2)
    for row in train + test:
        row["lang"] = {"a": "en", "b": "it"}[row["y"]]
    result = run_import(tmp_path, train, test, test_sets={"column": "lang", "names": ["en", "it"]})
    result.refused("lang all but determines y", "Remove it from `test_sets`")
