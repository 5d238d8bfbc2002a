# `sam build` runs this in a copy of each layer's folder. It fetches Linux wheels, so it needs no Docker.

# The template's functions are arm64. Only the rehearsal, which runs them here, builds for anything else.
LAYER_MACHINE ?= aarch64

ROOT := $(abspath $(dir $(abspath $(MAKEFILE_LIST)))..)
TARGET = $(ARTIFACTS_DIR)/python
FOR_LAMBDA := --quiet --python-version 3.13 --only-binary :all: \
	$(foreach glibc,_2_34 _2_28 2014,--platform manylinux$(glibc)_$(LAYER_MACHINE))

# $(call download,REQUIREMENTS,FOLDER)
download = python3 -m pip download $(FOR_LAMBDA) --constraint "$(ROOT)/requirements.txt" --requirement "$1" --dest $2

# Of the programs, only monty is ever started. The rest are scripts for the Python that built the layer.
define install
python3 -m pip install $(FOR_LAMBDA) --no-index --no-deps --no-compile --ignore-installed --target "$(TARGET)" wheels/*.whl
find "$(TARGET)" -path "$(TARGET)/bin/*" -type f ! -name monty -delete
find "$(TARGET)" -name direct_url.json -delete
endef

# Lambda cannot cache bytecode, and zipping changes the timestamps that ordinary bytecode is checked by.
define precompile
if python3.13 -V >/dev/null 2>&1; \
then python3.13 -m compileall -q -f -j 0 --invalidation-mode unchecked-hash -d /opt/python "$(TARGET)"; \
else echo "No python3.13 here: the layer works, but starts more slowly without its bytecode."; fi
endef

build-CoreLayer:
	@test -f "$(ROOT)/shared/toolroll/console/index.html" || { echo "Run 'make console' first." >&2; exit 1; }
	$(call download,requirements.in,wheels)
	$(install)
	cp -R "$(ROOT)/shared/toolroll" "$(TARGET)"
	rm -rf "$(TARGET)/toolroll/local" "$(TARGET)/toolroll/cli"
	find "$(TARGET)/toolroll" -name __pycache__ -prune -exec rm -r {} +
	$(if $(TOOLROLL_CATALOG),for shipped in "$(TARGET)"/toolroll/domain/catalog*.toml; \
		do cp "$(TOOLROLL_CATALOG)" "$$shipped" || exit; done)
	$(precompile)

# Every function has the core layer, and Lambda counts a second copy of a package against its 250 MB.
build-%:
	$(call download,requirements.in,wheels)
	$(call download,$(ROOT)/layers/core/requirements.in,core)
	for wheel in core/*.whl; do rm -f "wheels/$${wheel#core/}"; done
	$(install)
	$(precompile)
