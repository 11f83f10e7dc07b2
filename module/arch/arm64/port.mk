# SPDX-License-Identifier: GPL-2.0
hwbp-dirs += module/arch/trap_before $(addprefix module/arch/arm64/,trap perf pass cpu insn)
hwbp-left-out := $(if $(CONFIG_MMU_NOTIFIER),,source/user.o)
CFLAGS_module/arch/trap_before/program.o += -I$(src)/module/arch/arm64/perf

# The hit path has no buffer that input could overrun, and what it leaves on the stack goes nowhere.
hwbp-hot := hit/deliver record/sites slot/binding source/call source/objects source/quick_check
hwbp-hot += arch/trap_before/program hit/filter slot/cover source/frees
hwbp-hot += $(addprefix arch/arm64/,port trap/plain trap/watchpoint trap/breakpoint trap/trap)
hwbp-hot += $(addprefix arch/arm64/,perf/installed perf/others pass/step pass/observe pass/emulate)
hwbp-hot += $(addprefix arch/arm64/,cpu/unwind cpu/memory insn/insn insn/decode insn/decode_memory)
hwbp-hot += heap/arena source/heap_probes source/heap_swap source/heap_judge
hwbp-hot-flags := -fno-stack-protector $(call cc-option,-ftrivial-auto-var-init=uninitialized)
# Registers of low numbers are used most, so trying each in turn beats a table.
hwbp-hot-flags += -fno-jump-tables $(call cc-option,-fno-bit-tests)
$(foreach name,$(hwbp-hot),$(eval CFLAGS_module/$(name).o += $(hwbp-hot-flags)))
