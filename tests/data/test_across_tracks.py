"""The audit across tracks, and the search for one track's gold in another's files."""

import shutil

import pandas as pd
import pytest
from support import read, write
from tracked import COARSE, FINE, Tracked, phases, posts

TRAIN, TEST = posts(80, 1), posts(120, 2)
PAIRS = {"task": FINE["task"] | {"context_columns": ["other"]}}


@pytest.fixture
def tracked(tmp_path):
    made = Tracked(tmp_path, coarse=COARSE, fine=FINE)
    made.take("coarse", train=TRAIN, test=TEST).ok()
    return made


def test_the_same_items_on_the_same_sides_pass_and_the_gold_waits_for_both(tracked):
    tracked.take("fine", "--new-ids", train=TRAIN, test=TEST).ok()
    tracked.configure(phases=phases(-48, -24))
    tracked.configure("fine", phases=phases(-48, 24))
    assert "The gold waits until" in tracked.bundle("--release", "test").ok().out
    result = tracked.bundle("--release", "labels", "--track", "coarse")
    result.refused("shares test texts with the track fine", status=2)
    tracked.configure("fine", phases=phases(-48, -1))
    tracked.bundle("--release", "labels").ok()


def test_the_same_ids_for_other_texts_mean_nothing(tracked):
    train, test = posts(80, 3).assign(id=TEST["id"][:80]), posts(80, 4).assign(id=TRAIN["id"])
    tracked.take("fine", train=train, test=test).ok()
    tracked.configure(phases=phases(-48, -24))
    tracked.configure("fine", phases=phases(24, 48))
    assert "waits until" not in tracked.bundle("--release", "labels", "--track", "coarse").ok().out


@pytest.mark.parametrize("column", ["text", "other"])
def test_secret_items_in_another_tracks_training_set(tracked, column):
    tracked.configure("fine", **PAIRS)
    train = posts(80, 3).assign(other=posts(80, 5)["text"])
    train.loc[:9, column] = TEST["text"][:10].str.upper()
    sides = {"train": train, "test": posts(40, 4).assign(other=posts(40, 6)["text"])}
    tracked.take("fine", **sides).refused("10 of 120 texts", "--drop-repeats")
    assert not (tracked.folder / "data/fine").exists()
    assert "Dropped 10 training rows" in tracked.take("fine", "--drop-repeats", **sides).ok().err
    tracked.bundle().ok()


def test_the_track_that_was_imported_first_is_imported_again(tracked):
    test = pd.concat([posts(40, 4), TRAIN[:10]])
    result = tracked.take("fine", "--drop-repeats", train=posts(80, 3), test=test).ok()
    assert "Remove the data folder of coarse" in result.err
    tracked.bundle("--track", "coarse").refused("Track fine", "labels in the track coarse")

    withdrawn = write(
        tracked.folder / "data/fine/evaluation/withdrawn.csv",
        TRAIN[["id"]][:10].to_csv(index=False),
    )
    tracked.bundle("--track", "coarse").ok()
    withdrawn.unlink()
    shutil.rmtree(tracked.folder / "data/coarse")
    tracked.take("coarse", "--drop-repeats", train=TRAIN, test=TEST).ok()
    assert len(read(tracked.folder / "data/coarse/evaluation/train.csv")) == 1 + 70
    tracked.bundle().ok()


@pytest.mark.parametrize(("target", "passes"), [("tax", False), ("war", True)])
def test_the_same_text_with_another_context_is_another_item(tmp_path, target, passes):
    tracked = Tracked(tmp_path, coarse=COARSE, fine=FINE)
    tracked.configure(task=tracked.keys["task"] | {"context_columns": ["target"]})
    tracked.take("coarse", train=TRAIN.assign(target="tax"), test=TEST.assign(target="tax")).ok()
    result = tracked.take(
        "fine", train=TEST.assign(target=target), test=posts(40, 4).assign(target="tax")
    )
    assert (result.status == 0) == passes


POSITIVE = TEST[TEST["hate"] == "yes"]
TWINS = [f"{number * 7919 % 1009}x" for number in range(len(POSITIVE))]
IN_LABEL_ORDER = TEST.sort_values("hate").assign(id=range(1000, 1120))


