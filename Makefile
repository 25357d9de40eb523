PYTHON ?= python3
VENV ?= .venv
LOG ?= ERROR
RUN = "$(VENV)/bin/python" -m
COURSE = $(VENV)/.course-installed
DEV = $(VENV)/.dev-installed
NEWEST = build/newest
COLAB = build/colab
NBGRADER = build/nbgrader
# Each worker has a core, so NumPy's own threads would only get in the way.
ONE_THREAD = OPENBLAS_NUM_THREADS=1
PARALLEL = pytest --numprocesses auto --maxprocesses 4 --dist loadscope --no-loadscope-reorder
TEST = $(PARALLEL) --nbval --ignore tests/browser --ignore tests/website tests notebooks/*.ipynb
PIP_INSTALL = $(RUN) pip install --quiet --disable-pip-version-check
COLAB_TOOLS = hypothesis jupytext nbval playwright pytest pytest-xdist scikit-learn statsmodels
COLAB_TEST = pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not distribution" -W ignore::DeprecationWarning \
	--nbval notebooks/*.ipynb tests/explorers tests/feedback/test_cells.py tests/classroom/test_colab.py
PIN = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
# Containers often set this, and then each of the tests' many kernels compiles the same modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help lab test test-browser test-website test-install test-distribution test-nbgrader test-colab test-newest lint lint-js notebooks site slides serve bench pins

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-18s %s\n", $$1, $$2 }' Makefile

lab: $(COURSE) ## open JupyterLab at the first lesson; LOG=INFO shows all of its log
	@echo "Starting JupyterLab. To stop it, press Ctrl-C twice."
	@JUPYTER_CONFIG_PATH="mlteach/jupyter_config$${JUPYTER_CONFIG_PATH:+:$$JUPYTER_CONFIG_PATH}" \
	$(RUN) jupyterlab --allow-root --ServerApp.log_level=$(LOG) --LabApp.default_url=/lab/tree/notebooks/00_start_here.ipynb $(ARGS)

test: $(DEV) ## run the unit tests, and every lesson under nbval
	$(ONE_THREAD) $(RUN) $(TEST) $(ARGS)

test-browser: $(DEV) ## try the lessons and the explorers in JupyterLab; needs Chromium
	$(ONE_THREAD) $(RUN) $(PARALLEL) tests/browser $(ARGS)

test-website: $(DEV) node_modules ## build the website, and try it and the slides; needs Chromium and Node
	$(RUN) tools.site --whole --into build/whole
	MLTEACH_SITE=build/whole/html $(ONE_THREAD) $(RUN) pytest --numprocesses 2 --dist worksteal -m "" tests/website $(ARGS)

test-install: $(DEV) ## install from the wheel, from git, by `make lab` and as Binder does
	$(RUN) pytest --numprocesses 2 --dist loadfile -m distribution tests/install $(ARGS)

test-distribution: test-website test-install ## both of the above

test-nbgrader: $(DEV) ## release and mark homework with nbgrader
	$(RUN) uv venv --quiet --clear --python "$(PYTHON)" $(NBGRADER)
	$(RUN) uv pip install --quiet --python $(NBGRADER) --constraints requirements.txt --editable . nbgrader==0.9.6
	$(RUN) pytest --numprocesses 2 -m nbgrader tests/classroom $(ARGS)

# The course is installed as a student's is, by the first cell of a lesson.
test-colab: $(DEV) ## run the lessons and the explorers' tests on the packages that Google Colab has
	$(RUN) uv venv --quiet --clear --seed --python "$(PYTHON)" $(COLAB)
	$(RUN) uv pip install --quiet --python $(COLAB) --requirements tests/classroom/colab.txt $(COLAB_TOOLS)
	$(RUN) mlteach copy $(COLAB)/lessons --only 00 --install-from "$(CURDIR)"
	$(COLAB)/bin/jupyter-execute --timeout 900 $(COLAB)/lessons/00_start_here.ipynb
	$(ONE_THREAD) $(COLAB)/bin/python -m $(COLAB_TEST) $(ARGS)

test-newest: ## run the tests on the newest releases of the dependencies
	rm -rf $(NEWEST)
	$(MAKE) VENV=$(NEWEST) $(NEWEST)/bin/pip
	$(NEWEST)/bin/python -m pip install --quiet --upgrade pip
	$(NEWEST)/bin/python -m pip install --editable ".[site]" --group dev
	$(ONE_THREAD) $(NEWEST)/bin/python -m $(TEST) $(ARGS)
	$(ONE_THREAD) $(NEWEST)/bin/python -m $(PARALLEL) tests/browser $(ARGS)

lint: $(DEV) ## check style and types
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

lint-js: node_modules ## check the JavaScript's style and types; needs Node
	npx eslint .
	npx tsc

notebooks: $(COURSE) ## build the lessons from notebooks/source/
	$(RUN) tools.lessons $(ARGS)

site: $(DEV) node_modules ## build course.toml's website in build/site/html/; ARGS=08 rebuilds one lesson
	$(RUN) tools.site $(ARGS)

slides: $(DEV) node_modules ## rebuild one lesson and its deck, as with ARGS=08, or make a deck of ARGS=my_talk.ipynb
	$(RUN) tools.site.decks "$$ARGS"

serve: ## serve the built website to this computer, with no network
	"$(PYTHON)" build/site/html/serve.py $(ARGS)

bench: $(DEV) ## time the explorers in JupyterLab and Chromium
	$(RUN) tools.rig.bench $(ARGS)

pins: $(DEV) ## regenerate requirements*.txt; ARGS=--upgrade moves to the newest releases
	$(RUN) $(PIN) --group course --output-file requirements.txt $(ARGS)
	$(RUN) $(PIN) --group dev --extra site --constraints requirements.txt --output-file requirements-dev.txt $(ARGS)

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch "$@"

$(VENV)/bin/pip:
	@"$(PYTHON)" -c 'import sys; sys.version_info >= (3, 11) or sys.exit("mlteach needs Python 3.11 or newer, not %d.%d. Install one and name it, as in: make lab PYTHON=python3.13" % sys.version_info[:2])'
	@"$(PYTHON)" -m venv "$(VENV)"

$(COURSE): requirements.txt pyproject.toml | $(VENV)/bin/pip
	@echo "Installing the course into $(VENV). The first time, this takes a minute or two."
	@$(PIP_INSTALL) --requirement requirements.txt
	@$(PIP_INSTALL) --no-deps --editable .
	@touch "$@"

$(DEV): requirements-dev.txt $(COURSE)
	@echo "Installing the tools for the tests and the website into $(VENV)."
	@$(PIP_INSTALL) --requirement requirements-dev.txt
	@touch "$@"
