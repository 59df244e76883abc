"""Who gets which file at which release, under every combination of the keys."""

import json
import re
import zipfile
from functools import lru_cache
from itertools import product

import pandas as pd
import pytest
from support import IMAGE_PYTHON, PLATFORMS, dry_run, leaves, manifest, python, unzip, write
from tracked import COARSE, FINE, Tracked, phases, posts

TRAIN, DEV, TEST = posts(200, 1), posts(40, 2), posts(40, 3)
SETS = {"train": TRAIN, "dev": DEV, "test": TEST}
RELEASES = ["practice", "train", "test", "labels"]
HIDDEN = ("reference_data", "scoring_program")


def timeline(*, practice=False, blind=True, post=False, dates=(-48, -24)):
    first, second, third = phases(*dates)
    return [
        first | {"private_labels": practice},
        second | {"blind": blind},
        third | {"private_labels": post},
    ]


def folder(path, *, dev=True, tracks=False, **keys):
    made = Tracked(path, main=COARSE, side=FINE)
    made.configure(phases=timeline(**keys), code_submissions=True)
    if not tracks:
        made.keys["task"] |= made.keys.pop("tracks")["main"]["task"]
        made.configure()
    for track in ("main", "side") if tracks else ("",):
        made.take(track, train=TRAIN, test=TEST, **({"dev": DEV} if dev else {})).ok()
    return made


@lru_cache(maxsize=1000)
def rows_in(file, name, what):
    table = SETS[name]
    cells = table["text"] if what == "texts" else table["id"] + "," + table["hate"]
    return sum(cell.encode() in file for cell in cells.tolist())


def held(contents):
    """Which sets' texts and labels these files have whole, judged by the tables' own rows."""
    found = set()
    for name, table in SETS.items():
        for what in "texts", "labels":
            number = max(rows_in(file, name, what) for file in [b"", *contents])
            if number == len(table):
                found.add(f"{name} {what}")
            else:  # Only training has a part that comes sooner. A sample run is right by chance.
                assert name == "train" or number <= (0.75 * len(table) if what == "labels" else 0)
    return found


@pytest.mark.parametrize(
    ("dev", "practice", "blind", "post", "tracks"),
    [keys for keys in product([False, True], repeat=5) if keys[0] or not keys[1]],
)
def test_each_release_holds_exactly_what_is_due(tmp_path, dev, practice, blind, post, tracks):
    made = folder(tmp_path, dev=dev, practice=practice, blind=blind, post=post, tracks=tracks)
    for level, release in enumerate(RELEASES):
        made.bundle("--release", release, *(["--track", "main"] if tracks else [])).ok()
        due = {
            "train texts": dev or level >= 1,
            "train labels": dev or level >= 1,
            "dev texts": dev,
            "dev labels": dev and (level >= 2 or not practice),
            "test texts": level >= 2,
            "test labels": level == 3 and not post,
        }
        scorers = {
            "practice": {"dev labels"} if dev else set(),
            "evaluation": {"test labels"}
            if due["test labels"] or (level >= 2 and not blind)
            else set(),
            "post_evaluation": {"test labels"} if level == 3 else set(),
        }
        for platform in PLATFORMS:
            bundle = tmp_path / "dist" / ("main" if tracks else "") / f"{platform}.zip"
            public, hidden = set(), {phase: set() for phase in scorers}
            for name, content in leaves(bundle.read_bytes()):
                owner = re.match(rf"(\w+)_({'|'.join(HIDDEN)})", name)
                if not name.endswith(".py"):
                    (hidden[owner[1]] if owner else public).add(content)
            assert held(public) == {what for what, is_due in due.items() if is_due}
            assert {phase: held(contents) for phase, contents in hidden.items()} == scorers
            page = unzip(bundle)["data.html"].decode()
            assert (">Development<" in page) == due["dev labels"]
            assert (">Test<" in page) == due["test labels"]


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """Both keys, built for the first day. Tests must not change it."""
    made = folder(tmp_path_factory.mktemp("private"), practice=True, post=True)
    made.printed = made.bundle().ok().out
    return made


def test_a_private_phase_is_guarded_like_a_live_one(private, tmp_path):
    listed = manifest(private.folder / "dist/codabench.zip")["phases"]
    assert [phase["max_submissions_per_day"] for phase in listed] == [5, 0, 5]
    assert re.search(r"labels +held back +- +evaluation/gold.csv", private.printed)
    assert re.search(r"test +held back +practice/gold.csv, evaluation/test.csv", private.printed)
    page = unzip(private.folder / "dist/codabench.zip")["data.html"].decode()
    assert re.search(r"evaluation/: gold.csv</td><td[^>]*>never", page)
    assert "never gets the private gold" in (private.folder / "dist/later/CHECKLIST.md").read_text()

    reference = private.folder / "dist/parts/codabench/practice_reference_data_gold.zip"
    run = write(tmp_path / "run.csv", DEV.to_csv(index=False))
    out = private.run("score", reference, run, tmp_path / "out").ok().out
    assert re.search(r"reference:\w{4}\|", out)
    assert "Precision" not in (tmp_path / "out/detailed_results.html").read_text()


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_dry_run_plays_it(private, tmp_path, platform):
    runs = [write(tmp_path / f"{n}.csv", t.to_csv(index=False)) for n, t in enumerate([DEV, TEST])]
    bundle = private.folder / f"dist/{platform}.zip"
    lines = re.findall(r"  (\S+) +\d.csv +mean_f1 (\d)", dry_run(bundle, *runs).ok().out)
    assert lines == [
        ("Practice", "1"),
        ("Practice", "1"),
        ("Evaluation", "0"),
        ("Post-evaluation", "1"),
    ]
    code = write(tmp_path / "code.zip", {"model.py": "", "metadata": "description: code"})
    dry_run(bundle, code, "--phase", "Post-evaluation").refused("takes no code")


