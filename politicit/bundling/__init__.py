"""From a configuration and a data folder to audited bundles.

Open `build.py` first: it runs the whole build. `parts.py` makes each phase's zips at each
release, and `leaks.py` searches the result for anything that is not released yet.
"""
