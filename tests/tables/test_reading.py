"""Honest files score as the clean one does; broken ones are refused with their causes."""

import csv
import os
import random
import re
import sys
import zipfile

import pytest
from support import HEADER, ROOT, labelled, noisy, politicit, python, read, scores, table, write

SCORE = ROOT / "scoring_program/score.py"


def cell(rows, line, column, value):
    changed = [list(row) for row in rows]
    changed[line - 1][column] = value
    return changed


def each(rows, change):
    return [rows[0], *([row[0], *map(change, row[1:])] for row in rows[1:])]


HONEST = {
    "semicolons": lambda r: table(r, delimiter=";"),
    "tabs": lambda r: table(r, delimiter="\t"),
    "byte-order mark": lambda r: "\ufeff" + table(r),
    "crlf": lambda r: table(r, lineterminator="\r\n"),
    "cr": lambda r: table(r, lineterminator="\r"),
    "no last line end": lambda r: table(r).rstrip(),
    "quoted": lambda r: table(r, quoting=csv.QUOTE_ALL),
    "spaces": lambda r: [[f" {c} " for c in row] for row in r],
    "spaces around quotes": lambda r: table(r, quoting=csv.QUOTE_ALL).replace(",", " , "),
    "capitals": lambda r: [[c.upper() for c in r[0]], *each(r, str.title)[1:]],
    "spaces in labels": lambda r: each(r, lambda c: c.replace("_", " ")),
    "hyphens": lambda r: each(r, lambda c: c.replace("_", "-")),
    "empty rows": lambda r: "\n\n" + table(r[:5]) + "\n ,,,\n  \n" + table(r[5:]) + ",,,\n",
    "title": lambda r: "My run, final\n\n" + table(r),
    "title that names a column": lambda r: "gender\n" + table(r),
    "title that names a label": lambda r: "Classes,left,right\n" + table(r),
    "sep line": lambda r: "sep=;\n" + table(r, delimiter=";"),
    "index": lambda r: [[n - 1 if n else "", *row] for n, row in enumerate(r)],
    "extra and reordered": lambda r: [["x", *row[::-1]] for row in r],
    "a note beside one row": lambda r: [[*row, "check" * (n == 3)] for n, row in enumerate(r)],
    "another separator's empty row": lambda r: table(r) + ";;;\n",
    "any name": lambda r: {"run.out": r},
    "folder with a backup": lambda r: {"a/results.csv": r, "a/old.zip": b"damaged"},
    "trailing separator": lambda r: [r[0], *([*row, ""] for row in r[1:])],
    "aliases": lambda r: [
        ["user", *r[0][1:]],
        *each(r, lambda c: {"male": "M", "female": "f"}.get(c, c))[1:],
    ],
    "per tweet": lambda r: [[*r[0], "tweet"], *([*row, 'a,\n\n"b"'] for row in r[1:] * 3)],
    "line breaks in a first column": lambda r: [
        ["tweet", *r[0]],
        *(["a\nb", *row] for row in r[1:]),
    ],
    "line breaks before the labels": lambda r: [
        [row[0], "a\nb, c" if n else "tweet", *row[1:]] for n, row in enumerate(r)
    ],
    "folder in zip": lambda r: {
        "run/results.csv": r,
        "__MACOSX/run/._results.csv": "x",
        "metadata": "",
    },
    "backslashes": lambda r: {"run\\results.csv": r, "run\\._results.csv": "x"},
    "zip in zip": lambda r: {"inner.zip": {"results.csv": r}},
    "zip beside its folder": lambda r: {"inner.zip": {"a.csv": r}, "inner/a.csv": r},
    "other name": lambda r: {"mine.TSV": table(r, delimiter="\t"), "README.txt": "Our run."},
    "txt": lambda r: {"mine.txt": r, "README.txt": "Our run."},
    "beside another table": lambda r: {"results.csv": r, "notes.csv": "a,b\n"},
}


