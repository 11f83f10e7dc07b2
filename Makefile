# SPDX-License-Identifier: GPL-2.0
# "make help" lists the targets. The kernel's build system reads Kbuild, not this file.

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
O ?= build/native

kbuild = $(MAKE) -C $(KDIR)
userspace = $(MAKE) -C userspace O=$(abspath $(O)) $(if $(CROSS_COMPILE),CC=$(CROSS_COMPILE)gcc)

.PHONY: all module driver programs headers clean help
.PHONY: test test-unit test-guest test-build test-debug test-harness
.PHONY: demo shell run lint fuzz bench soak

all: module programs

headers:
	@test -e $(KDIR)/Makefile || { \
		echo "hwbp: no kernel headers in $(KDIR)." >&2; \
		echo "Install linux-headers-$(KVER), set KDIR=, or try it in QEMU: make demo" >&2; \
		exit 1; }

module: headers
	$(kbuild) M=$(CURDIR) modules

driver: module
	$(kbuild) M=$(CURDIR)/tests/driver KBUILD_EXTRA_SYMBOLS=$(CURDIR)/Module.symvers modules

programs:
	$(userspace)

clean:
	if test -e $(KDIR)/Makefile; then $(kbuild) M=$(CURDIR) clean; fi
	rm -rf build

# The scripts take ARCH, KERNEL, CPU, SMP and T from the environment, where make puts them.
test:
	@tests/run unit guest

test-unit test-guest:
	@tests/run $(@:test-%=%)

test-build:
	@tests/vm/build

shell:
	@tests/vm/shell

run:
	@tests/vm/run $(SCRIPT) $(FILES)

test-debug:
	@KERNEL=debug tests/run guest

test-harness:
	@tests/vm/selftest/run

demo:
	@tests/vm/run tests/vm/demo.sh

lint:
	@tests/lint $(F)

fuzz:
	@tests/vm/need clang libclang-rt-dev
	@$(MAKE) --no-print-directory -C tests/fuzz O=$(CURDIR)/build/fuzz

bench soak:
	@tests/$@/run
