# Every target does its own set-up. All that it needs is Python 3.11 or later.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo voice test test-quick lint lint-scripts bench soak test-appliance test-upgrade test-trixie test-arm test-voice pictures catalogues clean

demo: $(VENV)/.run
	$(BIN)/luxhw demo $(ARGS)

# Gives the demo the board's own voice.
voice: $(VENV)/.run
	$(INSTALL) --editable '.[voice]'
	$(BIN)/luxhw voice --demo $(ARGS)

# Compiled first, or with PYTHONDONTWRITEBYTECODE each daemon that a test starts would do it again.
test: $(VENV)/.test
	$(BIN)/python -m compileall -q luxhw
	$(BIN)/pytest --numprocesses auto --dist loadfile --no-loadscope-reorder $(ARGS)

test-quick: $(VENV)/.test
	$(BIN)/pytest --numprocesses logical --dist worksteal -m "not daemon" \
		tests/games tests/board tests/config tests/store $(ARGS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# This one also needs Node.
lint-scripts:
	$(PYTHON) .ci/lint_scripts.py

bench: $(VENV)/.test build/peer/.installed
	$(BIN)/python -m tests.bench.run --peer build/peer/bin/python $(ARGS)

soak: $(VENV)/.test
	LUXHW_SOAK=full $(BIN)/pytest tests/soak --timeout 0 --capture no $(ARGS)

test-appliance: $(VENV)/.test
	$(BIN)/python -m tests.appliance.run $(ARGS)

test-upgrade: $(VENV)/.test
	$(BIN)/python -m tests.appliance.upgrade $(ARGS)

test-trixie: $(VENV)/.test
	$(BIN)/python -m tests.appliance.imager

test-arm: $(VENV)/.test
	$(BIN)/python -m tests.arm.run

test-voice: build/whisper/.installed
	build/whisper/bin/python -m tests.sound.transcribe $(ARGS)

pictures: $(VENV)/.test
	for picture in play lights page kit case wiring; do $(BIN)/python -m tests.pictures.$$picture || exit; done

catalogues: $(VENV)/.test
	$(BIN)/python -m tests.catalogues $(ARGS)

clean:
	rm -rf $(VENV) build dist

$(VENV)/.run: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "luxhw needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	touch $@

# The Pi's libraries need Linux, and some a C compiler. Tests skip what is missing, unless CI=true.
$(VENV)/.test: $(VENV)/.run
	$(INSTALL) --editable '.[test]'
	for extra in buttons sound usb ws281x spi neopixel; do \
		$(INSTALL) --editable ".[$$extra]" || echo "No $$extra library here: its tests will skip."; \
	done
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) --editable '.[lint]'
	touch $@

build/whisper/.installed:
	$(PYTHON) -m venv build/whisper
	build/whisper/bin/pip install --quiet --disable-pip-version-check \
		torch==2.13.0 transformers jiwer scipy --editable '.[voice]'
	touch $@

build/peer/.installed:
	$(PYTHON) -m venv build/peer
	build/peer/bin/pip install --quiet --disable-pip-version-check mpf==0.81.0
	touch $@
