# Each target sets up what it needs in .venv, from Python 3.11 or later and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
C_SOURCES = $(shell find csrc $(wildcard tests/native) -name '*.[ch]')
SOURCES := setup.py $(shell find csrc pyx)

.PHONY: run test lint bench build clean

run: build .venv/jit.stamp
	$(BIN)/python examples/tour.py

test: build .venv/test.stamp
	$(BIN)/python -m pytest -n auto $(PYTEST_ARGS)

lint: .venv/lint.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint pyx/*
	$(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	$(BIN)/mypy

bench: build .venv/bench.stamp
	$(BIN)/python -m bench $(BENCH_ARGS)
	$(if $(BENCH_ARGS),,$(BIN)/python -m bench.programs && $(BIN)/python -m bench.libraries)

build: .venv/core.stamp

clean:
	rm -rf .venv build dist python/*.egg-info python/lanewise/*.so

.venv/build.stamp: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/pip install --quiet --group build
	touch $@

.venv/lint.stamp: .venv/build.stamp
	$(BIN)/pip install --quiet --group lint
	touch $@

# The objects stay in build/, so that only what has changed is compiled again.
.venv/core.stamp: $(SOURCES) .venv/build.stamp
	@echo "Compiling the kernels; the first time takes a few minutes."
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

.venv/jit.stamp: .venv/build.stamp | .venv/core.stamp
	$(BIN)/pip install --quiet --no-build-isolation --editable '.[jit]'
	touch $@

.venv/test.stamp: .venv/build.stamp | .venv/core.stamp
	$(BIN)/pip install --quiet --no-build-isolation --editable '.[test]'
	touch $@

# XNNPACK is not on PyPI. Without it, its cases are reported as skipped.
.venv/bench.stamp: .venv/test.stamp
	$(BIN)/pip install --quiet --group bench
	apt-get install -qq libxnnpack-dev || echo "To race XNNPACK too, install libxnnpack-dev as root."
	touch $@
