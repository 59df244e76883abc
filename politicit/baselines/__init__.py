"""The paper's systems. Each module defines `Model`, so each is a code submission as it stands."""

from importlib import import_module

from politicit.archives import File
from politicit.errors import PoliticitError
from politicit.tables.labels import Labels
from politicit.tables.texts import Texts
from politicit.tables.validate import read_predictions

NAMES = ("majority", "bow", "svm", "projection", "stack")


def predict(name: str, train: Texts, test: Texts) -> Labels:
    model = import_module(f"politicit.baselines.{name}").Model()
    try:
        model.fit(train.frame())
    except ValueError as error:  # scikit-learn's way of saying that there is too little text.
        raise PoliticitError(f"{name} cannot learn from this training file: {error}") from None
    table = model.predict(test.frame()).to_csv(index=False).encode()
    return read_predictions(File.holding(name, table), train.labels.task, test.labels)
