# SPDX-License-Identifier: GPL-2.0
# The guest tests' helper programs, one per C file. Run from the top with O=, CC= and ARCH=.

dirs := tests/guest/tools tests/guest/tools/arch/$(ARCH)
programs := $(patsubst %.c,$(O)/%,$(notdir $(wildcard $(dirs:=/*.c))))
vpath %.c $(dirs)

all: $(programs)

$(O)/%: %.c
	mkdir -p $(O)/deps
	$(CC) -O2 -g -Wall -Wextra -pthread -MMD -MP -MF $(O)/deps/$*.d -o $@ $<

-include $(wildcard $(O)/deps/*.d)
