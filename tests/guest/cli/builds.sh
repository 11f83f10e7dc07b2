# SPDX-License-Identifier: GPL-2.0
# The static build, and the one without the optional libraries.
# programs: hwbp-static hwbp-minimal
# races: none

use cli

setup() {
	load
	load_driver
}

test_static_needs_no_library() {
	need_config DEBUG_INFO_BTF
	mkdir -p root/bin root/proc root/sys
	cp /bin/hwbp-static /bin/hwbp /bin/busybox "$MODULES/hwbp_test.ko" root/bin/
	cat >root/job <<-END
		busybox mount -t proc proc /proc && busybox mount -t sysfs sysfs /sys || exit
		/bin/hwbp --version && exit 1
		/bin/hwbp-static add -n list_head.prev@0x1000 >/btf &&
		/bin/hwbp-static watch --json -m /bin/hwbp_test.ko hwbp_test_port.speed:w -- \\
			busybox sh -c 'echo bug-overflow >$DRIVER/run' >/json
	END
	assert_status 0 env PATH=/bin unshare -m chroot root busybox sh /job
	assert_match "$(cat root/btf)" '^add 0x100(4/4|8/8):rw,'
	assert_match "$(jq -r '.sites[]?.frames[0] | "\(.function) \(.file)"' root/json)" \
		'^hwbp_test_set_speed .*bugs.c$'
}

test_minimal_lacks_only_the_libraries_features() {
	assert_status 0 hwbp-minimal watch "$WORD:w" -- hwbp-trigger store -n 2
	assert_eq "$(first_site)" hwbp_test_store
	assert_no_match "$OUTPUT" 'warning|lib'
	assert_status 0 hwbp-minimal stats --prometheus

	assert_status 1 hwbp-minimal stats --json
	assert_match "$OUTPUT" 'needs json-c, and this hwbp was built without it'
	assert_status 1 hwbp-minimal add list_head.prev@0x1000
	assert_match "$OUTPUT" 'needs libbpf, and this hwbp was built without it'
	assert_status 1 hwbp-minimal report --module "$MODULES/hwbp_test.ko"
	assert_match "$OUTPUT" 'need libdw, and this hwbp was built without it'
}
