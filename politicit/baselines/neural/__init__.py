"""What the baselines on PyTorch are built from."""
