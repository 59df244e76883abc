"""The search for leaks reads every file that goes out, and finds small and partial leaks."""

import random

import pytest
from support import configured, politicit, read, sentences, task_file, write

HELD = "holds what is not released"
KIT = ["README.md", "kit.py", "model.py", "notebook.ipynb", "requirements.txt"]
PAGES = ["overview.html", "data.html", "evaluation.html", "submission.html", "terms.html"]


def bundle(folder, *options):
    config = folder / "competition.yaml"
    return politicit("bundle", "--config", config, "--out", folder / "dist", *options)


@pytest.fixture
def secret(tmp_path, secret_data):
    """A test id of the competition in `tmp_path`."""
    configured(tmp_path, data=str(secret_data))
    return read(secret_data / "evaluation/gold.csv")[1][0]


def test_every_page_kit_file_and_manifest_is_searched(tmp_path, secret_data, secret):
    configured(tmp_path, data=str(secret_data), description=f"Such as {secret}.")
    for name in *(f"starting_kit/{name}" for name in KIT), *(f"html/{name}" for name in PAGES):
        write(tmp_path / name, f"# {secret} in {name}\n")
    manifests = "codabench.zip/competition.yaml", "codalab.zip/competition.yaml"
    bundle(tmp_path).refused(*(f"{name} {HELD}" for name in (*KIT, *PAGES, *manifests)))


def test_a_page_is_searched_as_it_will_read_at_the_next_release(tmp_path, secret):
    write(tmp_path / "html/data.html", f'{{% if "Training" in released %}}{secret}{{% endif %}}')
    bundle(tmp_path).refused(f"data.html {HELD}")


def test_an_exact_copy_of_a_table_is_a_leak_until_that_table_is_due(tmp_path, secret_data, secret):
    write(tmp_path / "starting_kit/README.md", (secret_data / "evaluation/train.csv").read_bytes())
    bundle(tmp_path).refused(f"README.md {HELD}")


def imported(folder, labels, size, first_id=2, **subtask):
    """A task with small numbers for ids and with short texts. Returns the test rows."""
    draw = random.Random(0)
    ids = draw.sample(range(first_id, first_id + size), size)
    ids += draw.sample(range(500, 700), 200)
    rows = [
        [str(number), draw.choice(labels), f"post {text[6:14]}"]
        for number, text in zip(ids, sentences(len(ids), 0), strict=True)
    ]
    config = task_file(folder, {"y": {"labels": labels, **subtask}}, {"data": "data"})
    files = [
        f"--{side}={write(folder / f'{side}.csv', [['id', 'y', 'text'], *own])}"
        for side, own in {"train": rows[size:], "test": rows[:size]}.items()
    ]
    politicit("import", *files, "--out", folder / "data", "--config", config).ok()
    return rows[:size]


def with_readme(folder, lines, *options):
    write(folder / "starting_kit/README.md", "\n".join(lines))
    return bundle(folder, *options)


def test_the_organizers_own_metric_is_searched(tmp_path):
    metric = "def f(g, p):\n    return (g['y'].to_numpy() == p['y'].to_numpy()).mean()\n"
    write(tmp_path / "m.py", metric)
    rows = imported(tmp_path, ["yes", "no"], 40, metric="m.py:f")
    write(tmp_path / "m.py", f"{metric}\nKNOWN = { ({row[0]: row[1] for row in rows}) }\n")
    bundle(tmp_path).refused(f"m.py {HELD}")


def test_labels_that_are_spelt_like_test_ids_are_still_labels(tmp_path):
    rows = imported(tmp_path, ["0", "1"], 120, first_id=0)
    with_readme(tmp_path, (f"{item},{y}" for item, y, _ in rows[::2])).refused(HELD)


@pytest.mark.parametrize(
    "form",
    ["{0}\nis labelled\n{1}", "{0} {words} {1} {words}"],
    ids=["on the next lines", "far along the line"],
)
def test_a_dozen_labels_near_their_ids_are_a_leak(tmp_path, form):
    rows = imported(tmp_path, ["yes", "no"], 60)
    lines = (form.format(*row, words="bla " * 12) for row in rows[:12])
    with_readme(tmp_path, lines).refused(HELD)


def test_what_chance_explains_and_what_is_released_may_stay(tmp_path):
    rows = imported(tmp_path, ["yes", "no"], 60)
    far_apart = [f"{item}\n{'bla ' * 12}\n{y}\n{'bla ' * 12}" for item, y, _ in rows[:12]]
    one_pair = [f"{rows[20][0]} {rows[20][1]}"] * 40
    released = [f"{text}: {y}" for _, y, text in read(tmp_path / "data/practice/train.csv")[1:]]
    with_readme(tmp_path, [*far_apart, *one_pair, *released]).ok()


@pytest.mark.parametrize(("size", "listed"), [(36, 36), (200, 120)], ids=["all of few", "a part"])
def test_a_short_bare_list_is_found(tmp_path, size, listed):
    rows = sorted(imported(tmp_path, ["yes", "no"], size))
    with_readme(tmp_path, (y for _, y, _ in rows[-listed:])).refused("as a list")


def test_a_bare_list_is_found_among_numbers_that_happen_to_be_ids(tmp_path):
    rows = sorted(imported(tmp_path, ["yes", "no"], 60))
    lines = (f"{'bla ' * (n % 5)}{'7 ' * (n % 3)}{y}" for n, (_, y, _) in enumerate(rows))
    with_readme(tmp_path, lines, "--release", "test").refused("as a list")


def test_a_test_text_may_open_with_a_labels_words(tmp_path):
    labels = ["cereals containing gluten and products thereof", "other"]
    config = task_file(tmp_path, {"y": {"labels": labels}}, {"data": "data"})
    draw, files = random.Random(0), []
    for seed, side in enumerate(["train", "test"]):
        rows = [[draw.choice(labels), text] for text in sentences(60, seed)]
        rows[0][1] = f"{labels[0]} in ice cream" if seed else "plain"
        files.append(f"--{side}={write(tmp_path / f'{side}.csv', [['y', 'text'], *rows])}")
    politicit("import", *files, "--out", tmp_path / "data", "--config", config).ok()
    bundle(tmp_path).ok()