@pytest.mark.parametrize(
    ("keys", "test", "clue"),
    [
        (FINE, POSITIVE, '100% of those have hate "yes", against 0% of the rest'),
        (FINE, pd.concat([TEST, POSITIVE.assign(id=TWINS)]), "100% of those"),
        (FINE, IN_LABEL_ORDER, "the sorted ids"),
        (PAIRS, TEST.assign(other=TEST["hate"]), "other all but determines hate"),
    ],
)
def test_a_test_set_that_tells_of_another_must_open_after_it(tracked, keys, test, clue):
    tracked.configure("fine", **keys)
    tracked.take("fine", train=TRAIN.assign(other="no"), test=test).ok()
    tracked.bundle().refused(
        "track fine tells of the labels of coarse", clue, "`phases` of its own"
    )
    tracked.configure("fine", phases=phases(48.1, 72))
    tracked.bundle("--track", "fine").ok()


def test_how_much_of_a_cluster_is_there_may_tell(tmp_path):
    tracked = Tracked(tmp_path, coarse=COARSE, fine=FINE)
    more = TEST.assign(text=posts(120, 7)["text"])
    tracked.take("coarse", train=TRAIN, test=pd.concat([TEST, more])).ok()
    tracked.take("fine", train=TRAIN, test=pd.concat([TEST, more[more["hate"] == "yes"]])).ok()
    tracked.bundle().refused("track fine tells of the labels of coarse")


def test_a_column_of_the_same_name_may_tell(tmp_path):
    def with_parts(keys, *names):
        return {"task": keys["task"] | {"test_sets": {"column": "part", "names": list(names)}}}

    keys = {"coarse": with_parts(COARSE, "en", "ar"), "fine": with_parts(FINE, "no", "yes")}
    tracked = Tracked(tmp_path, **keys)
    tracked.take(
        "coarse", train=TRAIN.assign(part="en"), test=TEST.assign(part=["en", "ar"] * 60)
    ).ok()
    tracked.take("fine", train=TRAIN.assign(part="no"), test=TEST.assign(part=TEST["hate"])).ok()
    tracked.bundle().refused("part there all but determines hate")


def test_tracks_may_share_their_prompts(tmp_path):
    tracked = Tracked(tmp_path)
    for seed, (track, column) in enumerate({"a": "answer", "b": "comment"}.items()):
        tracked.configure(track, task=COARSE["task"] | {"context_columns": [column]})
        sides = {"train": posts(200, 10 + seed), "test": posts(100, 20 + seed)}
        for table in sides.values():
            table[column], table["text"] = table["text"], [f"Why {n % 10}?" for n in table.index]
        tracked.take(track, **sides).ok()
    tracked.bundle("--track", "a").ok()


def test_a_random_part_of_a_test_set_tells_nothing(tracked):
    tracked.take("fine", train=TRAIN, test=TEST.sample(60, random_state=0)).ok()
    tracked.bundle("--track", "fine").ok()


def test_a_share_is_judged_within_each_test_set(tmp_path):
    """The second track is in English only, where hate is far commoner."""
    keys = {"task": COARSE["task"] | {"test_sets": {"column": "lang", "names": ["en", "it"]}}}
    tracked = Tracked(tmp_path, coarse=keys, fine=FINE)
    is_english = (TEST["hate"] == "yes") ^ (TEST.index % 6 == 0)
    test = TEST.assign(lang=is_english.map({True: "en", False: "it"}))
    tracked.take("coarse", train=TRAIN.assign(lang=["en", "it"] * 40), test=test).ok()
    tracked.take("fine", train=TRAIN, test=TEST[is_english]).ok()
    tracked.bundle("--track", "fine").ok()


def test_one_tracks_gold_is_searched_for_in_anothers_pages(tracked):
    tracked.take("fine", train=posts(80, 3), test=posts(40, 4)).ok()
    write(tracked.folder / "html/fine/news.html", TEST[["id", "hate"]].to_html())
    tracked.bundle("--track", "coarse").ok()
    tracked.bundle().refused("Track fine:", "news.html", "of the track coarse")
    tracked.configure("fine", phases=phases(-48, -24))
    tracked.bundle("--track", "fine", "--release", "labels").refused("of the track coarse")
    tracked.configure(phases=phases(-48, -24))
    tracked.bundle("--track", "fine", "--release", "labels").refused("of the track coarse")
    tracked.bundle("--release", "labels").ok()
