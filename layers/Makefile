# `sam build` runs this in a copy of each layer's folder. It fetches arm64 wheels, so it needs no Docker.

ROOT := $(dir $(abspath $(MAKEFILE_LIST)))..
TARGET = $(ARTIFACTS_DIR)/python

define install
python3 -m pip install --quiet --no-compile --no-warn-conflicts --ignore-installed --target "$(TARGET)" \
	--python-version 3.13 --only-binary :all: \
	--platform manylinux_2_34_aarch64 --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
	--requirement requirements.in --constraint $(ROOT)/requirements.txt
endef

# Lambda cannot cache bytecode, and zipping changes the timestamps that ordinary bytecode is checked by.
define precompile
python3.13 -m compileall -q -f -j 0 --invalidation-mode unchecked-hash "$(TARGET)" \
	|| echo "No python3.13 here: the layer works, but starts more slowly without its bytecode."
endef

build-CoreLayer:
	$(install)
	cp -R $(ROOT)/shared/toolroll "$(TARGET)"
	rm -rf "$(TARGET)/toolroll/local" "$(TARGET)/toolroll/cli"
	find "$(TARGET)/toolroll" -name __pycache__ -prune -exec rm -r {} +
	$(if $(TOOLROLL_CATALOG),cp "$(TOOLROLL_CATALOG)" "$(TARGET)/toolroll/documents/catalog.toml")
	$(precompile)

build-%:
	$(install)
	$(precompile)
