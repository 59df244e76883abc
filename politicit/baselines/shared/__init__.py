"""What several baselines are built from. Open `base.py` first."""
