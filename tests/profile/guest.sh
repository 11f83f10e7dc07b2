# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Two marked stores under each kind of watch, of which the first warms the caches; then the symbols.
set -e
use heap
load_driver
load

for options in record=count record=values record=stack record=values,rearm=step \
	pid=1,record=count ignore_caller=el0_svc; do
	control "add $WORD:w,name=w,$options"
	echo "run $options"
	trigger_here marked n=2
	assert_exact w 2
	control del w
done

load_acme
control "add heap:hwbp_acme,name=w"
printf 'run heap-%s\n' swap store free
acme mark kzalloc 2
control del w

echo "run guarded-perf-stat"
perf stat -a -e "mem:$(target_address hwbp_test_word)/4:w" hwbp-trigger marked -n 2 >/dev/null 2>&1

grep -i ' t [^$]' /proc/kallsyms | grep -v ' __pfx_' | sed 's/^/symbol /'
