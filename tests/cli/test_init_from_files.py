"""`init` with an organizer's own files."""

import random
import re
import shlex

import pandas as pd
import pytest
import yaml
from support import (
    REAL,
    dry_run,
    leaves,
    needs_real_data,
    politicit,
    read,
    scores,
    sentences,
    write,
)


def table(size, seed):
    draw = random.Random(seed)
    return pd.DataFrame(
        {
            "post_id": draw.sample(range(1000 * seed, 1000 * seed + 999), size),
            "claim": sentences(size, seed + 10),
            "Tweet": sentences(size, seed),
            "stance": draw.choices(["for", "against", "no: #1", "null"], k=size),
            "score": [round(draw.uniform(-1, 2.5), 2) for _ in range(size)],
            **{name: draw.choices("01", k=size) for name in ("joy", "fear", "rage")},
            "topic": draw.choices(["SECRETa", "SECRETb"], k=size),
            "explanation": [f"SECRET {text}" for text in sentences(size, seed + 20)],
            "votes": [draw.randrange(70_000, 90_000) for _ in range(size)],
        }
    )


def init(folder, *options, **sides):
    for side, frame in (sides or {"train": table(120, 1), "test": table(40, 2)}).items():
        options += (f"--{side}", write(folder / f"{side} file.csv", frame.to_csv(index=False)))
    return politicit("init", folder / "my task", *options)


def task_of(folder):
    return yaml.load((folder / "my task/competition.yaml").read_text(), yaml.BaseLoader)["task"]


def bundle(folder):
    config = "--config", folder / "my task/competition.yaml"
    politicit("bundle", "--out", folder / "dist", *config).ok()
    return folder / "dist"


def test_three_commands_and_nothing_to_write(tmp_path):
    out = init(tmp_path).ok().out
    task = task_of(tmp_path)
    assert (task["id_column"], task["text_column"]) == ("post_id", "Tweet")
    assert task["context_columns"] == ["claim"]
    assert task["subtasks"] == {
        "stance": {"labels": ["against", "for", "no: #1", "null"], "metric": "macro_f1"},
        "score": {"range": ["-1", "3"], "metric": "pearson"},
        "labels": {"columns": ["joy", "fear", "rage"], "metric": "macro_f1"},
    }
    assert re.findall(r"(\w+) +left out, ", out) == ["topic", "explanation", "votes"]
    dist = bundle(tmp_path)
    dry_run(dist / "codabench.zip", "--phase", "Practice").ok()
    for zipped in dist.rglob("*.zip"):
        files = [content for name, content in leaves(zipped.read_bytes()) if name.endswith(".csv")]
        assert not any(b"SECRET" in content for content in files)
    pages = (dist / "preview.html").read_text() + str(task)
    assert not re.search(r"ideolog|italian|politic(?!it)|gender|cluster|2023", pages, re.I)


def test_labels_settles_the_subtasks(tmp_path):
    init(tmp_path, "--labels", "stanse").refused('Did you mean "stance"', status=2)
    assert not (tmp_path / "my task").exists()
    init(tmp_path, "--labels", "topic,votes", "JOY").ok()
    subtasks = task_of(tmp_path)["subtasks"]
    assert list(subtasks) == ["topic", "votes", "joy"]
    assert "range" in subtasks["votes"]


def test_if_the_audit_objects_the_message_has_the_next_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, test = (
        table(120, 1),
        pd.concat([table(110, 2), table(120, 1)[:10].assign(post_id=range(10))]),
    )
    test = test.sort_values("stance").assign(post_id=range(120))
    result = init(tmp_path.relative_to(tmp_path), train=train, test=test).refused(
        "The folder stays"
    )
    _, folder, _, _, *command = shlex.split(result.err.splitlines()[-1])
    assert command[-4:] == ["--new-ids", "--drop-repeats", "--out", "data"]
    monkeypatch.chdir(folder)
    politicit(*command, "--config", "competition.yaml").ok()


def test_a_finer_label_is_never_taken_for_context(tmp_path):
    def with_kinds(frame):
        words = [
            f"{stance[:3]} {chr(97 + n % 20)}{chr(97 + n // 50)}"
            for n, stance in enumerate(frame["stance"])
        ]
        return frame.assign(kind=words)

    sides = {"train": with_kinds(table(120, 1)), "test": with_kinds(table(40, 2))}
    assert "may be a finer label" in init(tmp_path, "--labels", "stance", **sides).ok().out


@pytest.mark.parametrize(
    "leaky",
    [
        lambda t: t["Tweet"] + t["joy"].map({"0": " and so on", "1": " #sarcasm"}),
        lambda t: t["Tweet"].where(t["joy"] == "0", t["claim"]),
        lambda t: t["joy"].map({"0": "7", "1": "8"}),
    ],
)
@pytest.mark.parametrize("name", ["full_post", "group_id"])
def test_a_column_that_gives_the_label_away_is_left_out(tmp_path, leaky, name):
    frames = {"train": table(120, 1), "test": table(40, 2)}
    sides = {
        side: pd.DataFrame({name: leaky(frame), "Tweet": frame["Tweet"], "label": frame["joy"]})
        for side, frame in frames.items()
    }
    assert re.search(f"{name} +left out", init(tmp_path, **sides).ok().out)


