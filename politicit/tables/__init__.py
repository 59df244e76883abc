"""A file in, labels or every problem out."""
