# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The soak's side in the guest.

use driver

load_driver
free="$(free_slots w) $(free_slots x)"
./soak "$MODULES" "$SEED" $((MINUTES * 60)) "$HITS" || fail "the soak failed with SEED=$SEED"
assert_eq "$(free_slots w) $(free_slots x)" "$free" "free slots afterwards"
