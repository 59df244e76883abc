"""Public files with known answers. They stay outside the project: see docs/benchmarks.md."""

import json
import shutil

import pytest
import yaml
from support import (
    CONFIG,
    PLATFORMS,
    REAL,
    ROOT,
    built,
    configured,
    dry_run,
    needs_real_data,
    politicit,
    read,
    scores,
    write,
)

from politicit.corpus.language import load_language
from politicit.corpus.words import bare

pytestmark = needs_real_data
IT, ES22, ES23 = REAL / "politicit", REAL / "politices2022", REAL / "politices2023"
POLITICES = ROOT / "examples/politices2022.yaml"


@pytest.fixture
def es23(tmp_path):
    text = POLITICES.read_text().replace("[journalist,", "[celebrity, journalist,")
    return write(tmp_path / "es23.yaml", text)


def without_implies(config, folder):
    content = yaml.safe_load(config.read_text())
    del content["task"]["subtasks"]["ideology_multiclass"]["implies"]
    return write(folder / "free.yaml", yaml.safe_dump(content, sort_keys=False))


def test_politicit_scores(tmp_path):
    expected = [0.673289129085043, 0.6764127324749643, 0.7927262313860253, 0.5507284233941396]
    found = scores(IT / "test.csv", IT / "results.csv")
    assert list(found.values()) == pytest.approx(expected, abs=1e-12)
    runs = IT / "bert_res_it.csv", IT / "xlm_res_it.csv"
    free = scores(*runs, "--config", without_implies(CONFIG, tmp_path))
    assert free["mean_f1"] == pytest.approx(0.8083610556031932, abs=1e-12)
    assert "disagree in 9 clusters" in politicit("check", runs[1], "--test", runs[0]).ok().err


def test_politices_2022():
    results = ES22 / "starter_results.csv", "--config", POLITICES
    mean = scores(ES22 / "development_test.csv", *results)["mean_f1"]
    assert mean == pytest.approx(0.4237901739643226, abs=1e-12)
    politicit("score", ES22 / "development.csv", *results).refused('"@user341" on lines', status=2)


def test_politices_2023(tmp_path, es23):
    def score(name):
        return politicit(
            "score", ES23 / "results.csv", ES23 / name, "--config", without_implies(es23, tmp_path)
        )

    assert "1.000000" in score("results.zip").ok().out
    assert "into 547 clusters" in score("results_per_tweet.csv").ok().err
    score("bad_spanish_header.csv").refused("genero", "profesion", "moderated_left")
    score("bad_integer_codes.csv").refused("integer codes", '"ideology_multiclass" is missing')
    score("bad_two_clusters.csv").refused("545 of 547")


def test_import_bundle_and_rehearse(tmp_path):
    politicit(
        "import", "--train", IT / "train.csv", "--test", IT / "test.csv", "--out", tmp_path / "d"
    ).ok()
    dist = built(tmp_path, "--data", tmp_path / "d", "--release", "labels")
    for platform in PLATFORMS:
        lines = dry_run(dist / f"{platform}.zip", IT / "results.csv").ok().out.splitlines()
        assert any("Post-evaluation" in line and "0.6732891291" in line for line in lines)
        assert not any("Practice" in line for line in lines)


def test_the_audit_only_notes_the_tweet_that_politices_repeats(tmp_path, es23):
    pair = "--train", ES23 / "development.csv", "--test", ES23 / "development_test.csv"
    politicit("import", *pair, "--out", tmp_path / "d", "--config", es23).ok()
    config = configured(tmp_path, data="d", task=yaml.safe_load(es23.read_text())["task"])
    result = politicit("bundle", "--config", config, "--out", tmp_path / "dist").ok()
    assert "of 3,600 texts are in training too" in result.err


def test_the_official_practice_files_are_stopped(tmp_path):
    for side in ("practice", "evaluation"):
        write(
            tmp_path / side / "test.csv",
            [[row[0], row[-1]] for row in read(IT / "development.csv")],
        )
        shutil.copy(IT / "development.csv", tmp_path / side / "train.csv")
        shutil.copy(IT / "development_test.csv", tmp_path / side / "gold.csv")
    politicit("bundle", "--data", tmp_path, "--out", tmp_path / "dist").refused(
        "48 ids", "row order"
    )


