# Short names for the tasks of make.py, which needs no make.
PYTHON ?= python3

.PHONY: run benchmark test test-all install pin check-pins

run:
	$(PYTHON) make.py run $(FLAGS)

benchmark:
	$(PYTHON) make.py benchmark $(ONLY)

test test-all install pin check-pins:
	$(PYTHON) make.py $@
