"""What a track takes from the shared keys, and where its folders are."""

import pytest
from support import as_bytes, dry_run, manifest, politicit, scores, unzip, write
from tracked import COARSE, FINE, Tracked, posts

import politicit as api


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    """Built from a synthetic sample. Tests must not change it."""
    made = Tracked(tmp_path_factory.mktemp("two"), coarse=COARSE | {"title": "Any hate"}, fine=FINE)
    made.configure(code_submissions=True)
    write(made.folder / "html/news.html", "<p>For all</p>")
    write(made.folder / "html/fine/news.html", "<p>For fine</p>")
    write(made.folder / "html/fine/kinds.html", "<p>Kinds</p>")
    made.run("sample", "--out", made.folder / "data").ok()
    made.bundle().ok()
    return made


def test_each_track_is_a_competition_of_its_own(two):
    coarse, fine = (two.folder / f"dist/{name}/codabench.zip" for name in ("coarse", "fine"))
    assert [manifest(zipped)["title"] for zipped in (coarse, fine)] == [
        "Hate - Any hate",
        "Hate - fine",
    ]
    assert manifest(fine)["leaderboards"][0]["columns"][0]["key"] == "mean_f1"
    assert b"For all" in unzip(coarse)["news.html"]
    assert b"For fine" in unzip(fine)["news.html"]
    assert ("kinds.html" in unzip(coarse), "kinds.html" in unzip(fine)) == (False, True)
    kit = unzip(unzip(fine)["practice_starting_kit.zip"])["competition.yaml"]
    assert b"hate" not in kit
    assert api.load_task(write(two.folder / "kit.yaml", kit)).label_columns == ["kind"]


def test_task_is_merged_key_by_key_and_other_keys_are_replaced(tmp_path):
    own = {"task": FINE["task"] | {"item": "pair", "test_sets": None}}
    tracked = Tracked(tmp_path, coarse={}, fine=own)
    shared = {"test_sets": {"column": "lang", "names": ["en", "it"]}}
    tracked.configure(task=tracked.keys["task"] | COARSE["task"] | shared)
    coarse, fine = (api.load_task(tracked.config, track=name) for name in ("coarse", "fine"))
    assert (coarse.item, coarse.label_columns, coarse.set_names) == ("post", ["hate"], ("en", "it"))
    assert (fine.item, fine.label_columns, fine.test_sets) == ("pair", ["kind"], None)
    assert fine.id_column == "id"


@pytest.mark.parametrize(
    ("tracks", "words"),
    [
        ({}, "needs 1 to 50 tracks"),
        ({"../up": COARSE}, "it becomes a folder"),
        ({"a_b": COARSE, "A-b": COARSE}, "spelt alike"),
        ({"a": COARSE | {"tracks": {"b": {}}}}, "cannot have tracks"),
        ({"a": COARSE, "b": FINE | {"titel": "x"}}, 'Did you mean "title"'),
        ({"a": COARSE | {"title": "x" * 95}}, "with the shared title"),
        ({"a": COARSE, "b": {}}, "Track b: "),
        ({"a": "text"}, "expected lines of the form"),
    ],
)
def test_mistakes(tmp_path, tracks, words):
    tracked = Tracked(tmp_path)
    tracked.configure(tracks=tracks)
    tracked.bundle().refused(words, status=2)


def test_a_command_for_one_track_needs_its_name(two, gold):
    two.run("score", gold, gold).refused("coarse, fine", "--track NAME", status=2)
    two.run("score", gold, gold, "--track", "course").refused('mean "coarse"', status=2)
    two.bundle("--track", "course").refused('mean "coarse"', status=2)
    politicit("score", gold, gold, "--track", "a").refused("has no `tracks`", status=2)
    with pytest.raises(api.PoliticitError, match="track=NAME"):
        api.load_task(two.config)


@pytest.mark.parametrize("folder", ["{}/", "all/{}/", "{}.ZIP"])
def test_one_zip_serves_all_tracks(two, tmp_path, folder):
    files = {"results.csv": "id,hate\n"}
    for track in "coarse", "Fine":
        table = {"results.csv": two.gold(track.lower())}
        if folder.endswith(".ZIP"):
            files[folder.format(track)] = table
        else:
            files[folder.format(track) + "results.csv"] = table["results.csv"]
    sent = write(tmp_path / "sent.zip", files)
    for track in "coarse", "fine":
        arguments = two.folder / f"data/{track}/evaluation", sent, "--track", track
        assert scores(*arguments, "--config", two.config)["mean_f1"] == 1
        assert f"not for the track {track}" in two.run("score", *arguments).err


@pytest.mark.parametrize("platform", ["codabench", "codalab"])
def test_a_zip_may_have_code_for_one_track_and_predictions_for_another(two, tmp_path, platform):
    model = "import fine.helper\nclass Model:\n def fit(self, t): pass\n"
    model += " def predict(self, t): return t[['id']].assign(kind='race')\n"
    files = {"coarse/results.csv": two.gold("coarse"), "metadata": "description: code"}
    files |= {"fine/model.py": model, "fine/fine/helper.py": ""}
    sent = write(tmp_path / "sent.zip", as_bytes(files))
    right = two.gold("fine").count("race")
    constant = right / (right + two.gold("fine").count("\n") - 1)  # Half of that class's F1.
    for track, score in ("coarse", 1), ("fine", constant):
        out = dry_run(two.folder / f"dist/{track}/{platform}.zip", sent, "--phase", "Evaluation")
        assert f"mean_f1 {score:.10f}" in out.ok().out


def test_a_run_for_another_track_is_never_scored(two, tmp_path):
    kit = unzip(unzip(two.folder / "dist/fine/codabench.zip")["practice_starting_kit.zip"])
    assert b"coarse" not in kit["competition.yaml"]
    config = "--config", write(tmp_path / "kit.yaml", kit["competition.yaml"])
    gold, files = two.folder / "data/fine/evaluation", {"coarse/results.csv": two.gold("fine")}
    politicit("score", gold, write(tmp_path / "a.zip", files), *config).refused("another track")
    files["mine/run.csv"] = two.gold("fine").replace("faith", "race")
    assert scores(gold, write(tmp_path / "b.zip", files), *config)["mean_f1"] < 0.5


def test_two_tracks_share_a_folder_and_one_may_come_later(tmp_path):
    tracked = Tracked(tmp_path, closed=COARSE, open=COARSE | {"data": "data/closed"}, late=FINE)
    tracked.take("closed", train=posts(60, 1), test=posts(30, 2)).ok()
    tracked.bundle().refused("Track late:", "is not a data folder", "--track", status=2)
    result = tracked.bundle("--track", "closed", "--data", tmp_path / "data/closed")
    result.refused("a subfolder for each track", status=2)
    assert not (tmp_path / "dist").exists()
    result = tracked.bundle("--track", "open", "--data", tmp_path / "data").ok()
    assert "not audited with the rest: late" in result.err
    assert [path.name for path in (tmp_path / "dist").iterdir()] == ["open"]
