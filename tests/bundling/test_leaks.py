"""The search for leaks, on the layouts in which people put a table into a page."""

import json
import random

import pandas as pd
import pytest
from support import politicit, sentences, task_file, write

LABELS = {
    "words": ["not sexist", "sexist"],
    "letters": ["a", "b"],
    "numbers": ["0", "1"],
    "signs": ["A+", "A", "A-", "\N{THUMBS UP SIGN}"],
}


@pytest.fixture(scope="module", params=LABELS)
def competition(request, tmp_path_factory):
    """A task whose ids are small numbers, with its test set in a random order."""
    folder, labels, draw = tmp_path_factory.mktemp("task"), LABELS[request.param], random.Random(0)
    ids = map(str, draw.sample(range(2, 402), 400))
    texts = [f"{text[6:14]} e a b" for text in sentences(399, 0)] + sentences(1, 1)
    table = pd.DataFrame({"id": list(ids), "text": texts, "y": draw.choices(labels, k=400)})
    table[:280].to_csv(folder / "train.csv", index=False)
    table[280:].to_csv(folder / "test.csv", index=False)
    config = task_file(folder, {"y": {"labels": labels}}, {"data": "data"})
    files = "--train", folder / "train.csv", "--test", folder / "test.csv"
    politicit("import", *files, "--out", folder / "data", "--config", config).ok()
    return folder, table[280:]


def bundle(folder, page, release="test"):
    write(folder / "html/examples.html", f"{{% raw %}}{page}{{% endraw %}}")
    options = "--release", release, "--out", folder / "dist"
    return politicit("bundle", *options, "--config", folder / "competition.yaml")


def each(table, form):
    return "\n".join(form.format(**row) for row in table.to_dict("records"))


LAYOUTS = {
    "table": lambda t: t[["id", "y"]].to_html(index=False),
    "with an index and texts": lambda t: t.reset_index(drop=True).to_html(),
    "styled": lambda t: t[["y", "id"]].style.hide().to_html(),
    "indented JSON": lambda t: json.dumps(t[["id", "y"]].to_dict("records"), indent=2),
    "by column": lambda t: json.dumps(t[["id", "y"]].to_dict("list"), indent=2),
    "transposed": lambda t: t[["id", "y"]].T.to_html(header=False),
    "pandas' JSON": lambda t: t[["id", "y"]].reset_index(drop=True).to_json(),
    "over each label": lambda t: each(
        t.groupby("y")["id"].agg(", ".join).reset_index(), "{id}: {y}"
    ),
    "in comments": lambda t: each(t, "<!-- {id}\n{y} -->"),
    "in attributes": lambda t: each(t, '<span data-id="{id}"\n title="{y}"></span>'),
    "in capitals": lambda t: each(t, "<dt>{id}</dt>\n<dd>{y}</dd>").upper(),
    "texts for ids": lambda t: each(t, "<p>{text}</p>\n<p><i>{y}</i></p>"),
    "under each label": lambda t: json.dumps(t.groupby("y")["id"].agg(list).to_dict(), indent=1),
    "bare, in markup": lambda t: each(t.sort_values("id"), '<tr class="row"><td>{y}</td></tr>'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_gold_is_found_in_any_layout(competition, layout):
    folder, gold = competition
    page = LAYOUTS[layout](gold if "bare" in layout else gold[:-1])
    bundle(folder, page).refused("examples.html holds what is not released", "labels")


def test_the_same_layouts_pass_with_other_labels(competition):
    folder, gold = competition
    shuffled = gold.assign(y=gold["y"].sample(frac=1, random_state=0).to_numpy())[:-1]
    figures = pd.DataFrame([[n, n % 2, n // 7] for n in range(400)]).to_html()
    bundle(folder, "\n".join([figures, *(form(shuffled) for form in LAYOUTS.values())])).ok()


@pytest.mark.parametrize("within", ["<b></b>", "&#8203;", "<br>\n", "&nbsp;"])
def test_a_secret_text_is_found_through_markup(competition, within):
    folder, gold = competition
    text = gold["text"].iloc[-1]
    bundle(folder, text[:12] + within + text[12:], "practice").refused("the text")


def test_a_set_of_labels_is_found_by_its_classes_names(tmp_path):
    draw, classes = random.Random(0), ["joy", "fear", "anger"]
    table = pd.DataFrame(
        [[draw.random() < 0.4 for _ in classes] for _ in range(300)], None, classes
    )
    table = table.astype(int).assign(id=draw.sample(range(900), 300), text=sentences(300, 0))
    config = task_file(tmp_path, {"mood": {"columns": classes}}, {"data": "data"})
    files = [
        f"--{side}={write(tmp_path / f'{side}.csv', rows.to_csv(index=False))}"
        for side, rows in {"train": table[:150], "test": table[150:]}.items()
    ]
    politicit("import", *files, "--out", tmp_path / "data", "--config", config).ok()
    names = [", ".join(name for name in classes if row[name]) for _, row in table.iterrows()]
    page = each(table.assign(y=names)[150:], "<td>{id}</td>\n<td>{y}</td>")
    bundle(tmp_path, page).refused("examples.html holds what is not released")
