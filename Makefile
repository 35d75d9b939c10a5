PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal
KERNEL_TESTS := $(addprefix tests/,kernels test_cases.py metrics/test_der.py pairing/test_meetings.py \
	scoring/test_lattice.py scoring/test_score.py training/test_training.py)
KERNELS := $(shell find src/misheard/kernels -name '*.py' -o -name '*.pxd')
RECOGNIZERS := $(addprefix $(VENV)/extra-,transformers faster-whisper funasr)

BENCHMARKS := speed.py profiles.py "analysis.py --seconds 1" "diarization.py --seconds 1" \
	long_pairs.py "meetings.py --seconds 1" "compat.py --seconds 1" features.py memory.py \
	"untuned.py --seconds 0.3" report.py

# Tests and benchmarks start many processes, and each would otherwise compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all test-gpu lint docs bench bench-training bench-recognition fuzz clean

demo: $(VENV)/built
	$(BIN)/misheard score examples/en/ref.txt examples/en/hyp.txt
	$(BIN)/misheard align examples/en/ref.txt examples/en/hyp.txt --worst 2
	$(BIN)/misheard score examples/zh/ref.txt examples/zh/hyp.txt
	$(BIN)/misheard align examples/zh/ref.txt examples/zh/hyp.txt --worst 2

test: $(VENV)/built $(VENV)/extra-test
	$(PYTEST) --kernels $(or $(MISHEARD_KERNELS),installed)
	$(PYTEST) --kernels python $(KERNEL_TESTS)

test-all: $(VENV)/extra-bench test $(VENV)/extra-all $(VENV)/extra-server $(RECOGNIZERS)
	$(PYTEST) --kernels python
	$(PYTEST) --kernels python -m slow $(KERNEL_TESTS)
	$(BIN)/pytest -q -m slow

test-gpu: $(VENV)/built $(VENV)/extra-test $(VENV)/extra-cuda $(VENV)/extra-transformers
	$(BIN)/pytest -q -m slow tests/training/test_training_gpu.py tests/recognition/test_backends_gpu.py

lint: $(VENV)/extra-lint $(VENV)/extra-torch
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# A script that finds a limit broken fails, but the others still run.
# A broken link or anchor is an error.
docs: $(VENV)/built $(VENV)/extra-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/manual
	@echo "Open build/manual/index.html"

bench: $(VENV)/built $(VENV)/extra-bench
	status=0; for job in $(BENCHMARKS); do \
		echo; echo "## $$job"; $(BIN)/python benchmarks/$$job || status=1; \
	done; exit $$status

bench-training: $(VENV)/built $(VENV)/extra-bench $(VENV)/extra-cuda $(VENV)/extra-funasr
	$(BIN)/python benchmarks/training.py

bench-recognition: $(VENV)/built $(RECOGNIZERS)
	$(BIN)/python benchmarks/recognition.py

fuzz: $(VENV)/built $(VENV)/extra-test $(VENV)/extra-fuzz
	$(BIN)/python fuzz/readers.py -max_total_time=300
	$(BIN)/python fuzz/kernels.py --source -max_total_time=300
	$(BIN)/python fuzz/agreement.py

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/misheard/kernels/*.so src/misheard/kernels/*/*.so

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# A stale compiled kernel would be loaded in place of its edited source.
$(VENV)/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	rm -f src/misheard/kernels/*.so src/misheard/kernels/*/*.so
	$(INSTALL) .
	touch $@

# The kernels that are already compiled stay in place.
$(VENV)/extra-%: pyproject.toml | $(VENV)/built
	MISHEARD_KERNELS=python $(INSTALL) ".[$*]"
	touch $@
