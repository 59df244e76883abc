"""What the baselines on PyTorch are built from. Open `fine_tuning.py` first."""
