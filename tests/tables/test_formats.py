"""JSON Lines and workbooks give the result of the plain table."""

import json
import re
import sys
from io import BytesIO

import pandas as pd
import pytest
from openpyxl import Workbook
from support import ROOT, politicit, python, read, scores, task_file, unzip, write

LONG = "595524450503815169"
ROWS = [["id", "y", "text"], [LONG, 1, 'a "b"\nc'], ["7", 0, " è 😀"], ["007", 1, "=1+1 "]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)


def workbook(*sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(saved := BytesIO())
    return saved.getvalue()


@pytest.fixture
def config(tmp_path):
    return "--config", task_file(tmp_path, {"y": {"labels": [0, 1]}})


SAVED = {
    "t.jsonl": LINES,
    "pandas.json": pd.DataFrame(RECORDS).to_json(orient="records", lines=True),
    "windows.txt": "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"),
    "numbers.jsonl": LINES.replace(f'"{LONG}"', LONG).replace('"id"', '"ID"'),
    "nested.jsonl": LINES.replace("}", ', "more": {"a": [1, null]}}'),
    "t.zip": {"data/t.jsonl": LINES, "config.json": "{}"},
    "t.xlsx": workbook(ROWS),
    "floats.xlsx": workbook([ROWS[0], ROWS[1], [7.0, 0.0, ROWS[2][2]], ROWS[3]]),
    "title.xlsx": workbook([["Notes"]], [["Our data"], [], *([None, *row] for row in ROWS), []]),
    "book.zip": {"t.xlsx": workbook(ROWS)},
}


@pytest.mark.parametrize("name", SAVED)
def test_ids_labels_and_texts_arrive_exactly(tmp_path, config, name):
    path = write(tmp_path / name, SAVED[name])
    politicit("import", "--train", path, "--out", tmp_path / "d", *config).ok()
    assert sorted(read(tmp_path / "d/evaluation/train.csv")) == sorted([*map(str, r)] for r in ROWS)
    assert scores(path, write(tmp_path / "r.zip", {"results.jsonl": LINES}), *config)["y_f1"] == 1


FAULTY = {
    "cut.jsonl": (LINES[:-9], "Line 3 is not one whole JSON object"),
    "twice.jsonl": (LINES.replace('"y"', '"y": 0, "y"'), "a key twice"),
    "null.jsonl": (LINES.replace('"y": 0', '"y": null'), "empty (1 row, on line 2)"),
    "deep.jsonl": ('{"a": ' + "[" * 100_000, "Line 1"),
    "rounded.xlsx": (workbook([ROWS[0], [int(LONG), 1, "a"]]), "digits are lost"),
    "two.xlsx": (workbook(ROWS, ROWS[:2]), "Several sheets"),
    "broken.xlsx": ({"xl/workbook.xml": "<"}, "not a readable workbook"),
    "old.xls": (b"\xd0\xcf\x11\xe0", "Save as"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_faulty_files(tmp_path, config, name):
    path = write(tmp_path / name, FAULTY[name][0])
    options = "--out", tmp_path / "d", *config
    politicit("import", "--train", path, *options).refused(FAULTY[name][1], status=2)


def test_a_number_among_long_ids_that_are_text_has_lost_nothing(tmp_path, config):
    rows = [ROWS[0], *([f"{LONG[:-2]}{n}", 1, "a"] for n in range(10, 30))]
    gold = write(tmp_path / "g.xlsx", workbook([*rows, [555300866555904000, 0, "b"]]))
    said = write(tmp_path / "r.csv", [*rows, ["555300866555904000", 0, "b"]])
    assert scores(gold, said, *config)["y_f1"] == 1


def test_a_workbook_is_a_run_for_rank_but_no_submission(tmp_path, config):
    gold, run = write(tmp_path / "g.csv", ROWS), write(tmp_path / "runs/a.xlsx", workbook(ROWS))
    politicit("check", run, "--test", gold, *config).refused("Save as")
    options = "--gold", gold, "--out", tmp_path / "out", *config
    assert "1.000000" in politicit("rank", run.parent, *options).ok().out


def with_sheet(rows):
    parts = unzip(workbook([["id"]]))
    name = "xl/worksheets/sheet2.xml"
    return parts | {name: re.sub(rb"</sheetData>", rows + b"</sheetData>", parts[name])}


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("far.xlsx", lambda: with_sheet(b'<row><c r="XFD2"><v>1</v></c></row>' * 2000), "cells"),
        ("big.xlsx", lambda: with_sheet(b" " * (270 << 20)), "256 MiB"),
        ("long.jsonl", lambda: '{"id": "' + "x" * (2 << 20), "longer than"),
        ("keys.jsonl", lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(2000)), "1,000 keys"),
    ],
)
def test_limits_hold_under_a_memory_cap(tmp_path, config, name, content, cause):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    command = "import", "--train", write(tmp_path / name, content()), "--out", tmp_path / "d"
    python("-m", "politicit", *command, *config, preexec_fn=cap, cwd=ROOT).refused(cause, status=2)
