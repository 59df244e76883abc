"""The data folder: its files, how it is made, and its audit."""
