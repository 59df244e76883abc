import pytest
from support import built, labelled, noisy, politicit, with_tweets, write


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
