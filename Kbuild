# SPDX-License-Identifier: GPL-2.0

hwbp-arch := $(SRCARCH)

ifeq ($(wildcard $(src)/module/arch/$(hwbp-arch)/port.h),)
$(error hwbp has no port to the $(hwbp-arch) architecture: see docs/architectures.md)
endif

# Vendor kernels backport freely, so look for a feature and not at the version:
# $(call hwbp-probe,NAME,header,regex) defines HWBP_NAME if the header matches.
hwbp-probe = $(eval ccflags-y += $(shell grep -Eqs '$(3)' $(srctree)/$(2) && echo -DHWBP_$(1)))
include $(src)/module/kernel/compat/probes.mk

hwbp-layers := syntax kernel kernel/compat record heap slot hit holders source watch fs
hwbp-dirs := module $(hwbp-layers:%=module/%) module/arch/$(hwbp-arch)
-include $(src)/module/arch/$(hwbp-arch)/port.mk

# These need a port with HWBP_ARCH_FOLLOWS_OBJECTS, whose port.mk has its own list.
hwbp-left-out ?= heap/% kernel/fake_slab.o kernel/tracepoints.o hit/lock.o watch/poll.o \
	$(addprefix source/,array.o call% fr% heap% mappings.o objects.o pointer.o slab% user.o whatis.o)

obj-m := hwbp.o
hwbp-y := $(patsubst $(src)/%.c,%.o,$(sort $(wildcard $(hwbp-dirs:%=$(src)/%/*.c))))
hwbp-y := $(filter-out $(addprefix module/,$(hwbp-left-out)),$(hwbp-y))

ccflags-y += -I$(src)/module -I$(src)/module/include -I$(src)/module/arch/$(hwbp-arch)
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'
ccflags-y += -DHWBP_VERSION='"$(shell cat $(src)/VERSION)"'

# The handler can interrupt the function tracer, and must not call back into it.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
