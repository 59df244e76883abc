"""`import --dev-share`, and what `import` says of Practice."""

import pandas as pd
import pytest
from tracked import COARSE, FINE, Tracked, posts

TRAIN = posts(400, 1).assign(hate=["yes"] * 40 + ["no"] * 360)


def sides(tracked, track):
    folder = tracked.folder / "data" / track / "practice"
    dev = pd.read_csv(folder / "test.csv").merge(pd.read_csv(folder / "gold.csv"))
    return pd.read_csv(folder / "train.csv"), dev


def test_it_is_stratified_and_keeps_copies_together(tmp_path):
    tracked = Tracked(tmp_path, coarse=COARSE)
    copies = TRAIN.assign(id=TRAIN["id"] + "b", text=TRAIN["text"].str.upper())
    out = tracked.take("coarse", "--dev-share", "0.2", train=pd.concat([TRAIN, copies])).ok().out
    assert "the 640 posts for training, and the 160 for development with their labels" in out
    train, dev = sides(tracked, "coarse")
    assert (dev["hate"] == "yes").sum() == 16
    assert set(train["text"].str.lower()).isdisjoint(dev["text"].str.lower())


def test_tracks_with_the_same_items_get_the_same_development_set(tmp_path):
    tracked = Tracked(tmp_path, coarse=COARSE, fine=FINE)
    for track in "coarse", "fine":
        tracked.take(track, "--dev-share", "0.1", "--new-ids", train=TRAIN).ok()
    first, second = (set(sides(tracked, track)[1]["text"]) for track in ("coarse", "fine"))
    assert first == second


def test_the_draw_cannot_be_repeated(tmp_path):
    drawn = []
    for name in "first", "second":
        tracked = Tracked(tmp_path / name, coarse=COARSE)
        tracked.take("coarse", "--dev-share", "0.2", train=TRAIN).ok()
        drawn.append(set(sides(tracked, "coarse")[1]["id"]))
    assert len(drawn[0] & drawn[1]) < 50


def test_ids_in_threads_give_a_test_set_away(tmp_path):
    threads = posts(500, 1).assign(id=range(500), hate=posts(100, 2)["hate"].repeat(5).to_numpy())
    sides = {"train": threads[threads["id"] % 5 != 3], "test": threads[threads["id"] % 5 == 3]}
    tracked = Tracked(tmp_path, coarse=COARSE)
    tracked.take("coarse", **sides).refused("the training id before a test id gives its hate 9")
    tracked.take("coarse", "--new-ids", **sides).ok()


def test_without_it_import_says_how_little_practice_gives(tmp_path):
    out = Tracked(tmp_path, coarse=COARSE).take("coarse", train=TRAIN).ok().out
    assert "Practice will give out 120 of the 400 posts" in out
    assert "--release train" in out


@pytest.mark.parametrize(
    ("share", "more", "words"),
    [
        ("10", {}, "between 0 and 1"),
        ("nan", {}, "between 0 and 1"),
        ("0.1", {"dev": posts(20, 2)}, "without --dev"),
        ("0.0001", {}, "leaves the development set empty"),
    ],
)
def test_mistakes(tmp_path, share, more, words):
    result = Tracked(tmp_path, coarse=COARSE).take(
        "coarse", "--dev-share", share, train=TRAIN, **more
    )
    result.refused(words, status=2)