def test_a_placeholder_never_becomes_the_gold(tmp_path):
    sides = {"train": table(120, 1), "test": table(40, 2).assign(stance="?")}
    init(tmp_path, **sides).refused('no labels in the column "stance"', "import --test", status=2)
    sides["test"].loc[1:, "stance"] = "for"
    assert "perhaps mistyped: ?" in init(tmp_path, **sides).ok().err


def test_files_of_other_shapes(tmp_path):
    records = table(60, 1)[["Tweet"]].assign(**{"what?": [["a b"], ["c", "a b"], []] * 20})
    file = write(tmp_path / "train.json", records.to_json())
    politicit("init", tmp_path / "my task", "--train", file, "--rename", "tweet=post").ok()
    task = task_of(tmp_path)
    assert (task["text_column"], task["subtasks"]["what"]["columns"]) == ("post", ["a b", "c"])

    file = write(
        tmp_path / "train.tsv",
        table(60, 1)[["Tweet", "joy"]].to_csv(sep="\t", index=False, header=False),
    )
    politicit("init", tmp_path / "other", "--train", file).refused("--columns", status=2)
    politicit("init", tmp_path / "other", "--train", file, "--columns", "text,y").ok()
    politicit("init", tmp_path / "third", "--test", file).refused("Give --train", status=2)


def test_a_thousand_labels(tmp_path):
    def products(size, seed):
        kinds = [n % 1100 if n % 2 else n % 10 for n in range(seed, 7 * size + seed, 7)]
        texts = [
            f"{text} item{kind}x" for kind, text in zip(kinds, sentences(size, seed), strict=True)
        ]
        return pd.DataFrame({"text": texts, "product": [f"food {kind}, raw" for kind in kinds]})

    init(tmp_path, "--labels", "product", train=products(1200, 0), test=products(200, 14)).ok()
    folder = tmp_path / "my task"
    config, data = ("--config", folder / "competition.yaml"), folder / "data/evaluation"
    assert task_of(tmp_path)["subtasks"]["product"]["labels"] == "labels/product.txt"
    assert (bundle(tmp_path) / "preview.html").stat().st_size < 100_000
    files = "--train", data / "train.csv", "--test", data / "test.csv"
    politicit("baseline", "svm", *files, "--out", tmp_path / "svm.csv", *config).ok()
    assert scores(data, tmp_path / "svm.csv", tmp_path / "out", *config)["mean_f1"] > 0.8
    assert "Commonest of 555 classes" in (tmp_path / "out/detailed_results.html").read_text()
    (folder / "labels/product.txt").unlink()
    politicit("bundle", *config).refused("product.txt", "was not found", status=2)


def test_a_late_test_set_may_withdraw_its_repeats(tmp_path):
    init(tmp_path, train=table(120, 1)).ok()
    test = pd.concat([table(40, 2), table(120, 1)[:10].assign(post_id=range(5000, 5010))])
    data = tmp_path / "my task/data"
    options = "--test", write(tmp_path / "test.csv", test.to_csv(index=False)), "--out", data
    options += "--config", tmp_path / "my task/competition.yaml"
    politicit("import", *options).refused("Add --drop-repeats to withdraw the 10 test texts")
    politicit("import", *options, "--drop-repeats").ok()
    assert read(data / "evaluation/withdrawn.csv")[1:] == [[str(n)] for n in range(5000, 5010)]
    assert len(read(data / "evaluation/test.csv")) == 1 + 50


@needs_real_data
@pytest.mark.parametrize(
    ("train", "options", "inputs", "subtasks"),
    [
        ("politicit/train.csv", [], "label tweet", "gender ideology_binary ideology_multiclass"),
        ("ironita2018/released/test.xlsx", [], "id text", "irony sarcasm"),
        ("edos/dev.csv", [], "rewire_id text", "label_sexist label_category label_vector"),
        ("germeval2018/test.txt", ["--columns=text,a,b"], "id text", "a b"),
        ("semeval2025-emotions/train.csv", [], "id text", "labels"),
        ("humicroedit/task-1/dev.csv", [], "id original edit", "meanGrade"),
        ("semrel2024/Track A/arq/arq_train.csv", [], "PairID Text", "Score"),
    ],
)
def test_real_files(tmp_path, train, options, inputs, subtasks):
    politicit("init", tmp_path / "my task", "--train", REAL / train, *options).ok()
    task = task_of(tmp_path)
    chosen = [task["id_column"], task["text_column"], *task.get("context_columns", [])]
    assert (chosen, list(task["subtasks"])) == (inputs.split(), subtasks.split())
