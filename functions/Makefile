# `sam build` runs this in each function's folder. What a function imports is in the layers.
build-%:
	cp -p handler.py $(wildcard run.sh) "$(ARTIFACTS_DIR)"
