"""CodaLab Competitions."""
