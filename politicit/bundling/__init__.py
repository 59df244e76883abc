"""From a configuration and a data folder to audited bundles.

Open `build.py` first: it runs the whole build. `parts.py` decides who gets which file at which
release, and `leaks.py` searches the result for anything that is not released yet.
"""
