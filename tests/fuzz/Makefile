# SPDX-License-Identifier: GPL-2.0
#
# Each NAME_fuzz.c, here or in a subfolder, is one libFuzzer program that includes the sources it
# tests. NAME.dict, if there is one, is its dictionary. Corpora and crashing inputs stay under O.
#
#   make [O=DIR] [T=REGEX] [FUZZ_SECONDS=N]   build them, and run each for N seconds
#   make build                                only build them

top := ../..
O ?= $(top)/build/fuzz
T ?=
FUZZ_SECONDS ?= 30

CLANG ?= clang
flags := -std=gnu11 -O1 -g -D_GNU_SOURCE -Dnr_cpu_ids=256U -I../unit/include \
	 -I$(top)/userspace/include -I$(top) -I$(top)/module -Wall -Werror \
	 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

names := $(shell find * -name '*_fuzz.c' | sed 's/_fuzz\.c$$//' | grep -E -e '$(T)' | sort)
programs := $(names:%=$(O)/%_fuzz)
runs := $(names:%=run-%)

run: $(runs)

build: $(programs)

$(runs): run-%: $(O)/%_fuzz
	@echo '  FUZZ    $* for $(FUZZ_SECONDS) s'
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -len_control=10 -artifact_prefix=$<. \
		$(addprefix -dict=,$(wildcard $*.dict)) $<.corpus >$<.log 2>&1 || \
		{ tail -n 60 $<.log; exit 1; }
	@tail -n 1 $<.log

$(O)/%_fuzz: %_fuzz.c Makefile
	@echo '  CLANG   tests/fuzz/$<'
	@mkdir -p $(@D)
	@$(CLANG) $(flags) -MMD -MP -MF $@.d -o $@ $<

-include $(programs:=.d)

.PHONY: run build $(runs)
