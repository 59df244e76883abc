"""A subtask or a test set is entered whole or not at all."""

import pandas as pd
import pytest
from support import politicit, scores, task_file, write

import politicit as api

SUBTASKS = {"irony": {"labels": [0, 1]}, "mood": {"columns": ["joy", "fear"]}}
SETS = {"column": "lang", "names": ["ts", "twi"]}
GOLD = "id,irony,joy,fear,lang\n1,0,1,0,ts\n2,1,0,1,ts\n3,0,1,1,twi\n4,1,0,0,twi\n"
TS, TWI = "id,irony,joy,fear\n1,0,1,0\n2,1,0,1\n", "id,irony,joy,fear\n3,0,1,1\n4,1,0,0\n"
TWI_IN_JSON = '{"id":3,"irony":0,"joy":1,"fear":1}\n{"id":4,"irony":1,"joy":0,"fear":0}\n'
ALL = {"irony_f1_ts", "irony_f1_twi", "mood_f1_ts", "mood_f1_twi"}


def inputs(folder, content, gold=GOLD, partial=True):
    config = task_file(folder, SUBTASKS, test_sets=SETS, partial_entries=partial)
    run = write(folder / ("r.zip" if isinstance(content, dict) else "r.csv"), content)
    return write(folder / "gold.csv", gold), run, "--config", config


@pytest.mark.parametrize(
    ("content", "entered"),
    [
        (GOLD, ALL),
        (TS, {"irony_f1_ts", "mood_f1_ts"}),
        ("id,irony\n1,0\n2,1\n3,0\n4,1\n", {"irony_f1_ts", "irony_f1_twi"}),
        ("id,irony,joy,fear\n1,0,,\n2,1,,\n3,,1,1\n4,,0,0\n", {"irony_f1_ts", "mood_f1_twi"}),
        ("id,irony,irony_prob\n1,0,.1\n2,1,.9\n", {"irony_f1_ts"}),
        ({"ts.csv": TS, "run/pred_TWI.tsv": TWI.replace(",", "\t")}, ALL),
        ({"twi.csv": TWI}, {"irony_f1_twi", "mood_f1_twi"}),
        ({"irony_ts.csv": TS, "mood_twi.csv": TWI}, {"irony_f1_ts", "mood_f1_twi"}),
        ({"ts/results.csv": TS, "twi/results.csv": TWI}, ALL),
        ({"ts.csv": TS, "twi.json": TWI_IN_JSON}, ALL),
        ("id,joy,fear,irony_prob\n1,1,0,.1\n2,0,1,.9\n", {"mood_f1_ts"}),
    ],
)
def test_what_is_entered_is_scored_and_the_rest_is_zero(tmp_path, content, entered):
    found = scores(*inputs(tmp_path, content))
    assert {key: found[key] for key in ALL} == {key: float(key in entered) for key in ALL}
    assert found["mean_f1"] == len(entered) / 4
    out = politicit("score", *inputs(tmp_path, content), tmp_path / "out").ok().out
    for text in (out, (tmp_path / "out/detailed_results.html").read_text()):
        assert ("Not entered:" in text) == (entered != ALL)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,irony\n1,0\n2,\n", "irony has no label in 1 row in the test set ts, first on line 3"),
        ("id,irony\n1,0\n2,1\n3,0\n", "1 of 4 posts have no prediction"),
        ("id,joy\n1,0\n2,1\n", "fear has no label in 2 rows"),
        ("id,irony\n1,\n2,\n", "enters no subtask"),
        ("id,ironie,joy,fear\n1,0,1,0\n2,1,0,1\n", 'there is a column "ironie"'),
        ("id,irony,irony_prediction,joy,fear\n1,,0,1,0\n2,,1,0,1\n", '"irony_prediction"'),
        ("id,irony\n1,\n1,0\n2,1\n", "disagree"),
        ({"ts.csv": TWI, "twi.csv": TS}, "ts.csv: id: unknown ids"),
        ({"ts.csv": TS, "old_ts.csv": TS}, "named after the same part"),
        ({"results.csv": TS, "results_twi.csv": TWI}, '"results_twi.csv" seems to be for'),
        ({"results.csv": TS, "more/others.csv": TWI}, '"more/others.csv" seems to be for'),
        ({"ts.txt": TS, "twi.txt": "3,0,1,1\n4,1,0,0\n"}, '"twi.txt" seems to be for'),
        ({"results.csv": TS, "twi.zip": {"results.csv": TWI}}, '"twi.zip" seems to be for'),
        ("id,irony,mood\n1,0,0.4\n2,1,fear\n", "in this order: joy, fear"),
        ("id,irony,moods\n1,0,joy\n2,1,fear\n", "rename it to mood"),
    ],
)
def test_refusals_do_not_depend_on_the_gold(tmp_path, content, cause):
    first = politicit("score", *inputs(tmp_path, content)).refused(cause)
    other = GOLD.replace(",0,", ",1,")
    assert politicit("score", *inputs(tmp_path, content, other)).err == first.err


def test_without_the_key_everything_is_needed(tmp_path):
    politicit("score", *inputs(tmp_path, TS, partial=False)).refused("2 of 4 posts")
    halves = {"irony_ts.csv": TS, "twi.csv": TWI}
    politicit("score", *inputs(tmp_path, halves, partial=False)).refused("no table for mood: ts")
    assert scores(*inputs(tmp_path, {"ts.csv": TS, "twi.csv": TWI}, partial=False))["mean_f1"] == 1


def test_a_frame_with_missing_values(tmp_path):
    gold, run, _, config = inputs(tmp_path, "id,irony,joy,fear\n1,0,,\n2,1,,\n3,,1,1\n4,,0,0\n")
    assert api.score(pd.read_csv(gold), pd.read_csv(run), config).mean == 0.5


def test_other_files_are_named_and_pack_drops_no_table(tmp_path):
    files = {"results.csv": TS, "dev.csv": "id,irony\n8,0\n", "twi.md": "Not tried."}
    assert "Not read: dev.csv, twi.md." in politicit("score", *inputs(tmp_path, files)).ok().err
    gold, run, *config = inputs(tmp_path, {"results.csv": TS, "results_twi.csv": TWI})
    options = "--test", gold, "--out", tmp_path / "s.zip", *config
    politicit("pack", run, *options).refused("results_twi.csv")


def test_the_output_leads_with_what_was_entered(tmp_path):
    out = politicit("score", *inputs(tmp_path, "id,irony\n1,0\n2,1\n"), tmp_path / "o").ok().out
    assert out.splitlines()[1].split() == ["irony:", "ts", "1.000000"]
    page = (tmp_path / "o/detailed_results.html").read_text()
    assert 'irony: ts: macro-F1</h1><p class="headline">1.000000' in page
    assert "The leaderboard score is 0.250000" in page
