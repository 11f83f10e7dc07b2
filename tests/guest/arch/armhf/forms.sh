# SPDX-License-Identifier: GPL-2.0
# Each form of A32 access is one hit, with the right values.

use driver

setup() {
	load_driver
	load
}

# check_stores REARM EMULATED STEPPED
check_stores() {
	control "add hwbp_test_buffer/8:w,name=w,rearm=$1"
	trigger_here stores
	assert_eq "$(events | fields old new)" "$(xargs <<-END
		0x0 0x11223344
		0x33 0xbb
		0x1122 0x3344
		0x0 0x8899aabb
		0xbb3344bb 0x11223344
		0x8899aa1122334444 0x8899aabb11223344
		0x8899aabb11223344 0x112233448899aabb
		0x8899aabb 0x11223344
		0x11223344 0x8899aabb
		0x112233448899aabb 0x1122334400000002
		0x11223344 0x2
	END
	)"
	assert_exact w 11
	assert_stat w emulated "$2"
	assert_stat w stepped "$3"
}

# The unaligned store and STRD are stepped.
test_stores_emulated() {
	check_stores auto 9 2
}

test_stores_stepped() {
	check_stores step 0 11
}

# The driver checks what each load put in its registers.
test_loads() {
	local rearm

	for rearm in auto step; do
		control "add hwbp_test_buffer/8:r,name=r,rearm=$rearm"
		trigger_here loads
		assert_eq "$(events | fields new)" "0x88 0x88 0x8899 0x8899 0xbb112233 0x8899aabb \
0x8899aabb11223344 0x8899aabb11223344"
		assert_exact r 8
		control del r
	done
}

test_one_instruction_hits_two_watches() {
	control "add hwbp_test_buffer+9/1:w,name=low"
	control "add hwbp_test_buffer+13/3:w,name=high,rearm=step"
	trigger_here stores
	assert_eq "$(events | fields watch new)" "high 0x8899aa low 0x33"
	assert_exact low 1
	assert_exact high 1
}

# A write watch first sees the STREX, and takes the sequence back to its LDREX.
test_exclusive_values_under_contention() {
	local access

	for access in w rw; do
		trigger clear
		control "add $ATOMIC:$access,name=a,record=values"
		trigger exclusive -n 400 --cpus all
		assert_exact a 400
		control del a
		assert_eq "$(events | fields access old new | xargs -n 3 | sort)" \
			"$(seq 400 | awk '{ printf "rw 0x%x 0x%x\n", $1 - 1, $1 }' | sort)"
	done
}

test_failing_cmpxchg_is_a_read() {
	control "add $ATOMIC:rw,name=both"
	control "add $ATOMIC:w,name=writes,record=count"
	trigger_here cmpxchg value=1
	trigger_here cmpxchg value=7
	assert_eq "$(events | fields access old new)" "rw 0x0 0x1 r 0x1 0x1"
	assert_exact both 2
	assert_exact writes 1
}

test_sequence_that_branches_around_its_store() {
	control "add $ATOMIC:rw,name=a"
	trigger_here add_unless n=3
	assert_eq "$(events | fields access old new)" "rw 0x0 0x1 rw 0x1 0x2 r 0x2 0x2"
	assert_exact a 3
}

test_doubleword_and_bit_sequences() {
	control "add hwbp_test_buffer/8:w,name=b"
	trigger_here atomic64 value=0xffffffff n=2
	trigger_here set_bit value=3
	trigger_here clear
	assert_match "$(events | fields access old new)" \
		"^rw 0x0 0xffffffff rw 0xffffffff 0x1ffffffff rw 0xffffffff 0xffffffff w "
	assert_stat b gaps 0
}

# The kernel runs memset() on its way to the handler, so no step can end in it.
test_memset_is_exact_even_when_stepping() {
	control "add hwbp_test_buffer+8/4:w,name=w,rearm=step"
	trigger_here memset n=100
	assert_exact w 100
	assert_stat w emulated 100
}

test_thumb_code_is_deferred() {
	control "add $WORD:w,name=w"
	trigger_here thumb value=9
	assert_eq "$(value_of $DRIVER/values word)" 9
	assert_stat w hits 1
	assert_stat w deferred 1
	assert_match "$(events)" \
		' old=0x0 new=\? pc=hwbp_test_thumb\+0x[34]\[hwbp_test\] stack=hwbp_test_call_thumb\+'
}

test_watches_outlast_deep_idle() {
	need_config CPU_PM
	control "add $ATOMIC:w,name=a"
	trigger deep_idle -n "$CPUS" --cpus all
	trigger exclusive -n 10 --cpus all
	assert_exact a 10
}
