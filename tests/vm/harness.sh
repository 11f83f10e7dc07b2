# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR
# All of the harness, for the commands in this folder to source.

. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
. "$VM/machines.sh"
. "$VM/debian.sh"
. "$VM/tools.sh"
. "$VM/kernel.sh"
. "$VM/build.sh"
. "$VM/initrd.sh"
. "$VM/foreign.sh"
. "$VM/qemu.sh"
