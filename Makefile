# `make` needs only Python and git: it installs uv into .uv and the locked environment into .venv.

PYTHON ?= python3
UV := .uv/bin/uv
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.uv/bin:$(PATH)

.PHONY: repro install test field bench results estimator lab

repro: install
	.venv/bin/dvc repro

install: $(UV)
	$(UV) sync --locked --inexact $(addprefix --extra ,$(EXTRAS))

test: install
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadgroup

field: install
	.venv/bin/python -m slopecast.commands.field

bench: install
	.venv/bin/python benchmarks/results.py $(or $(ONLY),speed)

results: EXTRAS += peers
results: install
	.venv/bin/python benchmarks/results.py $(ONLY)

estimator: install
	.venv/bin/python -m slopecast.motion.training
	.venv/bin/python -m slopecast.forecasting.default.network.training

lab: install
	.venv/bin/jupyter lab

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
