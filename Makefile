# `make help` lists the targets.
PYTHON ?= python3
SET ?=
ONLY ?=

# In a conda environment made from environment.yml, use that. Otherwise make .venv.
ifeq ($(shell test -x "$$CONDA_PREFIX/bin/monopoly" && test -x "$$CONDA_PREFIX/bin/pytest" && echo conda),conda)
RUN := "$(CONDA_PREFIX)/bin/python" -m
READY :=
else
RUN := .venv/bin/python -m
READY := .venv/ready
endif

FOLDER = report-$(shell printf '%s-' $(SET) | tr -cs 'A-Za-z0-9.' '-' | sed 's/-$$//')
REPORT = $(if $(strip $(SET)),"$(FOLDER)" --set $(SET),report) $(addprefix --only ,$(ONLY))

.PHONY: report pdf lesson wheel test lab notebooks lint bench lock help clean

report: $(READY) ## Build the report (the default); SET="jail=stay dice=4,4" for a folder of its own; ONLY=5 for one chapter
	@$(RUN) monopoly report $(REPORT)

pdf: $(READY) ## Build the report, and print it as one PDF (needs Chromium or Chrome); takes SET and ONLY too
	@$(RUN) monopoly report $(REPORT) --pdf

.venv/ready: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(RUN) pip install --quiet --disable-pip-version-check -r requirements.lock
	$(RUN) pip install --quiet --disable-pip-version-check --no-deps -e .
	@touch $@

lesson: wheel ## Write lesson N=3 (1 to 5, or lab) into lesson-3/, with the wheel for its students
	@$(RUN) monopoly lesson $(or $(N),1) lesson-$(or $(N),1) --install "$$(ls -t dist/*.whl | head -n 1)"

wheel: $(READY) ## Make the one file that students install, in dist/
	$(RUN) pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .

test: $(READY) ## Run pytest, then check the notebooks against their stored outputs
	OPENBLAS_NUM_THREADS=1 $(RUN) pytest --nbval --nbval-current-env \
		-n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lab: $(READY) ## Open the notebooks in JupyterLab
	$(RUN) jupyterlab notebooks

notebooks: $(READY) ## Refresh the notebooks' stored outputs and figures/; ONLY=05 for one
	@$(RUN) tools.upkeep refresh $(ONLY)

lint: $(READY) ## Run ruff on everything and mypy on the package
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

.venv-pydtmc/ready:
	$(PYTHON) -m venv .venv-pydtmc
	.venv-pydtmc/bin/python -m pip install --quiet --disable-pip-version-check "PyDTMC==8.7.0" "numpy<2"
	@touch $@

bench: $(READY) .venv-pydtmc/ready ## Measure speed and memory beside QuantEcon and PyDTMC, which this installs; AGAINST=<commit> beside that too
	@$(RUN) pip install --quiet --disable-pip-version-check -c requirements.lock quantecon
	$(RUN) benchmarks.run
	$(if $(AGAINST),$(RUN) benchmarks.against $(AGAINST))

PLATFORMS := x86_64-manylinux_2_28 x86_64-pc-windows-msvc x86_64-apple-darwin aarch64-apple-darwin
lock: ## Rewrite requirements.lock, and check that it has wheels for Linux, Windows and Macs (needs uv)
	uv pip compile --quiet pyproject.toml --extra report --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" -o requirements.lock
	for platform in $(PLATFORMS); do for python in 3.11 3.13; do \
		MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile --quiet requirements.lock --only-binary :all: \
			--python-platform $$platform --python-version $$python >/dev/null || exit 1; done; done

clean: ## Remove built reports and caches; your own files and .venv stay
	@if ls report*/.monopoly-report.json >/dev/null 2>&1; then $(RUN) tools.upkeep clean; fi
	rm -rf .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find . -name '.venv*' -prune -o -name __pycache__ -type d -prune -exec rm -rf {} +

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "  make %-10s %s\n", $$1, $$2 }'
