"""What several baselines are built from."""
