"""The examples with tracks, on their tasks' own files and by the commands in their comments."""

import io
import json
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from support import REAL, ROOT, needs_real_data, politicit, scores, unzip, write

pytestmark = needs_real_data
CATEGORIES = ["sarcasm", "irony", "satire", "understatement", "overstatement"]


def import_all(config, out):
    comment = config.read_text().replace("\\\n#", "")
    for command in re.findall(r"politicit import (.*) --out data", comment):
        politicit("import", *shlex.split(command), "--out", out, "--config", config).ok()


def test_humicroedit(tmp_path, monkeypatch):
    monkeypatch.chdir(REAL / "humicroedit")
    config = ROOT / "examples/humicroedit.yaml"
    import_all(config, tmp_path / "data")
    options = "--data", tmp_path / "data", "--config", config
    politicit("bundle", "--out", tmp_path / "dist", *options).ok()
    published = {
        "task-1": (0.5747096554442188, 0.5783998503042385),
        "task-2": (0.4904870624048706, 0.5140543115769414),
    }
    for track, (_, on_dev) in published.items():
        run = REAL / f"humicroedit/runs/baseline-test/{track}-output.csv"
        write(tmp_path / f"runs/{track}/mean.csv", run.read_bytes())
        files = f"{track}/dev.csv", f"runs/baseline-dev/{track}-output.csv"
        found = scores(*files, "--track", track, "--config", config)
        assert found["mean"] == pytest.approx(on_dev, abs=1e-14)
    politicit("rank", tmp_path / "runs", "--out", tmp_path / "results", *options).ok()
    for track, (on_test, _) in published.items():
        ranking = json.loads((tmp_path / f"results/{track}/ranking.json").read_text())
        assert ranking["teams"][0]["score"] == pytest.approx(on_test, abs=1e-14)


def with_ids(folder):
    """iSarcasmEval's files, prepared as the example says. Returns the ids of each."""
    draw, ids = np.random.default_rng(0), {}
    tables = {}
    for file in sorted((REAL / "isarcasmeval").glob("t*/*.csv")):
        tables[file.name] = pd.read_csv(file, dtype=str, keep_default_na=False)
    for language, column in ("En", "tweet"), ("Ar", "text"):
        pairs = tables[f"train.{language}.csv"].query("sarcastic == '1'")[[column, "rephrase"]]
        second = draw.integers(0, 2, len(pairs))
        texts = np.where(second[:, None], pairs.to_numpy()[:, ::-1], pairs.to_numpy())
        made = pd.DataFrame(texts, columns=["text_0", "text_1"]).assign(sarcastic_id=second)
        tables[f"pairs.{language}.csv"] = made
    english = tables["train.En.csv"]
    for column in [*CATEGORIES, "rhetorical_question"]:
        english[column] = english[column].replace("", "0")
    for name, table in tables.items():
        ids[name] = [f"x{number:x}" for number in draw.integers(1 << 59, 1 << 60, len(table))]
        write(folder / name, table.assign(id=ids[name]).to_csv(index=False))
    return ids


def test_isarcasmeval(tmp_path, monkeypatch):
    ids = with_ids(tmp_path)
    monkeypatch.chdir(tmp_path)
    config = shutil.copy(ROOT / "examples/isarcasmeval.yaml", tmp_path / "competition.yaml")
    import_all(config, tmp_path / "data")

    files = {}
    for zipped in (REAL / "isarcasmeval/runs/cs-um6p").iterdir():
        _, track, language, _ = zipped.stem.split("_")
        run = pd.read_csv(io.BytesIO(*unzip(zipped).values()))
        if track != "b":
            run.columns = ["sarcastic" if track == "a" else "sarcastic_id"]
        run["id"] = ids[f"task_{track.upper()}_{language.title()}_test.csv"]
        files[f"{track}/{language}.csv"] = run.to_csv(index=False)
    sent = write(tmp_path / "cs-um6p.zip", files)
    expected = {"a": [0.3712574850299401, 0.5632], "b": [0.08751321935274813], "c": [0.695, 0.78]}
    for track, figures in expected.items():
        found = scores(f"data/{track}/evaluation", sent, "--track", track, "--config", config)
        assert list(found.values())[-len(figures) :] == pytest.approx(figures, abs=1e-12)

    out = politicit("bundle", "--config", config, "--track", "a").ok().out
    assert "The gold waits until 2022-02-01 00:00:00 AoE" in out
    write(config, config.read_text().partition("    # Many of its texts")[0])
    result = politicit("bundle", "--config", config, "--track", "a")
    result.refused("track c tells of the labels of a", "in the test set en", "against 9%")
