"""The baselines: the paper's systems and ours.

Each module defines `Model`, so each is a code submission. Open `majority.py` first, which is the
smallest, and then `shared/base.py`. Users copy these modules, so the names that they import from
`shared/` and `neural/` must keep their place and signature.
"""

LIGHT = ("majority", "bow", "svm", "projection", "stack")
NEURAL = ("encoder", "lora", "hybrid")
NAMES = LIGHT + NEURAL
NEURAL_PACKAGES = ("torch", "transformers", "peft")
