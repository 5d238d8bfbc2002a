PYTHON ?= python3
PORT ?= 8080
STACK ?= toolroll
BIN := .venv/bin
WITH_SAM := PATH="$(CURDIR)/.venv-sam/bin:$$PATH"
FIRST_RELEASE := 723b1e5

export AWS_EC2_METADATA_DISABLED := true
export SAM_CLI_TELEMETRY := 0

.PHONY: run test lint console console-types bench endure lock template build rehearse deploy

run: console  ## Start the stack, run the example agents, and leave the server up.
	@$(BIN)/python examples/first_run.py --port $(PORT)

# Where the shell forbids bytecode, each of the many processes that tests start would compile the package again.
test endure: export PYTHONDONTWRITEBYTECODE :=

# More workers than cores, since tests also wait. Stealing keeps the tests of a file, and their fixtures, together.
test: lint console  ## Lint, types and tests.
	$(BIN)/pytest --numprocesses 4 --dist worksteal --audit-roles

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/python console/build.py check

console: .venv/installed  ## Bundle the console and the widget into the package.
	@$(BIN)/python console/build.py

console-types: .venv/installed  ## Write the console's types from the OpenAPI document.
	$(BIN)/python console/build.py types

bench: .venv/installed .venv-agno/installed  ## The figures in docs/performance.md. QUESTIONS=folder adds those of search.
	$(BIN)/python -m benchmarks.turn .venv-agno/bin/python
	$(BIN)/python -m benchmarks.first_word
	$(BIN)/python -m benchmarks.breakdown
	$(BIN)/python -m benchmarks.cost
	$(BIN)/python -m benchmarks.crowd api
	$(BIN)/python -m benchmarks.crowd widget
	$(BIN)/python -m benchmarks.imports
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.inbox
	$(BIN)/python -m benchmarks.table
	$(BIN)/python -m benchmarks.file_search
	$(BIN)/python -m benchmarks.search_scale
	$(if $(QUESTIONS),$(BIN)/python -m benchmarks.search_quality "$(QUESTIONS)" --starter)

endure: .venv/installed  ## Kills under load, storage faults at random, and a fuzzer over the whole API.
	SAMPLES=full $(BIN)/pytest --numprocesses 2 -m sampled
	$(BIN)/pytest tests/endurance

template: .venv/installed  ## Write template.yaml from its sources in infra/.
	$(BIN)/python -m infra.generate

build: .venv-sam/installed console  ## Check the template, and build the functions and layers.
	.venv-sam/bin/sam validate --lint --region us-east-1
	$(WITH_SAM) sam build --parallel

rehearse: build .venv/installed .aws-sam/rehearsal .aws-sam/released/built  ## Deploy, use and upgrade stacks in ministack.
	$(WITH_SAM) LAYER_MACHINE=$$(uname -m) sam build --parallel --build-dir .aws-sam/native
	$(WITH_SAM) TOOLROLL_REHEARSAL=1 $(BIN)/pytest --confcutdir tests/rehearsal tests/rehearsal

deploy: build  ## Deploy to the AWS account and region of this shell.
	.venv-sam/bin/python deploy.py $(STACK) $(PARAMETERS)

lock: .venv/installed  ## Pin what pyproject.toml asks for.
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra local --group dev pyproject.toml --output-file requirements.txt

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Toolroll needs Python 3.11 or later.")'
	@echo "Installing into .venv (once, about a minute)..."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --no-deps --requirement requirements.txt --editable .
	@touch $@

# Apart, because the SAM CLI pins other versions of our own dependencies.
.venv-sam/installed:
	$(PYTHON) -m venv .venv-sam
	.venv-sam/bin/pip install --quiet aws-sam-cli
	@touch $@

# The peer that the benchmark runs beside. It is no dependency of ours.
.venv-agno/installed:
	$(PYTHON) -m venv .venv-agno
	.venv-agno/bin/pip install --quiet "agno[os,sqlite,openai]==3.1.10"
	@touch $@

.aws-sam/rehearsal: tests/rehearsal/requirements.in
	python3.13 -m venv .aws-sam/cloud
	.aws-sam/cloud/bin/pip install --quiet --requirement $<
	python3.13 -m venv .aws-sam/runtime
	.aws-sam/runtime/bin/pip install --quiet awslambdaric==4.2.3
	@touch $@

# What the rehearsal upgrades from. It never changes, so it is built once.
.aws-sam/released/built: | .venv-sam/installed
	rm -rf $(@D) && mkdir -p $(@D)
	git archive --output $(@D).tar $(FIRST_RELEASE)
	tar -xf $(@D).tar -C $(@D) && rm $(@D).tar
	cd $(@D) && $(WITH_SAM) LAYER_MACHINE=$$(uname -m) sam build --parallel
	@touch $@
