"""Numbers and ordered labels: the metrics against scipy and scikit-learn, and reading the cells."""

import warnings

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from support import politicit, read, scores, task_file, write

from politicit import load_task, score
from politicit.kinds.number_codes import decode, encode
from politicit.metrics.metric import Answers

GRADES = [-2, -1, 0, 1, 2]
GOLD = "id,y\na,0\nb,0.5\nc,1.5\nd,3\n"
RUN = "id,y\na,0.5\nb,0.53\nc,1\nd,2\n"


def macro_mae(gold, said):
    return np.mean([np.abs(said - gold)[gold == grade].mean() for grade in set(gold)])


def quadratic_kappa(gold, said):
    return metrics.cohen_kappa_score(gold, said, labels=GRADES, weights="quadratic")


ORACLES = {
    "pearson": lambda gold, said: stats.pearsonr(gold, said)[0],
    "spearman": lambda gold, said: stats.spearmanr(gold, said)[0],
    "rmse": lambda gold, said: metrics.mean_squared_error(gold, said) ** 0.5,
    "mae": metrics.mean_absolute_error,
    "macro_mae": macro_mae,
    "quadratic_kappa": quadratic_kappa,
}
ORDERED = ("macro_mae", "quadratic_kappa")


def oracle(metric, gold, said):
    with warnings.catch_warnings(action="ignore"):  # Where it is undefined.
        return np.nan_to_num(ORACLES[metric](gold, said))


def task_with(folder, metric):
    answers = {"labels": GRADES} if metric in ORDERED else {"range": [-2, 2]}
    return load_task(task_file(folder, {"y": answers | {"metric": metric}}))


def drawn(draw, metric, size):
    """With many ties or with none, and now and then constant."""
    if metric in ORDERED:
        return draw.choice(draw.choice(GRADES, draw.integers(1, 8)), size)
    return draw.choice(draw.uniform(-2, 2, draw.choice([1, 3, 1000], p=[0.1, 0.45, 0.45])), size)


@pytest.mark.parametrize("metric", ORACLES)
def test_a_score_equals_its_oracle(tmp_path, metric):
    task, draw = task_with(tmp_path, metric), np.random.default_rng(0)
    for _ in range(40):
        ids = list(map(str, range(draw.integers(2, 60))))
        gold, said = (drawn(draw, metric, len(ids)) for _ in range(2))
        found = score({"id": ids, "y": gold}, {"id": ids[::-1], "y": said[::-1]}, task)
        assert found.as_dict()[f"y_{metric}"] == pytest.approx(
            oracle(metric, gold, said), abs=1e-12
        )


@pytest.mark.parametrize("metric", ORACLES)
def test_weights_and_swaps_are_the_same_as_repeating_and_swapping_items(tmp_path, metric):
    task, draw = task_with(tmp_path, metric), np.random.default_rng(1)
    (subtask,) = task.subtasks
    for _ in range(15):
        tables = [drawn(draw, metric, 30)[:, None] for _ in range(3)]
        answers = Answers.of([t + 2 if metric in ORDERED else encode(t) for t in tables])
        rows = answers.codes[:, :, 0]
        gold, one, other = (rows - 2 if metric in ORDERED else decode(rows)).T
        scorer = subtask.metric.scorer(task.question(subtask), answers)
        weights = draw.multinomial(30, answers.sizes / 30, 4)
        for times, found in zip(weights, scorer.scores(weights.T.astype("f4")).T, strict=True):
            expected = [
                oracle(metric, gold.repeat(times), run.repeat(times)) for run in (one, other)
            ]
            assert found == pytest.approx(expected, abs=1e-9)

        swapped = draw.integers(0, 2, len(rows)) * answers.sizes
        gold, one, other, is_swapped = (
            x.repeat(answers.sizes) for x in (gold, one, other, swapped)
        )
        if metric == "spearman":
            gold, one, other = map(stats.rankdata, (gold, one, other))
        if metric in ("pearson", "spearman"):
            one, other = ((x - x.mean()) / x.std() if np.ptp(x) else 0 * x for x in (one, other))
        name = "pearson" if metric == "spearman" else metric
        gap = oracle(name, gold, np.where(is_swapped, other, one))
        gap -= oracle(name, gold, np.where(is_swapped, one, other))
        found = scorer.gaps(swapped[:, None].astype("f4"), np.array([0]), np.array([1]))
        assert found[0, 0] == pytest.approx(gap, abs=1e-9)


