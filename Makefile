# `make TASK` is short for `python tasks.py TASK`.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)

.PHONY: demo test lint translations
demo test lint translations:
	@$(PYTHON) tasks.py $@
