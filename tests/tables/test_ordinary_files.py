"""Files as people save them give the clean file's result, or the real cause."""

import openpyxl
import pytest
from support import politicit, read, scores, task_file, unzip, write


def scoring(folder, run, labels=(0, 1)):
    gold = write(folder / "gold.csv", [["id", "y"], *enumerate(labels, 1)])
    config = task_file(folder, {"y": {"labels": list(labels)}})
    return gold, write(folder / "run.csv", run), "--config", config


def imported(folder, name, content, *options):
    config = task_file(folder, {"y": {"labels": ["a", "b"]}})
    source = write(folder / name, content) if content else folder / name
    options += "--out", folder / "data", "--config", config
    result = politicit("import", "--train", source, *options).ok()
    result.texts = sorted(row[-1] for row in read(folder / "data/evaluation/train.csv")[1:])
    return result


@pytest.mark.parametrize(
    "run",
    [
        "id,y,comment\n1,0,unsure\n2,1\n",
        'id\ty\tcomment\tp\n1\t0\t"a, b"\n2\t1\n',
        "id,y\n1,0.0\n2,1.0\n",
        "id;y\n1;0,0\n2;1,00\n",
        "id,y\n1,0.000000000000000000e+00\n2,1.000000000000000000e+00\n",
        '{"id": 1, "y": -0.0}\n{"id": 2, "y": 1.0}\n',
    ],
)
def test_accepted(tmp_path, run):
    assert scores(*scoring(tmp_path, run))["y_f1"] == 1


@pytest.mark.parametrize(
    ("run", "labels", "cause"),
    [
        ("id,comment,y\n1,unsure,0\n2,1\n", (0, 1), "number of cells"),
        ("id,y\n1,0.2\n2,1.0\n", (0, 1), "probabilities"),
        ("id,y\n1,1.0\n2,1.0\n", ("1", "01"), "1.0"),
        ("id,y\n1,1.000\n2,1\n", (1000, 1), "1.000"),
        ("post_id,prediction\n1,0\n2,1\n", (0, 1), "other column names than the task's: post_id"),
        ("id|y\n1|0\n2|1\n", (0, 1), "separated by vertical bars"),
        ("t1,a\nt2,b\n", "ab", "There is no header"),
    ],
)
def test_refused_with_the_real_cause(tmp_path, run, labels, cause):
    politicit("score", *scoring(tmp_path, run, labels)).refused(cause)


@pytest.mark.parametrize("text", ["{USER} red kite", '{"so" he said', "[{x}] hi"])
def test_a_text_may_start_like_json(tmp_path, text):
    result = imported(tmp_path, "t.tsv", f"{text}\ta\nold map\tb\n", "--columns", "text,y")
    assert set(result.texts) == {text, "old map"}


@pytest.mark.parametrize(
    ("other", "text", "note"),
    [("old map", "yes, sure", "read as quoting"), ("old, map", '"yes, sure"', "were kept")],
)
def test_a_note_says_how_quotation_marks_were_read(tmp_path, other, text, note):
    result = imported(tmp_path, "t.tsv", f'id\ty\ttext\n1\ta\t"yes, sure"\n2\tb\t{other}\n')
    assert text in result.texts
    assert note in result.err


@pytest.mark.parametrize(
    ("stored", "computed", "text"),
    [
        ("><f>) nice day</f><v></v>", False, "=) nice day"),
        ("><f>) nice day</f><v>0</v>", False, "=) nice day"),
        (' t="e"><f>hello</f><v>#NAME?</v>', True, "=hello"),
        (' t="str"><f>UPPER("hi")</f><v>HI</v>', True, "HI"),
        (' t="str"><f>TRIM(D2)</f><v>hi</v>', False, "hi"),
        ("><f>TRIM(D2)</f><v></v>", False, ""),
    ],
)
def test_a_formula_gives_its_result_or_else_its_text(tmp_path, stored, computed, text):
    book = openpyxl.Workbook()
    for row in ["id", "y", "text"], [1, "a", 777], [2, "b", "old map"]:
        book.active.append(row)
    book.calculation.fullCalcOnLoad = not computed
    book.save(tmp_path / "plain.xlsx")
    parts, sheet = unzip(tmp_path / "plain.xlsx"), "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b' t="n"><v>777</v>', stored.encode())
    assert imported(tmp_path, "t.xlsx", parts).texts == [text, "old map"]
