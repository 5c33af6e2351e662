# Every target sets up what it needs, in .envs/. Delete that folder to start afresh.

NOTEBOOKS ?= $(wildcard notebooks/*.ipynb)
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
PYTHON ?= python3

ENVS := $(CURDIR)/.envs
ifneq ($(words $(CURDIR)),1) # conda's Quarto and R cannot start from a path with a space
  ENVS := $(HOME)/.cache/curves-and-trees/$(firstword $(shell pwd | cksum))
endif
ENV := $(ENVS)/python
R_ENV := $(ENVS)/r
PYTEST := pytest -n auto --maxprocesses=4

ifneq ($(CONDA),)
  # conda alone holds a command's output back unless it is told not to.
  CONDA_RUN := "$(CONDA)" run $(if $(filter conda,$(notdir $(CONDA))),--no-capture-output) -p
  RUN := $(CONDA_RUN) $(ENV)
else
  RUN := PATH="$(ENV)/bin:$$PATH"
endif

# With R of your own: make check-r RSCRIPT=Rscript
ifndef RSCRIPT
  export RSCRIPT := $(CONDA_RUN) $(R_ENV) Rscript
  R_READY := $(R_ENV)/ready
endif

.PHONY: site preview lab notebooks record-r test check-r check-install bench

site: $(ENV)/ready
	$(RUN) quarto render

preview: $(ENV)/ready
	$(RUN) quarto preview

lab: $(ENV)/ready
	$(RUN) jupyter lab notebooks

notebooks: $(ENV)/ready
	$(RUN) python assets/scripts/store_outputs.py $(NOTEBOOKS)

record-r: $(ENV)/ready $(R_READY)
	$(RUN) python assets/scripts/r_tabs.py $(NOTEBOOKS)

test: $(ENV)/ready
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) $(PYTEST)
	$(RUN) $(PYTEST) --dist loadscope --nbval $(NOTEBOOKS)
	$(RUN) quarto render
	$(RUN) $(PYTEST) tests/site

check-r: $(ENV)/ready $(R_READY)
	$(RUN) $(PYTEST) tests/reference

check-install: $(ENV)/ready
	$(RUN) pytest tests/install

bench: $(ENV)/ready $(R_READY)
	$(RUN) python -m benchmarks

$(ENV)/ready: environment.yml
	rm -rf "$(ENV)"
ifneq ($(CONDA),)
	"$(CONDA)" env create --yes --quiet -f environment.yml -p $(ENV)
else
	"$(PYTHON)" -m venv $(ENV)
	$(RUN) python assets/scripts/pip_install.py
endif
	touch $@

$(R_ENV)/ready: tests/reference/environment.yml
	$(if $(CONDA),,$(error Installing R needs micromamba, mamba or conda. Or set RSCRIPT=Rscript))
	rm -rf "$(R_ENV)"
	"$(CONDA)" env create --yes --quiet -f $< -p $(R_ENV)
	touch $@