def test_codes_keep_every_digit_and_the_order():
    draw = np.random.default_rng(2)
    numbers = draw.choice([-1, 1], 999) * 10 ** draw.uniform(-200, 9, 999)
    numbers = np.sort([*numbers, 0, 1e9, -1e9, -1, 0.3, 0.1 + 0.2])
    codes = encode(numbers)
    assert (decode(codes) == numbers).all()
    assert (np.diff(codes) > 0).all()
    assert codes.min() > 1 << 16


def scored(folder, run, gold=GOLD, **keys):
    config = task_file(folder, {"y": {"range": [0, 3], "metric": "mae"} | keys})
    files = write(folder / "gold.csv", gold), write(folder / "results.csv", run)
    return politicit("score", *files, folder / "out", "--config", config)


@pytest.mark.parametrize(
    "run",
    [
        "id;y\na;0,5\nb;0,53\nc;1,0\nd;2\n",
        'id,y\na,"0,5"\nb,"0,53"\nc,1\nd,2\n',
        "ID\tY\na\t5e-1\nb\t .53 \nc\t+1.\nd\t2E0\n",
        "id,pred\nd,2\na,0.5\nb,0.53\nc,1\na,.50\n",
        RUN.replace("\n", ",,\n"),
        "\n".join(f'{{"id": "{r[0]}", "y": {r[2:]}}}' for r in RUN.split()[1:]),
    ],
)
def test_a_file_as_people_save_it_scores_as_the_clean_one(tmp_path, run):
    assert "0.507500" in scored(tmp_path, run, column_aliases=["pred"]).ok().out


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("", "the cell is empty"),
        *((cell, "is not a number") for cell in ["nan", "inf", "-Infinity", "NA", "1_0", "50%"]),
        *((cell, "is larger than 1e9") for cell in ["1.1e9", "-1e999"]),
    ],
)
def test_a_cell_without_a_number_is_refused_with_its_line(tmp_path, cell, message):
    scored(tmp_path, RUN.replace("0.53", cell)).refused(message, "on line 3")
    assert not (tmp_path / "out/scores.json").exists()


def test_a_comma_that_could_mean_two_things_is_refused(tmp_path):
    scored(tmp_path, RUN.replace("0.53", "0,53")).refused("line 3", "decimal comma")
    scored(tmp_path, "id,y,\na,0,5\nb,0,53\nc,1,0\nd,2,0\n").refused("decimal comma")
    scored(tmp_path, "id,y,note\na,0,5\nb,0,53\nc,1\nd,2\n").refused("write a point", '"note"')
    scored(tmp_path, "id,y,note\na,0,5\nb,0,x\nc,1\nd,2\n").ok()
    scored(tmp_path, "id,y,note\na,0.0,5\nb,0,53\nc,1\nd,2\n").ok()
    scored(tmp_path, "id,y,text\na,0,5\nb,0,53\nc,1\nd,2\n").refused("write a point")
    points = "id;y\na;1.200\nb;5,5\nc;1\nd;2\n"
    scored(tmp_path, points, range=[0, 5000]).refused("decimals or thousands", "on line 2")
    run = RUN.replace("0.53", '"1,234"')
    scored(tmp_path, run, range=[0, 5000]).refused("decimals or thousands", "on line 3")
    scored(tmp_path, run).ok()


def test_a_prediction_may_leave_the_range_but_the_gold_may_not(tmp_path):
    outside = GOLD.replace("d,3", "d,7.25")
    result = scored(tmp_path, outside).ok()
    assert "1.062500" in result.out
    assert "outside 0 to 3 are scored as they are" in result.err
    refusal = scored(tmp_path, RUN, outside).refused("is not a number from 0 to 3", status=2)
    assert "7.25" not in refusal.err


