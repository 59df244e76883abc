"""All that is known about the platforms, each in a folder of its own."""