@pytest.mark.parametrize("name", HONEST)
def test_honest_files(tmp_path, gold, rows, name):
    clean = scores(gold, write(tmp_path / "clean.csv", rows))
    content = HONEST[name](rows)
    path = write(tmp_path / ("s.zip" if isinstance(content, dict) else "s.csv"), content)
    assert scores(gold, path) == clean
    assert "40 clusters" in politicit("check", path, "--test", gold).ok().out
    if name not in (
        "beside another table",
        "folder with a backup",
    ):  # As a reference, results.csv is no special name.
        assert scores(path, gold) == pytest.approx(clean)


BROKEN = {
    "missing column": (lambda r: [row[:3] for row in r], '"ideology_multiclass" is missing'),
    "misspelt column": (lambda r: cell(r, 1, 1, "genero"), 'Rename "genero"'),
    "doubled column": (lambda r: [[*row, row[1]] for row in r], '"gender" is there 2 times'),
    "missing ids": (lambda r: r[:-3], "3 of 40 clusters have no prediction"),
    "unknown id": (lambda r: [*r, ["x", *r[1][1:]]], '"x" (1 row, on line 42)'),
    "id in capitals": (lambda r: cell(r, 2, 0, r[1][0].upper()), "unknown ids"),
    "empty id": (lambda r: cell(r, 4, 0, ""), "id is empty (1 row, on line 4)"),
    "rounded id": (lambda r: cell(r, 3, 0, "5.95E+17"), "spreadsheet"),
    "other phase": (lambda _: labelled(9, prefix="other"), "another phase"),
    "disagreement": (
        lambda r: [*cell(r, 2, 1, "male"), cell(r, 2, 1, "female")[1]],
        "lines 2 and 42",
    ),
    "empty cell": (lambda r: cell(r, 5, 2, " "), "empty (1 row, on line 5)"),
    "unknown label": (lambda r: cell(r, 3, 3, "moderated_left"), 'Did you mean "moderate_left"?'),
    "integer codes": (lambda r: each(r, lambda c: len(c) % 2), "integer codes"),
    "probabilities": (lambda r: each(r, lambda _: random.random()), "probabilities"),
    "no header": (lambda r: r[1:], "no header"),
    "header in the middle": (lambda r: [*r[1:4], r[0], *r[4:]], "Line 1 looks like data"),
    "only a header": (lambda r: r[:1], "no row"),
    "short row": (lambda r: [*r[:6], r[6][:2], *r[7:]], "on line 7"),
    "short and long rows": (
        lambda r: [r[0], r[1][:3], [*r[2], "x"], *r[3:]],
        "2 rows, first on line 2",
    ),
    "unclosed quote": (lambda r: table(r[:3]) + '"' + table(r[3:]), "opens on line 4"),
    "two stray quotes": (
        lambda r: table(r[:3]) + '"' + table(r[3:9]) + '"' + table(r[9:]),
        "line 4",
    ),
    "empty": (lambda _: "\n", "empty"),
    "utf-16": (lambda r: table(r).encode("utf-16"), "CSV UTF-8"),
    "utf-16 unmarked": (lambda r: table(r).encode("utf-16-le"), "CSV UTF-8"),
    "latin-1": (lambda r: table(cell(r, 9, 1, "è")).encode("latin-1"), "CSV UTF-8"),
    "workbook": (lambda _: {"xl/workbook.xml": "", "[Content_Types].xml": ""}, "Save as"),
    "zipped workbook": (lambda _: {"results.xlsx": {"xl/workbook.xml": ""}}, "Save as"),
    "several tables": (lambda r: {"a.csv": r, "b.txt": r[:-1]}, "a.csv, b.txt"),
    "several results": (lambda r: {"a/results.csv": r, "b/results.csv": r[:-1]}, "2 candidates"),
    "newer table beside a zip": (
        lambda r: {"new.csv": r, "old.zip": {"results.csv": r[:-1]}},
        "2 candidates",
    ),
    "rows inside quotes": (
        lambda r: table([[*r[0], "tweet"]]) + "".join(f'{",".join(row)},"\n' for row in r[1:]),
        "opens on line 2",
    ),
    "rows inside quotes in a first column": (
        lambda r: table([["tweet", *r[0]]]) + "".join(f'",{",".join(row)}\n' for row in r[1:]),
        "opens on line 2",
    ),
    "no table": (lambda _: {"paper.pdf": "x"}, "only paper.pdf"),
    "empty zip": (lambda _: {}, "no file at all"),
    "damaged zip": (lambda _: b"PK\x03\x04 and so on", "damaged"),
    "code and table": (lambda r: {"model.py": "", "results.csv": r}, "ambiguous"),
    "deep zips": (lambda r: {"a.zip": {"b.zip": {"c.zip": {"d.zip": {"r.csv": r}}}}}, "nested"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_files(tmp_path, gold, rows, name):
    damage, cause = BROKEN[name]
    path = write(tmp_path / "s.csv", damage(rows))
    refusal = politicit("score", gold, path, tmp_path / "out").refused(cause)
    assert not (tmp_path / "out").exists()
    assert politicit("check", path, "--test", gold).err == refusal.err
    other_gold = labelled(40, seed=5)
    other_gold[1:] = sorted(other_gold[1:], key=lambda row: row[1:])
    assert politicit("score", write(tmp_path / "g2.csv", other_gold), path).err == refusal.err


@pytest.mark.parametrize("name", BROKEN)
def test_on_a_platform_a_refusal_is_on_stdout_and_in_a_report_that_quotes_nothing(
    tmp_path, gold, rows, name, monkeypatch
):
    monkeypatch.setenv("POLITICIT_REHEARSAL", "1")
    path = write(tmp_path / "s.csv", BROKEN[name][0](rows))
    result = politicit("score", gold, path, tmp_path / "out", "--platform", "codabench").refused()
    assert result.out == result.err
    assert os.listdir(tmp_path / "out") == ["detailed_results.html"]
    page = (tmp_path / "out/detailed_results.html").read_text().partition("<body>")[2]
    assert "<li>" in page
    assert not re.search(r"[0-9a-fA-F]{12}|moderated|genero|5\.95|0\.\d{5}|a\.csv|\.pdf", page)
    assert set(re.findall(r"line \d+", result.err)) <= set(re.findall(r"line \d+", page))


def test_all_causes_come_in_one_short_escaped_message(tmp_path, gold, rows):
    junk = [[f"id{n}\x1b[2J", f"g{n}\x07", "x" * 5000] for n in range(3000)]
    path = write(tmp_path / "s.csv", [row[:3] for row in rows[:30]] + junk + [["alone"]])
    err = (
        politicit("score", gold, path).refused("is missing", "11 of 40", "3,000 rows", "cells").err
    )
    assert len(err.splitlines()) <= 40
    assert len(err) < 3000
    assert "\x1b" not in err
    assert "\\x1b" in err


def test_ids_are_text(tmp_path):
    ids = ["007", "7", "NA", "595524450503815168", "595524450503815169", "a,b"]
    rows = [HEADER, *([i, *row[1:]] for i, row in zip(ids, labelled(6)[1:], strict=True))]
    gold = write(tmp_path / "gold.csv", rows)
    assert scores(gold, write(tmp_path / "r.csv", [HEADER, *rows[:0:-1]]))["mean_f1"] == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda r: r[1:],
        lambda r: cell(r, 3, 3, "moderated_left"),
        lambda r: cell(cell(r, 3, 2, "left"), 3, 3, "right"),
        lambda r: [*cell(r, 2, 1, "male"), cell(r, 2, 1, "female")[1]],
        lambda r: [[r[0][1], r[0][0], *r[0][2:]], *r[1:]],
        lambda r: [row[:1] for row in r],
    ],
)
def test_a_faulty_reference_blames_the_organizers_and_quotes_no_label(tmp_path, gold, damage):
    faulty = write(tmp_path / "faulty.csv", damage(read(gold)))
    err = politicit("score", faulty, gold).refused("organizers' fault", status=2).err
    assert not any(label in err for label in ("male", "left", "right"))


