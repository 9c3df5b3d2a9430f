PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
COLAB := .venv/colab
CONDA ?= $(firstword $(foreach name,micromamba mamba conda,$(shell command -v $(name))))
# Each core has a test of its own, so further threads would only be in the way.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadgroup

.PHONY: setup colab demo lab lint test test-full test-colab-widgets benchmark benchmark-language check-cuda

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/course demo

# nbgrader's formgrader needs the environment's commands on the path.
lab: setup
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# `make test LESSON=03` runs only the tests of the lesson whose name starts so.
test: lint colab
	COURSE_QUICK=1 $(PYTEST)

test-full: lint test-colab-widgets
	COURSE_QUICK=0 $(PYTEST)

# Without conda there is no such environment, and the tests that need it skip and say so.
colab: $(if $(CONDA),$(COLAB)/.installed)

$(COLAB)/.installed: tests/colab-environment.yml
	rm -rf $(COLAB)
	$(CONDA) env create --yes --quiet --prefix "$(CURDIR)/$(COLAB)" --file $< > /dev/null
	touch $@

test-colab-widgets: setup $(COLAB)/.installed
	COURSE_JUPYTER_BIN="$(CURDIR)/$(COLAB)/bin" $(BIN)/pytest tests/lessons/test_widgets.py

benchmark: setup
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)")
	$(BIN)/python -m benchmarks.widgets
	$(BIN)/python -m benchmarks.testbed

# DATA=TruthfulQA.csv takes the questions from a file, in place of the Hub.
benchmark-language: setup
	$(BIN)/python -m benchmarks.fine_tuning $(if $(DATA),--data "$(DATA)")
	$(BIN)/python -m benchmarks.language $(if $(DATA),--data "$(DATA)")

check-cuda: setup
	$(BIN)/python -m benchmarks.devices