def test_an_undefined_correlation_is_zero_with_a_note(tmp_path):
    constant = "id,y\na,1\nb,1\nc,1\nd,1\n"
    result = scored(tmp_path, constant, metric="spearman").ok()
    assert "0.000000" in result.out
    assert "every prediction of y is the same" in result.err
    assert "is undefined" in scored(tmp_path, RUN, constant, metric="pearson").ok().err


def test_the_report_has_bands_and_no_single_number(tmp_path):
    scored(tmp_path, RUN).ok()
    report = (tmp_path / "out/detailed_results.html").read_text()
    assert "95% interval" in report
    assert "2.4 to 3" in report
    assert "0.53" not in report
    assert "Precision" not in report


def test_several_numbers_score_their_mean_and_the_worst_mistakes_come_first(tmp_path):
    config = task_file(tmp_path, {"z": {"columns": ["p", "q"], "range": [0, 3], "metric": "rmse"}})
    gold = write(tmp_path / "gold.csv", "id,p,q\na,0,1\nb,1,3\n")
    run = write(tmp_path / "results.csv", "id,p,q\na,1,1\nb,1,0\n")
    found = scores(gold, run, "--mistakes", tmp_path / "m.csv", "--config", config)
    assert found["z_rmse"] == pytest.approx((0.5**0.5 + 4.5**0.5) / 2)
    assert read(tmp_path / "m.csv")[1:] == [["b", "q", "3.0", "0.0"], ["a", "p", "0.0", "1.0"]]


def test_an_own_metric_gets_floats_and_may_point_down(tmp_path):
    write(tmp_path / "m.py", "def worst(gold, said):\n    return (gold.y - said.y).abs().max()\n")
    keys = {"metric": "m.py:worst", "lower_is_better": True}
    scored(tmp_path, RUN, **keys).refused("needs `worst`", status=2)
    assert "1.000000" in scored(tmp_path, RUN, **keys, worst=3).ok().out


@pytest.mark.parametrize(
    ("subtasks", "message"),
    [
        ({"y": {"range": [3, 0]}}, "is not a range"),
        ({"y": {"range": 3}}, "is not a range"),
        ({"y": {"range": [0, 0.000001]}}, "too narrow"),
        ({"y": {"metric": "rmse"}}, "give the subtask a `range`"),
        ({"y": {"range": [0, "inf"]}}, "is not a range"),
        ({"y": {"range": [0, 1], "labels": [0, 1]}}, "cannot go with `range`"),
        ({"y": {"range": [0, 1], "metric": "macro_f1"}}, "Use one of pearson, spearman, rmse, mae"),
        ({"y": {"labels": [0, 1], "metric": "rmse"}}, "rmse cannot go with labels"),
        ({"y": {"labels": [0, 1], "metric": "macro_mae", "unscored": "x"}}, "cannot go with"),
        ({"y": {"range": [0, 1], "lower_is_better": True}}, "is for a metric of your own"),
        ({"y": {"range": [0, 1], "column_aliases": ["id"]}}, "is used twice"),
        ({"y": {"range": [0, 1], "metric": "mae"}, "z": {"range": [0, 1]}}, "have no mean"),
    ],
)
def test_a_wrong_configuration_is_refused(tmp_path, subtasks, message):
    gold = write(tmp_path / "gold.csv", GOLD)
    result = politicit("score", gold, gold, "--config", task_file(tmp_path, subtasks))
    result.refused(message, status=2)


def test_a_column_under_two_of_its_names_is_refused(tmp_path):
    both = "id,y,pred\na,0,1\nb,0.5,1\nc,1.5,1\nd,3,1\n"
    scored(tmp_path, both, column_aliases=["pred"]).refused("is there 2 times", "y, pred")


def test_one_huge_prediction_leaves_the_other_resamples_their_correlation(tmp_path):
    gold = np.linspace(0, 3, 100)
    said = np.append(gold[:-1] + np.random.default_rng(0).normal(0, 0.1, 99), 1e8)
    run, truth = ([["id", "y"], *enumerate(numbers.tolist())] for numbers in (said, gold))
    scored(tmp_path, run, truth, metric="pearson").ok()
    assert " to 0.99" in (tmp_path / "out/detailed_results.html").read_text()
