PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
METADATA := setup.cfg pyproject.toml constraints.txt

.PHONY: demo test lint

demo: .venv/core.stamp
	$(BIN)/advsup attack --dataset demo

test: .venv/all.stamp
	$(BIN)/python -m pytest -q

lint: .venv/all.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# pip comes last in a new environment, so a half-made one is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"advsup needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/core.stamp: $(METADATA) | $(BIN)/pip
	@echo "Installing advsup into .venv. The first time takes a few minutes."
	@$(INSTALL) -e .
	@touch $@

.venv/all.stamp: $(METADATA) | $(BIN)/pip
	@echo "Installing advsup with every extra into .venv. The first time takes a few minutes."
	@$(INSTALL) -e '.[all,dev]'
	@touch $@ .venv/core.stamp
