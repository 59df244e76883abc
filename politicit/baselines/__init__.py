"""The paper's systems and ours. Each module defines `Model`, so each is a code submission."""

LIGHT = ("majority", "bow", "svm", "projection", "stack")
NEURAL = ("encoder", "lora", "hybrid")
NAMES = LIGHT + NEURAL
NEURAL_PACKAGES = ("torch", "transformers", "peft")
