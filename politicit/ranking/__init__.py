"""From the platforms' exports to the official results."""
