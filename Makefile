PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BUILT := $(wildcard chip8/machine/core/*.p* chip8/machine/core/vip/*.p*) \
	octo/assembler/grammar.lark

.PHONY: setup play test lint roms bench

setup: $(VENV)/installed

# Installing compiles the core and generates the parser, so an edit to either installs again.
$(VENV)/installed: pyproject.toml setup.py $(BUILT)
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed; try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/chip8 --version
	@touch $@

play: setup
	$(BIN)/chip8 play

test: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

roms: setup
	for game in games/*.8o; do $(BIN)/chip8 asm $$game -o roms/$$(basename $$game .8o).ch8 || exit; done
	cp games/*.json roms/

bench: setup
	$(BIN)/python benchmarks/machine.py