def test_svm_beats_the_plain_svm(tmp_path, es23):
    for config, train, test, target in [
        (CONFIG, IT / "train.csv", IT / "test.csv", 0.703),
        (es23, ES23 / "development.csv", ES23 / "development_test.csv", 0.756),
    ]:
        out = tmp_path / "results.csv"
        politicit(
            "baseline", "svm", "--train", train, "--test", test, "--out", out, "--config", config
        ).ok()
        assert scores(test, out, "--config", config)["mean_f1"] > target


def test_the_language_filter():
    detect = load_language("it").detect

    def kept(path):
        texts = [row[-1] for row in read(path)[1:]]
        return sum(detect(bare(text)) == "it" for text in texts) / len(texts)

    assert kept(IT / "train.csv") >= 0.97
    assert kept(ES23 / "development.csv") <= 0.01


def test_ironita_ranking(tmp_path):
    task = "task: {id_column: id, id_aliases: [idtwitter], subtasks: {irony: {labels: [0, 1]}}}"
    options = "--config", write(tmp_path / "task.yaml", task), "--out", tmp_path
    politicit(
        "rank", REAL / "ironita2018/runs", "--gold", REAL / "ironita2018/gold.csv", *options
    ).ok()
    teams = {t["team"]: t for t in json.loads((tmp_path / "ranking.json").read_text())["teams"]}
    published = {
        "ItaliaNLP_1_c": 0.731,
        "ItaliaNLP_2_c": 0.713,
        "UNIBA_1_c": 0.710,
        "UNITOR_2_u": 0.700,
        "Aspie96_1_c": 0.695,
        "baseline-random_1_c": 0.505,
        "venses-itgetarun_1_c": 0.470,
    }
    found = [(name, round(team["mean_f1"], 3)) for name, team in teams.items() if name in published]
    assert found == list(published.items())
    assert (len(teams), teams["ItaliaNLP_1_c"]["rank"]) == (19, 1)
    assert teams["UNIBA_1_c"]["rank"] == teams["UNIBA_2_c"]["rank"]
    assert teams["UNIBA_1_c"]["p"]["UNIBA_2_c"] == 1


EXPORTS = REAL.parent / "platforms/exports"
needs_exports = pytest.mark.skipif(not EXPORTS.is_dir(), reason="the exports are not there")


def ranked(folder, *inputs):
    result = politicit("rank", *inputs, "--gold", IT / "test.csv", "--out", folder)
    if result.status == 0:
        teams = json.loads((folder / "ranking.json").read_text())["teams"]
        result.means = {team["team"]: round(team["mean_f1"], 6) for team in teams}
    return result


@needs_exports
@pytest.mark.parametrize("name", ["at-deadline", "backdated"])
def test_codabenchs_own_exports(tmp_path, name):
    root = EXPORTS / "codabench"
    files = root / name / "bulk_submissions.zip", root / "at-deadline/10_output.zip"
    options = "--submissions", root / name / "download.csv", "--config", root / "competition.yaml"
    means = ranked(tmp_path, *files, *options).ok().means
    assert list(means.values()) == [0.756360, 0.673289, 0.570050, 0.552749]


@needs_exports
def test_codalabs_own_exports(tmp_path):
    def inputs(name):
        root = EXPORTS / "codalab" / name
        return root / "results.zip", "--config", root / "competition.yaml"

    assert ranked(tmp_path, *inputs("live-best")).ok().means == {"alice": 0.673289}
    for name in ("submissions.json", "results_complete.csv"):
        listed = "--submissions", EXPORTS / "codalab/at-deadline" / name
        ranked(tmp_path, *inputs("at-deadline"), *listed).refused('"gina"', '"Duo"', status=2)
    choices = ["Team Duo  - 1 submission.zip#2", "Team Pair  - 2 submission.zip"]
    means = ranked(tmp_path, *inputs("at-deadline"), *(f"--choose={c}" for c in choices)).ok().means
    assert means["Duo"] < 0.31  # The sample submission.


def test_texts_released_without_quoting_are_unchanged(tmp_path):
    columns = "id_column: Tweet index, text_column: Tweet text"
    task = "task: {" + columns + ", subtasks: {Label: {labels: [0, 1]}}}"
    source = REAL / "semeval2018-irony/train.txt"
    test = write(tmp_path / "test.csv", "Tweet index,Label,Tweet text\nx,0,y\n")
    options = "--out", tmp_path / "d", "--config", write(tmp_path / "task.yaml", task)
    politicit("import", "--train", source, "--test", test, *options).ok()
    released = [line.split("\t") for line in source.read_text("utf-8").split("\n")[:-1]]
    assert sorted(read(tmp_path / "d/evaluation/train.csv")) == sorted(released)
    assert len(released) == 3835
