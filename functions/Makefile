# `sam build` runs this in a copy of each function's folder. What a function imports is in the layers.

HERE := $(dir $(abspath $(MAKEFILE_LIST)))

build-%:
	cp handler.py "$(HERE)run.sh" "$(ARTIFACTS_DIR)"
	chmod +x "$(ARTIFACTS_DIR)/run.sh"
