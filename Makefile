PYTHON ?= python3
WORKERS ?= 2
BIN := .venv/bin
# Python compiles the modules that it uses, which are a small part of those installed.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile \
	-c constraints.txt
METADATA := setup.cfg pyproject.toml constraints.txt

.PHONY: demo test lint wheel-check benchmark

demo: .venv/core.stamp
	$(BIN)/advsup attack --dataset demo

# One thread a worker, and a file's tests on one worker so that its fixtures are built once.
test: .venv/all.stamp
	OMP_NUM_THREADS=1 MKL_NUM_THREADS=1 $(BIN)/python -m pytest -q -n $(WORKERS) --dist loadfile

lint: .venv/all.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel-check:
	PYTHON="$(PYTHON)" .ci/install-check

# Only the Markdown goes to standard output: make -s benchmark > reports/benchmark.md
benchmark: .venv/all.stamp
	@$(BIN)/python recipes/benchmark.py $(OPTIONS)

# pip comes last in a new environment, so a half-made one is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"advsup needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/core.stamp: $(METADATA) | $(BIN)/pip
	@echo "Installing advsup into .venv. The first time takes a few minutes." >&2
	@$(INSTALL) -e .
	@touch $@

.venv/all.stamp: $(METADATA) | $(BIN)/pip
	@echo "Installing advsup with every extra into .venv. The first time takes a few minutes." >&2
	@$(INSTALL) -e '.[all,dev]'
	@touch $@ .venv/core.stamp
