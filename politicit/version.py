"""The toolkit's version, and the seed of everything in it that is random but no secret."""

VERSION = "0.2.0"
SEED = 2023
