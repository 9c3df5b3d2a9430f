PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: setup demo lab lint test test-full benchmark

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

test: lint
	COURSE_QUICK=1 $(BIN)/pytest --numprocesses auto --dist loadscope

test-full: lint
	COURSE_QUICK=0 $(BIN)/pytest --numprocesses auto --dist loadscope

benchmark: setup
	$(BIN)/python benchmarks/grading.py

helpers.zip: $(shell find helpers -name '*.py')
	git archive --output $@ HEAD helpers
