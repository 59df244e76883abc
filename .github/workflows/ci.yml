name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # The install from a git URL cannot clone a shallow checkout.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: bash .ci/run
