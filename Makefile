PYTHON ?= python3
BIN := .venv/bin

.PHONY: all test lint sample

all: .venv/installed
	$(BIN)/python bundle.py
	$(BIN)/politicit dry-run dist/codabench.zip
	$(BIN)/politicit dry-run dist/codalab.zip

# Each core has a worker already, so the libraries' own threads would only compete.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal
	@$(BIN)/python -c "import peft" 2>/dev/null || echo 'To test the neural baselines too: $(BIN)/pip install -e ".[neural]"'

# The types of the neural baselines need the extra "neural".
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# Made aside and copied over, because `politicit sample` never overwrites a folder.
sample: .venv/installed
	new=$$(mktemp -d) && $(BIN)/politicit sample --out $$new && cp -R $$new/. reference_data && rm -r $$new

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	@echo 'Extras: $(BIN)/pip install -e ".[neural]" for the neural baselines, ".[corpus]" for raw tweets.'
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
