# Needs only make and Python 3.11 or newer. Every target installs what it uses into .venv.

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
KAFKA_PORT ?= 9092
JOBS ?= 3
BIN := .venv/bin
# The tests start hundreds of processes, and each would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE
REQUIRED_PYTHON = $(or $(PYTHON),$(error Python 3.11 or newer was not found. Install it, or set PYTHON to its path))

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help install demo test test-long test-unit lint check-deploy bench chaos specs dump kafka constraints programs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

install: .venv/.installed ## Create or update .venv, with the versions of constraints.txt

demo: install ## Watch an agent plan a refund, and decide on it
	@$(BIN)/sayso demo $(ARGS)

test: programs install ## Install what the tests lack, and run them in JOBS processes; ARGS goes to pytest
	@$(BIN)/python -m tests.support.prepare
	$(BIN)/pytest -n $(JOBS) -m "not long" $(ARGS)

test-long: programs install ## Run the longest tests, such as a short chaos run, fuzzing, restores and agent frameworks
	@$(BIN)/python -m tests.support.prepare --long
	$(BIN)/pytest -n 2 -m long $(ARGS)

test-unit: install ## Run the quick tests, which need only Python
	$(BIN)/pytest -n $(JOBS) -m unit $(ARGS)

lint: install ## Check style, types and the boundaries between services
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-deploy: install ## Check the Compose, Kubernetes, Prometheus and workflow files with their own tools
	deploy/check.sh

bench: install ## Measure speed
	$(BIN)/python -m tests.benchmarks $(ARGS)

chaos: install ## Kill processes under load, and check that nothing is lost or done twice
	$(BIN)/python -m tests.chaos $(ARGS)

specs: install ## Write docs/api and the reference pages from the code
	$(BIN)/python -m tests.formats $(ARGS)

dump: install ## Write this version's database dump, with its paused runs, for the format tests
	$(BIN)/python -m tests.formats.dump

kafka: install ## Run a throw-away Kafka on 127.0.0.1:KAFKA_PORT, in the foreground
	@exec $(BIN)/python -m tests.support.kafka $(KAFKA_PORT)

constraints: | $(BIN)/uv ## Pin new dependencies; ARGS=--upgrade moves every pin
	$(BIN)/uv pip compile --quiet --universal --python $(BIN)/python --python-version 3.11 --extra dev \
		--no-header --no-annotate --output-file constraints.txt $(ARGS) pyproject.toml

programs: ## Install the programs that the tests need, with apt or Homebrew
	@$(REQUIRED_PYTHON) tests/support/programs.py

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv. The first time, this can take a few minutes."
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt --editable '.[dev]'
	@touch $@

$(BIN)/uv:
	test -x $(BIN)/pip || $(REQUIRED_PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
