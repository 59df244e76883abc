"""A baseline that was copied from a release is somebody's model.py, and must go on working."""

import re
from importlib import import_module

from support import ROOT

# What the baselines' files of a release import from the package.
RELEASED_IMPORTS = """
from politicit.baselines.neural.batches import Rows, Tokens, flattened
from politicit.baselines.neural.batches import item_means, mean_states, padded
from politicit.baselines.neural.embedding import Embedder
from politicit.baselines.neural.fine_tuning import FineTuned
from politicit.baselines.neural.pretrained import DEVICE, FAST, load
from politicit.baselines.shared.base import Baseline, Items, JointBaseline
from politicit.baselines.shared.base import Targets, documents
from politicit.baselines.shared.calibration import Calibration
from politicit.baselines.shared.features import Features
from politicit.baselines.shared.margins import dense_svms, hinge_svms, iterated_svms
from politicit.baselines.shared.margins import least_squares_svms
from politicit.baselines.svm import Model
from politicit.metrics import Floats
from politicit.version import SEED
"""


def test_the_names_that_released_baselines_import_are_all_there():
    imports = re.findall(r"from (\S+) import (.+)", RELEASED_IMPORTS)
    assert len(imports) > 10
    for module, names in imports:
        if ".neural." in module:  # Importing these needs PyTorch.
            source = ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text()
            defined = re.findall(r"^(?:def |class )?(\w+)", source, re.MULTILINE)
        else:
            defined = dir(import_module(module))
        assert set(names.split(", ")) <= set(defined), module