@pytest.mark.parametrize("seed", range(6))
def test_random_damage_gives_the_right_score_or_a_clean_refusal(tmp_path, gold, rows, seed):
    clean = scores(gold, write(tmp_path / "clean.csv", rows))
    draw = random.Random(seed)
    content = [rows, table(rows, quoting=csv.QUOTE_ALL), {"results.csv": rows}][seed % 3]
    original = write(tmp_path / "original", content).read_bytes()
    statuses = set()
    for _ in range(100):
        data = bytearray(original)
        for _ in range(draw.randint(1, 2)):
            at = draw.randrange(len(data))
            at = data.find(b"\n", at) if draw.random() < 0.3 else at
            data[at : at + draw.choice([0, 0, 1, 1, 60])] = bytes(
                [draw.choice(b'",;\t\n\r \0\xffx')]
            )
        path = write(tmp_path / "s.csv", bytes(data))
        statuses.add(status := politicit("score", gold, path).status)
        assert status == 1 or scores(gold, path) == clean
    assert statuses == {0, 1}


def test_line_numbers_and_scores_hold_across_blocks(tmp_path):
    gold = labelled(9000)
    said = noisy(gold, 0.3)
    clean = scores(write(tmp_path / "gold.csv", gold), write(tmp_path / "clean.csv", said))
    texts = ["tweet"] + ["a\n" * 30] * 4000 + ["plain"] * 5000
    long = [[*row, text] for row, text in zip(said, texts, strict=True)]
    assert scores(tmp_path, write(tmp_path / "long.csv", long)) == clean
    bad = write(tmp_path / "bad.csv", cell(long, 9001, 1, "x"))
    politicit("score", tmp_path, bad).refused(f"on line {9001 + 30 * 4000}")


