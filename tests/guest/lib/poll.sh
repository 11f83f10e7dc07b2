# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The events of poll=.

# changes KEY...: as `fields`, for the changes that came with no hit.
changes() {
	sed -n '/ access=/d; s/ unseen=/ access=none&/p' | fields "$@"
}
