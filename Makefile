# The first of these that is new enough makes .venv. The python3 that macOS ships is not.
PYTHON ?= python3 python3.13 python3.12 python3.11 python3.14 python3.15 \
	/opt/homebrew/bin/python3 /usr/local/bin/python3 "$$HOME"/.pyenv/versions/3.*/bin/python3 \
	"$$HOME"/.local/share/uv/python/*/bin/python3
USABLE := -c 'import sys; sys.exit(sys.version_info < (3, 11))' >/dev/null 2>&1
FOUND = $(shell for p in $(PYTHON); do "$$p" $(USABLE) && echo "$$p" && break; done)
NO_PYTHON := memo-tui needs Python 3.11 or later. Run `brew install python` or get it from python.org, then try again
BIN := .venv/bin
# A .venv whose Python is too old or gone, or that has no pip, is made anew.
NEW_VENV := $(shell test -x $(BIN)/pip && $(BIN)/python $(USABLE) || echo venv)

.PHONY: run test lint format bench soak clients screenshots lowest wheels venv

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

# The tests, with the oldest version of each dependency that pyproject.toml allows.
lowest: .venv/.dev $(BIN)/uv
	$(BIN)/uv pip compile -q pyproject.toml --resolution lowest-direct -o .venv/lowest.txt --upgrade
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install -q --python .venv/lowest -c .venv/lowest.txt -e ".[dev]"
	.venv/lowest/bin/pytest -q -n auto $(ARGS)

# On a Mac with either processor, an installer must choose the same versions with and without a compiler.
wheels: $(BIN)/uv
	@for chip in x86_64 aarch64; do for python in 3.11 3.12 3.13 3.14; do \
		resolve="$(BIN)/uv pip compile -q pyproject.toml --no-header --no-annotate \
			--python-platform $$chip-apple-darwin --python-version $$python"; \
		export MACOSX_DEPLOYMENT_TARGET=14.0; \
		$$resolve >.venv/chosen.txt && $$resolve --only-binary :all: >.venv/wheels.txt && \
		diff .venv/chosen.txt .venv/wheels.txt && echo "$$chip, Python $$python: all wheels" || exit 1; \
	done; done

venv:
	@"$(or $(FOUND),$(error $(NO_PYTHON)))" -m venv --clear .venv || { rm -rf .venv; exit 1; }

$(BIN)/uv: $(NEW_VENV)
	$(BIN)/python -m pip install -q uv

.venv/.run: pyproject.toml $(NEW_VENV)
	$(BIN)/python -m pip install -q -e .
	@touch $@

# Hermes is only a peer for the tests: its memory tool needs none of its dependencies.
.venv/.dev: pyproject.toml $(NEW_VENV)
	$(BIN)/python -m pip install -q -e ".[dev]"
	$(BIN)/python -m pip install -q --upgrade --no-deps --target .venv/hermes hermes-agent==0.19.0
	@touch $@ .venv/.run
