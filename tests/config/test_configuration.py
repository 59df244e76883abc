from datetime import datetime

import pytest
from support import CONFIG, SAMPLE, built, configured, manifest, politicit, write


def bundle_with(folder, *replacements):
    text = CONFIG.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    config = write(folder / "competition.yaml", text)
    return politicit("bundle", "--config", config, "--data", SAMPLE, "--out", folder / "dist")


def test_every_mistake_is_reported_at_once_with_its_key(tmp_path):
    bundle_with(
        tmp_path,
        ("docker_image:", "docker_imag:"),
        ("start: 2023-05-02", "start: 2023-05-01"),
        ("title: Ideology (binary)", "title: " + "x" * 37),
        ("[female, male]", "[female, male, Male]"),
        ("moderate_right: right,", "moderate_right: rigth,"),
        ("max_submissions: 10\n", "max_submissions: ten\n"),
        ("Europe/Rome", "Europe/Roma"),
        ("counted_run: last", "counted_run: last\ncounted_run: first"),
        ("min_tweets", "min_tweet"),
    ).refused(
        "10 problems",
        'docker_imag (line 9): unknown key.\n    Did you mean "docker_image"?',
        "phases[1].start",
        "task.subtasks.ideology_binary (line 26): the leaderboard title",
        '"Male" is listed twice',
        'Did you mean "right"?',
        "phases[1].max_submissions",
        '"Europe/Rome"',
        "given twice",
        "corpus.min_tweet",
        status=2,
    )
    assert not (tmp_path / "dist").exists()


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2023-05-19", "2023-05-19 21:59:59"),
        ('"2023-05-19"', "2023-05-19 21:59:59"),
        ("19/05/2023", "2023-05-19 21:59:59"),
        ("19 May 2023", "2023-05-19 21:59:59"),
        ("2023/05/12", "2023-05-12 21:59:59"),
        ("2023-05-19 18:30", "2023-05-19 16:30:00"),
        ("2023-05-19T18:30:15Z", "2023-05-19 18:30:15"),
        ("2023-05-19T18:30:00-03:00", "2023-05-19 21:30:00"),
        ("2023-05-19 18:30 UTC+1", "2023-05-19 17:30:00"),
        ("2023-05-18 23:59 AoE", "2023-05-19 11:59:00"),
        ("2023-05-20 00:00", "2023-05-19 21:59:59"),
        ("2023-05-18 UTC-12", "2023-05-19 11:59:59"),
        ("2023-05-18 AoE", "2023-05-19 11:59:59"),
        ("2023-05-18 11.59 pm", "2023-05-18 21:59:00"),
    ],
)
def test_a_deadline_means_the_same_on_both_platforms(tmp_path, typed, utc):
    bundle_with(tmp_path, ("end: 2023-05-19", f"end: {typed}")).ok()
    assert manifest(tmp_path / "dist/codabench.zip")["phases"][1]["end"] == utc
    following = manifest(tmp_path / "dist/codalab.zip")["phases"][3]
    assert (following["start_date"] - datetime.fromisoformat(utc)).total_seconds() == 1
    assert (following["max_submissions"] == 0) == (utc != "2023-05-19 21:59:59")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/02/2023", "day first or month first"),
        ("February 2023", "a day"),
        ("2023-02-30", "not a date"),
        ("2023-03-26 02:30", "daylight saving"),
        ("2023-02-07 10:00 CST", "abbreviation"),
        ("2023-02-07 23:59 CET+1", "no clear time zone"),
        ("Monday 7 February 2023", "is a Tuesday"),
        ("2023-05-03", "not after the start"),
    ],
)
def test_an_unclear_date_is_not_guessed(tmp_path, typed, cause):
    bundle_with(tmp_path, ("start: 2023-02-07", f"start: {typed}")).refused(cause, status=2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "task"),
        ("a: [", "not valid YAML"),
        ("- a", "key: value"),
        (b"\xff", "UTF-8"),
        ("[" * 5000, "YAML"),
    ],
)
def test_a_file_that_is_no_configuration(tmp_path, gold, content, cause):
    config = write(tmp_path / "c.yaml", content)
    politicit("score", gold, gold, "--config", config).refused(cause, status=2)


def test_quotas_and_leaderboards(dist):
    codabench, codalab = manifest(dist / "codabench.zip"), manifest(dist / "codalab.zip")
    assert [phase["max_submissions"] for phase in codabench["phases"]] == [100, 10, 0]
    assert [phase["max_submissions"] for phase in codalab["phases"].values()] == [100, 10, 999_999]
    board = codabench["leaderboards"][0]
    assert board["submission_rule"] == "Force_Last"
    assert {"key": "mean_f1", "index": 0, "precision": 6}.items() <= board["columns"][0].items()
    first = next(iter(codalab["leaderboard"]["columns"].items()))
    assert (first[0], first[1]["selection_default"], first[1]["numeric_format"]) == (
        "mean_f1",
        1,
        6,
    )


@pytest.mark.parametrize(("blind", "rule"), [(True, "Force_Last"), (False, "Force_Best")])
def test_the_board_keeps_the_best_only_where_it_can_know_it(tmp_path, blind, rule):
    dist = built(tmp_path, counted_run="best", change=lambda c: c["phases"][1].update(blind=blind))
    assert manifest(dist / "codabench.zip")["leaderboards"][0]["submission_rule"] == rule
    assert "best valid submission" in (dist / "preview.html").read_text()


def test_a_logo_that_codabench_rejects(tmp_path):
    write(tmp_path / "logo.svg", "<svg/>")
    config = configured(tmp_path, image="logo.svg")
    politicit("bundle", "--config", config, "--out", tmp_path / "d").refused("PNG", status=2)
