import os

import pytest
from organizer import Organizer
from support import built, labelled, noisy, politicit, with_tweets, write

# Containers often set this. Each program that a test starts would then compile all its modules.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def figures_are_not_printed(request, monkeypatch):
    """They are still drawn. Printing them as PDF takes longer than the rest of a small `rank`."""
    if "printed_figures" not in request.keywords:
        monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """Both bundles, built from the sample. Tests must not change them."""
    return built(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def secret_data(tmp_path_factory):
    """A data folder that is not the sample, with marker words in its texts."""
    folder = tmp_path_factory.mktemp("secret")
    train = write(folder / "train.csv", with_tweets(labelled(200, 1, "train"), "TRAINMARKER"))
    test = write(folder / "test.csv", with_tweets(labelled(60, 2, "test"), "TESTMARKER"))
    politicit("import", "--train", train, "--test", test, "--out", folder / "data").ok()
    return folder / "data"


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.csv", labelled(40))


@pytest.fixture
def rows():
    """Imperfect predictions for `gold`."""
    return noisy(labelled(40), 0.5)


@pytest.fixture(params=["older", "newer"])
def organizer(request, tmp_path, secret_data, monkeypatch):
    """On a fake server of each kind."""
    monkeypatch.setenv("CODABENCH_TOKEN", "token-of-organizer")
    monkeypatch.setattr("politicit.platforms.codabench.connection.PAUSES", (0, 0))
    monkeypatch.setattr("politicit.deployment.creation.UNANSWERED_WAIT", 0)
    made = Organizer(tmp_path, secret_data, newer=request.param == "newer")
    yield made
    made.server.close()
    assert not any(token for server, _, _, token in made.server.requests if server == "storage")
    assert not any(
        b"token-of" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
    )
