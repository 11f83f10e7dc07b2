# SPDX-License-Identifier: GPL-2.0
#
# Builds hwbp and hwbp-trigger.
#
#   O=DIR               where the output goes
#   CC=, CROSS_COMPILE= the compiler
#   SYSROOT=DIR         where the target's libraries were unpacked
#   STATIC=1            link statically
#   LIBBPF=, LIBDW=, JSON_C=
#                       0 to do without the library, 1 to insist; by default it is used if found

src := $(patsubst %/,%,$(dir $(abspath $(lastword $(MAKEFILE_LIST)))))
top := $(abspath $(src)/..)
O ?= $(top)/build/userspace
override O := $(abspath $(O))

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions

version := $(shell cat $(top)/VERSION)
triplet := $(shell $(CC) -print-multiarch 2>/dev/null)

cflags := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DHWBP_VERSION='"$(version)"' \
	  -Wall -Wextra -Wno-unused-parameter -Wshadow -Wformat=2 -Wmissing-prototypes \
	  -Wstrict-prototypes -Wwrite-strings -Wvla -pthread
ldflags := -pthread
pkg-config := $(PKG_CONFIG)

# The compiler brings its own C library, so the sysroot only adds to the search paths.
ifneq ($(SYSROOT),)
libdirs := $(addprefix $(abspath $(SYSROOT)),/usr/lib/$(triplet) /lib/$(triplet) /usr/lib)
cflags += $(addprefix -idirafter $(abspath $(SYSROOT))/usr/,include include/$(triplet))
ldflags += $(foreach d,$(libdirs),-L$(d) -Wl,-rpath-link,$(d))
pkg-config := PKG_CONFIG_LIBDIR=$(subst $() ,:,$(addsuffix /pkgconfig,$(libdirs))) $(PKG_CONFIG)
endif
ifeq ($(STATIC),1)
cflags += -DHWBP_STATIC
ldflags += -static
static-help := $(src)/hwbp/symbols/elfutils_static.c
pkg-config += --static
endif

# $(call try-link,FUNCTION,LIBS): LIBS, if a program that calls FUNCTION links with them.
try-link = $(shell echo 'char $(1)(void); int main(void) { return $(1)(); }' | \
	$(CC) $(cflags) -x c - $(static-help) -o /dev/null $(ldflags) $(LDFLAGS) $(2) \
	2>/dev/null && echo '$(2)')

# $(call library,OPTION,PACKAGE,FUNCTION,LIBS). A static link needs what pkg-config adds to LIBS;
# libdw's file leaves out zstd in some releases.
define library
ifneq ($$($(1)),0)
$(1)-try := $$(strip $(4) $$(shell $(pkg-config) --libs-only-l $(2) 2>/dev/null))
$(1)-libs := $$(or $$(call try-link,$(3),$$($(1)-try)),$$(call try-link,$(3),$$($(1)-try) -lzstd))
ifneq ($$($(1)-libs),)
features += -DHAVE_$(1)
libs += $$($(1)-libs)
else ifeq ($$($(1)),1)
$$(error $(1)=1, but $(CC) cannot link with $(2))
else
missing += $(2)
endif
endif
endef

ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
$(eval $(call library,LIBBPF,libbpf,btf__parse_split,-lbpf))
$(eval $(call library,LIBDW,libdw,dwfl_report_offline,-ldw -lelf))
$(eval $(call library,JSON_C,json-c,json_object_new_uint64,-ljson-c))
endif

# hwbp compiles the module's parser and A64 decoder. include/ stands in for the kernel's headers.
includes := $(addprefix -I,$(src)/hwbp $(src) $(src)/include $(top)/module)
compile := $(CC) $(cflags) $(features) $(includes) $(CPPFLAGS) $(CFLAGS)
link := $(CC) $(CFLAGS) $(ldflags) $(LDFLAGS)

objects = $(patsubst $(top)/%.c,$(O)/obj/%.o,$(sort $(wildcard $(1:=/*.c) $(1:=/*/*.c))))
module-objs := $(call objects,$(top)/module/syntax) \
	       $(patsubst $(top)/%.c,$(O)/obj/%.o,$(wildcard $(top)/module/arch/arm64/insn/decode*.c))
hwbp-objs := $(call objects,$(src)/hwbp $(src)/common) $(module-objs)
trigger-objs := $(call objects,$(src)/trigger $(src)/common)
programs := $(O)/hwbp $(O)/hwbp-trigger

ifeq ($(V),1)
say = @:
else
say = @printf '  %-7s %s\n' $(1) $(patsubst $(O)/%,%,$@)
Q := @
endif

all: $(programs)

$(O)/hwbp: $(hwbp-objs)
	$(call say,LINK)
	$(Q)$(link) -o $@ $^ $(libs) $(LDLIBS)
	$(if $(missing),@echo '  hwbp was built without: $(missing)')

$(O)/hwbp-trigger: $(trigger-objs)
	$(call say,LINK)
	$(Q)$(link) -o $@ $^ $(LDLIBS)

# As in the kernel.
$(module-objs): private compile += -Wno-sign-compare

$(O)/obj/%.o: $(top)/%.c $(O)/obj/flags
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(compile) -MMD -MP -c -o $@ $<

# Rewritten only when the flags change, which then rebuilds everything.
flags := $(subst ','\'',$(compile) $(link) $(libs))
$(O)/obj/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(flags)' | cmp -s - $@ || echo '$(flags)' >$@

install: all
	install -D -m 755 -t $(DESTDIR)$(BINDIR) $(programs)
	install -d $(DESTDIR)$(MANDIR)/man8
	sed 's/@VERSION@/$(version)/' $(src)/hwbp.8 >$(DESTDIR)$(MANDIR)/man8/hwbp.8
	chmod 644 $(DESTDIR)$(MANDIR)/man8/hwbp.8
	ln -sf hwbp.8 $(DESTDIR)$(MANDIR)/man8/hwbp-trigger.8
	install -D -m 644 $(src)/completion.bash $(DESTDIR)$(COMPLETIONDIR)/hwbp
	ln -sf hwbp $(DESTDIR)$(COMPLETIONDIR)/hwbp-trigger

uninstall:
	rm -f $(addprefix $(DESTDIR)$(MANDIR)/man8/,hwbp.8 hwbp-trigger.8)
	rm -f $(addprefix $(DESTDIR)$(COMPLETIONDIR)/,hwbp hwbp-trigger)
	rm -f $(addprefix $(DESTDIR)$(BINDIR)/,hwbp hwbp-trigger)

clean:
	rm -rf $(O)/obj $(O)/hwbp $(O)/hwbp-trigger

# For lint tools.
print-cflags:
	@echo '$(subst ','\'',$(cflags) $(features) $(includes))'

-include $(hwbp-objs:.o=.d) $(trigger-objs:.o=.d)

.PHONY: all install uninstall clean print-cflags FORCE
