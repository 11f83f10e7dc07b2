# SPDX-License-Identifier: GPL-2.0
# The kernel's build system reads Kbuild, and not this file.

define help
On a board, or with KDIR=, ARCH= and CROSS_COMPILE= (docs/install.md):
  all             hwbp.ko, and hwbp and hwbp-trigger in build/native/; STATIC=1 links statically
  module, programs, driver      one part; the driver is hwbp_test.ko
  symbols         list the kernel's exports that hwbp.ko needs
  install         the module, the programs and the manual, under DESTDIR and PREFIX
  install-driver  the test driver
  uninstall       undo both
  dist, deb       a release tarball, or Debian packages, under build/

In QEMU, with ARCH=, KERNEL=, CPU=, SMP= and T=REGEX (docs/testing.md):
  demo            watch two kernel variables
  shell           a shell in the guest
  run             run SCRIPT= in the guest, with FILES= beside it
  test            test-unit and test-guest
  test-quick      a part of them, for use between commits
  test-build      compile for the guest, and boot nothing
  test-debug      the guest tests on a kernel with KASAN, lockdep and kmemleak
  test-all        the guest tests on each kernel and architecture
  test-dkms       install with DKMS in a Debian guest
  test-install    install and uninstall into a folder
  test-harness    check that the harness notices failures, warnings and hangs
  bench, soak     measure the cost of a hit; run a random mix for a long time
  profile         show where the instructions of a hit go

On the host:
  lint            all checkers, on every file or on F="FILE..."
  fuzz            run each fuzzer for FUZZ_SECONDS
  clean
endef

KVER ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KVER)/build
PREFIX ?= /usr/local
DOCDIR ?= $(PREFIX)/share/doc/hwbp

version := $(file <VERSION)
release = $(or $(shell cut -s -d'"' -f2 $(KDIR)/include/generated/utsrelease.h 2>/dev/null),$(KVER))
moddir = $(DESTDIR)/lib/modules/$(release)/updates
depmod = $(if $(DESTDIR),,depmod $(release))
configured = $(shell grep -qsx CONFIG_$(1)=y $(KDIR)/.config $(KDIR)/include/config/auto.conf && echo y)
ifneq ($(call configured,CC_IS_CLANG),)
LLVM ?= 1
endif
kbuild = -C $(KDIR) $(if $(LLVM),LLVM=$(LLVM))
imports = $(if $(LLVM),llvm-nm$(filter -%,$(LLVM)),$(CROSS_COMPILE)nm) -u hwbp.o | \
	awk '$$2 != "__this_module" { print $$2 }'
userspace = -C userspace O=$(CURDIR)/build/native PREFIX=$(PREFIX)

all: module programs

headers:
	@test -e $(KDIR)/Makefile || { \
		echo "hwbp: no kernel headers in $(KDIR)." >&2; \
		echo "Install linux-headers-$(KVER), set KDIR=, or try it in QEMU: make demo" >&2; \
		exit 1; }
	@tool=$(KDIR)/scripts/basic/fixdep; test ! -e $$tool || $$tool 2>&1 | grep -q Usage || { \
		echo "hwbp: $$tool cannot run here: it was built for another architecture." >&2; \
		echo "Build hwbp where the kernel was built, or run 'make modules_prepare' here, in its source." >&2; \
		exit 1; }

module: headers
	$(MAKE) $(kbuild) M=$(CURDIR) modules || { test ! -e hwbp.o || $(imports) | awk '$(missing)' \
		$(KDIR)/Module.symvers - >&2; exit 1; }

missing = NR == FNR { exported[$$2]; next } !($$1 in exported) { names = names " " $$1 } \
	END { if (names) print "hwbp: this kernel does not export:" names \
		"\nAdd what \"make symbols\" lists to its CONFIG_UNUSED_KSYMS_WHITELIST, and rebuild it." }

symbols: headers
	@$(MAKE) -s $(kbuild) M=$(CURDIR) hwbp.o >&2
	@$(imports); $(if $(call configured,MODVERSIONS),echo module_layout)

driver: headers
	$(MAKE) $(kbuild) M=$(CURDIR)/tests/driver modules

programs:
	$(MAKE) $(userspace)

install: all
	install -D -m 644 -t $(moddir) hwbp.ko
	$(depmod)
	$(MAKE) $(userspace) install
	install -D -m 644 -t $(DESTDIR)$(DOCDIR) README.md packaging/modprobe.conf
	install -D -m 644 -t $(DESTDIR)$(DOCDIR)/docs docs/*.md

install-driver: driver
	install -D -m 644 -t $(moddir) tests/driver/hwbp_test.ko
	$(depmod)

uninstall:
	rm -f $(moddir)/hwbp.ko $(moddir)/hwbp_test.ko
	if test -d $(moddir); then $(or $(depmod),:); fi
	$(MAKE) $(userspace) uninstall
	rm -f $(addprefix $(DESTDIR)$(DOCDIR)/,README.md modprobe.conf $(wildcard docs/*.md))
	rmdir $(DESTDIR)$(DOCDIR)/docs $(DESTDIR)$(DOCDIR) 2>/dev/null || true

dist:
	mkdir -p build
	git archive --prefix=hwbp-$(version)/ -o build/hwbp-$(version).tar.gz HEAD

deb:
	@packaging/deb

clean:
	rm -rf build
	if test -e $(KDIR)/Makefile; then $(MAKE) $(kbuild) M=$(CURDIR) clean; fi

# The scripts take ARCH, KERNEL, CPU, SMP and T from the environment, where make puts them.
demo:
	@tests/vm/run tests/vm/demo.sh

shell:
	@tests/vm/shell

run:
	@tests/vm/run $(SCRIPT) $(FILES)

test:
	@tests/run unit guest

test-unit test-guest test-quick:
	@tests/run $(@:test-%=%)

test-build:
	@tests/vm/build

test-debug:
	@KERNEL=debug tests/run guest

test-all:
	@tests/matrix

test-dkms test-install:
	@tests/install/$(@:test-%=%)

test-harness:
	@tests/vm/selftest/run

bench profile soak:
	@tests/$@/run

lint:
	@tests/lint $(F)

fuzz:
	@tests/vm/need clang libclang-rt-dev
	@$(MAKE) --no-print-directory -C tests/fuzz O=$(CURDIR)/build/fuzz

help:
	@: $(info $(help))

.PHONY: all headers module symbols driver programs install install-driver uninstall dist deb clean
.PHONY: demo shell run test test-unit test-guest test-build test-debug test-all test-dkms
.PHONY: test-quick test-install test-harness bench profile soak lint fuzz help