def test_the_kit_works_on_the_first_day(private, tmp_path):
    kit = private.folder / "dist/parts/codabench/practice_starting_kit.zip"
    zipfile.ZipFile(kit).extractall(tmp_path)
    assert not (tmp_path / "practice/gold.csv").exists()
    first_block = (tmp_path / "README.md").read_text().split("```")[1]
    for command in re.findall(r"^python (.*)", first_block, re.MULTILINE):
        python(*command.split(), exe=IMAGE_PYTHON, cwd=tmp_path).ok()
    private.run("score", private.folder / "data/practice", tmp_path / "submission.zip").ok()

    cells = json.loads((tmp_path / "notebook.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    script = "\n".join(cell for cell in code if "crossval" not in cell)
    assert "mean_f1" in python("-c", script, exe=IMAGE_PYTHON, cwd=tmp_path).ok().out
    assert set(pd.read_csv(tmp_path / "mistakes.csv")["id"]) < set(TRAIN["id"])


def test_private_gold_is_searched_for(tmp_path):
    made = folder(tmp_path, practice=True, post=True)
    write(tmp_path / "html/news.html", DEV[["id", "hate"]].to_html())
    made.bundle("--release", "train").refused("news.html")
    made.bundle("--release", "test").ok()
    write(tmp_path / "html/news.html", TEST[["id", "hate"]].to_html())
    made.bundle("--release", "labels").refused("news.html")


def test_rank_counts_no_class_of_private_gold_outside_its_private_folder(tmp_path):
    made, out = folder(tmp_path), tmp_path / "results"
    write(tmp_path / "runs/ada.csv", TEST.assign(hate="no").to_csv(index=False))
    for post in False, True:
        made.configure(phases=timeline(post=post))
        made.run("rank", tmp_path / "runs", "--out", out).ok()
        page = (out / "ranking.html").read_text()
        assert ("Confusion" in page, ">Test<" in page) == (not post, not post)
        assert (out / "confusion.pdf").exists() == (not post)
        paper = "".join(path.read_text() for path in [*out.glob("*.tex"), *out.glob("b*/*/*.tex")])
        assert ("tab:confusion" in paper, "& Test" in paper) == (not post, not post)
        assert "Training" in (out / "labels.tex").read_text()
    assert {"confusion.pdf", "labels.tex"} < {path.name for path in (out / "private").iterdir()}
    assert re.search(r"reference:\w{4}\|", (out / "ranking.json").read_text())


@pytest.mark.parametrize(
    ("index", "keys", "words"),
    [
        (
            0,
            {"private_labels": True, "max_submissions_per_day": "unlimited"},
            "cannot be unlimited",
        ),
        (2, {"private_labels": True, "max_submissions_per_day": 0}, "cannot be unlimited"),
        (1, {"private_labels": True}, "move the key to the last phase"),
        (0, {"private_labels": True}, "needs a development set"),
    ],
)
def test_mistakes(tmp_path, index, keys, words):
    made = folder(tmp_path, dev=False)
    made.keys["phases"][index] |= keys
    made.configure()
    made.bundle().refused(words, status=2)


def test_a_private_development_set_is_audited_like_a_test_set(tmp_path):
    made = Tracked(tmp_path, main=COARSE)
    sides = {"train": TRAIN, "dev": posts(120, 2).sort_values("hate").assign(id=range(120))}
    made.take("main", **sides).ok()
    made.configure(phases=timeline(practice=True), data="data")
    made.bundle().refused("practice/test.csv: the labels can be told from the sorted ids")


@pytest.mark.parametrize(
    ("side", "words"),
    [
        (timeline(post=True), "practice/test.csv: 40 of 40 texts have labels in the track side"),
        (timeline(practice=True), "side would publish its gold for test texts of main"),
        (timeline(practice=True, post=True, dates=(-72, -24)), "still scores the same items"),
    ],
)
def test_no_track_gives_out_what_another_keeps_private(tmp_path, side, words):
    made = folder(tmp_path, practice=True, post=True, tracks=True)
    made.configure("side", phases=side)
    made.bundle().refused(words)
