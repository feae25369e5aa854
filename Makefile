PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint format bench soak clients screenshots

run: .venv/.run
	@$(BIN)/memo --or-demo

test: .venv/.dev
	$(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict memo_tui
	$(BIN)/lint-imports

format: .venv/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

bench: .venv/.dev
	$(BIN)/python -m tests.bench $(ARGS)

soak: .venv/.dev
	$(BIN)/python -m pip install -q -e ".[soak]"
	MEMO_SOAK=1 $(BIN)/pytest -q -n auto --timeout 7200 tests/faults tests/fuzz \
		tests/tui/test_app.py::test_no_run_of_keys_clicks_and_resizes_breaks_it $(ARGS)

clients: .venv/.dev
	@$(BIN)/python -m tests.clients.install
	MEMO_CLIENTS=1 $(BIN)/pytest -q -n auto tests/clients $(ARGS)

screenshots: .venv/.dev
	$(BIN)/python -m tests.screenshots

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

# Hermes is only a peer for the tests: its memory tool needs none of its dependencies.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev,semantic]"
	$(BIN)/python -m pip install -q --upgrade --no-deps --target .venv/hermes hermes-agent==0.19.0
	@touch $@ .venv/.run
