"""Runs one model in its own process: `python child.py WORK_FOLDER`.

It imports nothing from this package, whose name a submission is free to use.
"""

import faulthandler
import importlib
import json
import os
import pickle
import site
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import pandas as pd

SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share", "/System")


class ContractError(Exception):
    """The model does not have the shape that a submission needs."""


def table(columns: dict[str, list[Any]], roles: dict[str, Any]) -> pd.DataFrame:
    frame = pd.DataFrame(columns)
    frame.attrs.update(roles)
    columns.clear()  # The model may need the memory.
    return frame


def predict(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Import the submitted model, train it, and return its predictions."""
    id_column = test.columns[0]
    module = importlib.import_module("model")
    if not hasattr(module, "Model"):
        raise ContractError("model.py must define `class Model`, with `fit` and `predict`.")
    model = module.Model()
    model.fit(train)
    result = model.predict(test)
    if not isinstance(result, pd.DataFrame):
        raise ContractError(
            f"Model.predict returned {type(result).__name__}. "
            "It must return a pandas DataFrame shaped like results.csv."
        )
    if result.empty:
        raise ContractError("Model.predict returned an empty table. It needs a row for each id.")
    if result.index.name == id_column and id_column not in result.columns:
        result = result.reset_index()
    # One missing value makes pandas hold the labels 0 and 1 as 0.0 and 1.0.
    return result.convert_dtypes()


def explain(error: BaseException, image: str) -> str:
    """The error for the model's author: a traceback without our frames, and any advice."""
    if isinstance(error, ContractError):
        return str(error)
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [
        frame
        for frame in trace.stack
        if frame.filename != __file__ and "<frozen" not in frame.filename
    ]
    text = "".join(trace.format())
    if isinstance(error, ImportError) and str(error.name).startswith("politicit."):
        text += "If model.py is a copy of an earlier version's baseline, copy it again from "
        text += "politicit/baselines/ in the current kit, and repeat your changes there."
    elif isinstance(error, ModuleNotFoundError):
        text += f"{error.name} is not installed in {image}. Do without it, or put it in a folder "
        text += "with model.py and pack that folder."
    elif isinstance(error, MemoryError):
        text += "The model ran out of memory. Use fewer features, or keep matrices sparse."
    elif isinstance(error, SystemExit):
        text += "The model called sys.exit() before it had predicted. Remove that call."
    return text


def watch(work: Path) -> None:
    """Write down the files that the model opens outside its zip, and the classes it unpickles."""
    log = os.open(work / "needs.jsonl", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    installed = [sys.prefix, sys.base_prefix, *site.getsitepackages(), site.getusersitepackages()]
    folders = [str(work), *installed, *SYSTEM]
    everywhere = tuple(os.path.realpath(folder) + os.sep for folder in folders)
    importable = tuple(os.path.realpath(folder) + os.sep for folder in sys.path)
    seen = set()

    def note(kind: str, name: str) -> None:
        os.write(log, json.dumps([kind, name]).encode() + b"\n")

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "pickle.find_class":
            note("pickle", str(arguments[0]))
        elif event == "open" and isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if path in seen or path.startswith(everywhere):
                return
            seen.add(path)
            is_module = path.startswith(importable) and ".py" in os.path.basename(path)
            if os.path.isfile(path) and not is_module:
                note("file", path)

    sys.addaudithook(hook)


def main(work: Path) -> None:
    """Read the input from `work`, and leave predictions.csv or error.txt there."""
    train, test, image, deadline, watched = pickle.loads((work / "input.pickle").read_bytes())
    if watched:
        watch(work)
    # Where the model was, should it crash the interpreter or run out of time.
    stack = os.open(work / "stack.txt", os.O_WRONLY | os.O_CREAT)
    faulthandler.enable(stack)
    faulthandler.dump_traceback_later(max(0.01, deadline - time.time() - 0.5), file=stack)
    sys.argv[:] = ["model.py"]
    sys.path[:0] = [str(work / "code"), str(work / "toolkit")]
    try:
        predict(table(*train), table(*test)).to_csv(work / "draft.csv", index=False)
    except BaseException as error:
        (work / "error.txt").write_text(explain(error, image), "utf-8", "backslashreplace")
    else:
        (work / "draft.csv").replace(work / "predictions.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
    os._exit(0)  # A thread that the model left running would hold up an ordinary exit.