def test_links_are_not_followed(tmp_path, gold):
    (tmp_path / "res").mkdir()
    (tmp_path / "res/results.csv").symlink_to(gold)
    (tmp_path / "res/folder").symlink_to(tmp_path)
    write(tmp_path / "res/old.csv", read(gold))
    politicit("score", gold, tmp_path / "res").refused("links are not followed")


def test_an_ascii_locale(tmp_path, gold, rows):
    path = write(tmp_path / "s.csv", [[*row, "perché 😀"] for row in rows])
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = python(SCORE, gold, path, tmp_path / "out", env=os.environ | ascii_locale).ok()
    assert f"{scores(gold, path)['mean_f1']:.6f}" in result.out


def many_entries(archive):
    for number in range(20_001):
        archive.writestr(f"{number}.csv", "")


def repeated(byte, mebibytes):
    def fill(archive):
        with archive.open("results.csv", "w") as file:
            file.write(table([HEADER]).encode())
            for _ in range(mebibytes):
                file.write(byte * (1 << 20))

    return fill


def huge(archive):
    archive.writestr("results.csv", "x")
    archive.filelist[0].file_size = 3 << 30


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize(
    ("fill", "cause"),
    [
        (many_entries, "20,000 files"),
        (repeated(b"x", 20), "Line 2 is longer"),
        (repeated(b"\n", 40), "30,000,000 lines"),
        (huge, "2 GiB"),
    ],
)
def test_limits_hold_under_a_memory_cap(tmp_path, gold, fill, cause):
    import resource

    with zipfile.ZipFile(tmp_path / "s.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        fill(archive)

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    python(SCORE, gold, tmp_path / "s.zip", preexec_fn=cap).refused(cause)
