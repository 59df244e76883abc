"""Data folders: from official files, from raw tweets, and the synthetic sample."""
