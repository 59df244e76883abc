"""The release `train`, and phases with private labels, on a server."""

import json

import pytest
import yaml
from organizer import backdate, holds, in_hours
from support import ROOT, leaves, politicit, write

NEWER = pytest.mark.parametrize("organizer", ["newer"], indirect=True)


def public_files(organizer):
    server = organizer.server
    keys = [
        phase[slot]
        for phase in server.state.phases.values()
        for slot in ("public_data", "starting_kit", "input_data")
    ]
    return {content for key in keys if key for _, content in leaves(server.content(key))}


@NEWER
def test_the_training_set_goes_out_on_any_day_and_stays_out(organizer):
    train = (organizer.data / "evaluation/train.csv").read_bytes()
    organizer.deploy("--public").ok()
    assert train not in public_files(organizer)
    assert "attach the full training set" in organizer.deploy("--release", "train").ok().out
    assert train in public_files(organizer)
    assert not organizer.holds(b"TESTMARKER")
    assert "now, in the public data" in organizer.pages["Data"]["content"]

    (organizer.folder / "codabench.json").unlink()
    assert "already matches" in organizer.changes_nothing("--url", organizer.page).ok().out
    status = organizer.status()
    assert (status["release"], "--release test" in status["next"]) == ("train", True)
    organizer.open()
    assert organizer.holds(b"TESTMARKER")


@NEWER
def test_the_samples_release_train_brings_no_real_data_out(organizer):
    organizer.deploy("--data", ROOT / "reference_data", "--release", "train").ok()
    assert "at the release practice" in organizer.deploy("--data", organizer.data).ok().out
    assert (organizer.data / "evaluation/train.csv").read_bytes() not in public_files(organizer)
    assert organizer.on_site(1)["public_data"] is None


def as_semrel(organizer, opens, closes, **post):
    """The example, on data that is not known for synthetic."""
    config = yaml.safe_load((ROOT / "examples/semrel2024.yaml").read_text())
    practice, evaluation, last = config["phases"]
    practice["end"] = evaluation["start"] = in_hours(opens)
    evaluation["end"] = last["start"] = in_hours(closes)
    last |= post
    write(organizer.config, yaml.safe_dump(config | {"data": "semrel"}, sort_keys=False))
    data = organizer.folder / "semrel"
    if not data.exists():
        politicit("sample", "--out", data, "--config", organizer.config).ok()
        (data / "README.md").unlink()
    return [(data / side / "gold.csv").read_bytes() for side in ("practice", "evaluation")]


@NEWER
def test_semrels_timeline_with_gold_that_never_goes_out(organizer):
    server, (dev, gold) = organizer.server, as_semrel(organizer, 24, 48, private_labels=True)
    organizer.changes_nothing("--url", server.url).refused("Add --public", status=2)
    out = organizer.deploy("--public").ok().out
    assert out.index("Done: Check that visitors") < out.index("Done: Practice: attach")
    assert "sample_submission.zip in Practice" in out
    assert dev not in public_files(organizer)
    server.send("ada", organizer.phase(0), {"results.csv": dev})
    assert float(server.leaderboard(organizer.phase(0))[0]["scores"][0]["score"]) == 1

    as_semrel(organizer, -24, 48, private_labels=True)
    organizer.deploy().ok()
    assert dev not in public_files(organizer)
    organizer.deploy("--release", "test").ok()
    assert dev in public_files(organizer)
    server.send("ada", organizer.phase(1), {"results.csv": gold})

    backdate(server)
    as_semrel(organizer, -24, -0.5, private_labels=True)
    organizer.deploy().ok()
    ranking = organizer.rank()
    organizer.on_site(2)["max_submissions_per_day"] = 0
    organizer.changes_nothing("--release", "labels").refused("has no daily limit", status=2)
    organizer.on_site(2)["max_submissions_per_day"] = 2
    ours = organizer.on_site(2)["ingestion_program"]
    organizer.on_site(2)["ingestion_program"] = server.dataset("ingestion_program", "a.zip", b"")
    organizer.changes_nothing("--release", "labels").refused("may run submitted code", status=2)
    organizer.on_site(2)["ingestion_program"] = ours
    private = organizer.config.read_text()
    write(organizer.config, "".join(private.rsplit("  private_labels: true\n", 1)))
    organizer.changes_nothing("--release", "labels").refused("this would publish them", status=2)
    write(organizer.config, private)
    organizer.deploy("--release", "labels", "--ranking", ranking).ok()
    assert organizer.board() == {"ada": 1}
    assert gold not in public_files(organizer)
    references = [server.content(organizer.on_site(index)["reference_data"]) for index in (1, 2)]
    assert [gold in dict(leaves(zipped)).values() for zipped in references] == [False, True]

    as_semrel(organizer, -24, -0.5)
    organizer.changes_nothing("--release", "labels").refused("this would publish them", status=2)
    organizer.deploy("--release", "labels", "--overwrite").ok()
    assert gold in public_files(organizer)
    as_semrel(organizer, -24, -0.5, private_labels=True)
    organizer.changes_nothing().refused("are out already, and cannot be made private", status=2)


@pytest.mark.parametrize("organizer", ["older"], indirect=True)
def test_a_server_that_gives_reference_data_away_gets_no_private_gold(organizer):
    dev, _ = as_semrel(organizer, 24, 48)
    organizer.server.visitors_get = 302
    organizer.deploy("--public").refused("no gold was attached", status=2)
    organizer.changes_nothing().refused("no gold was attached", status=2)
    assert not holds(organizer.server, dev)


@NEWER
def test_development_labels_that_are_out_cannot_be_made_private(organizer):
    as_semrel(organizer, 24, 48)
    private = organizer.config.read_text()
    write(organizer.config, private.replace("private_labels: true", "private_labels: false"))
    organizer.deploy().ok()
    write(organizer.config, private)
    organizer.changes_nothing().refused("Add --public", status=2)
    organizer.competition["published"] = True
    organizer.changes_nothing().refused("The labels of Practice are out already", status=2)
    assert "out already" in json.dumps(organizer.status()["notes"])


@NEWER
def test_the_development_set_stays_and_its_release_goes_on_when_cut_off(organizer):
    dev, _ = as_semrel(organizer, -24, 48)
    organizer.deploy("--public").ok()
    practice = organizer.folder / "semrel/practice"
    tables = {file: file.read_bytes() for file in (practice / "gold.csv", practice / "test.csv")}
    for file, content in tables.items():
        write(file, content.replace(dev.splitlines()[1].partition(b",")[0], b"another"))
    organizer.changes_nothing().refused("another development set", status=2)
    for file, content in tables.items():
        write(file, content)

    first = organizer.on_site(1)["reference_data"]
    server = organizer.server
    server.fault = lambda _: "before" if organizer.on_site(1)["reference_data"] != first else None
    organizer.deploy("--release", "test").refused(status=2)
    server.fault = lambda _: None
    assert dev not in public_files(organizer)
    assert "at the release test" in organizer.deploy().ok().out
    assert dev in dict(leaves(server.content(organizer.on_site(0)["public_data"]))).values()
