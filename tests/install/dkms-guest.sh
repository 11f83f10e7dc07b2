# SPDX-License-Identifier: GPL-2.0
# timeout: 5400
# The guest's side of "make test-dkms". Debian is under /debian, where nothing of the harness is.
# gcc compiles the module once: ccache answers for it after that.

FILES=/src/tests/guest
VERSION=$(cat /src/VERSION)
RELEASE=$(uname -r)

# debian COMMAND: the console gets each one, to show how far a long test has come.
debian() {
	echo "<4>dkms test: $*" >/dev/kmsg
	env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
		CCACHE_DEPEND=1 chroot /debian /usr/bin/bash -ec "cd /root; $*" || {
		tail -n 30 /debian/var/lib/dkms/hwbp/*/build/make.log >&2 || true
		fail "failed: $*"
	}
}

setup() {
	local dir

	[ ! -e /debian/proc/self ] || return 0
	for dir in dev proc sys; do
		mkdir -p /debian/$dir
		mount -o rbind /$dir /debian/$dir
	done
	mkdir -p /debian/tmp /debian/var/log /debian/lib/modules/$RELEASE
	cp /etc/passwd /etc/group /debian/etc/
	cp $FILES/hwbp* /debian/root/
}

need_headers() {
	[ -e /debian/usr/src/linux-headers-$RELEASE/.config ] || debian dpkg -i headers.deb
}

# assert_counts_reads COMMAND...: which runs hwbp-trigger.
assert_counts_reads() {
	local one

	debian modprobe hwbp watch=linux_proc_banner/4:rw
	cat /proc/version
	one=$(watch_stat linux_proc_banner hits)
	assert_gt "$one" 0 "hits of one read"
	"$@" version -n 10
	assert_match "$(debian cat $HWBP/stats)" "^linux_proc_banner +armed +rw +$((11 * one)) .* 0 +yes\$"
	debian modprobe -r hwbp
}

assert_nothing_left() {
	assert_eq "$(debian dkms status)" "" "dkms status"
	assert_eq "$(find /debian -path /debian/root -prune -o -path /debian/proc -prune -o \
		-path /debian/sys -prune -o -name '*hwbp*' -print)" "" "files left"
	assert_status 1 grep -s hwbp /debian/lib/modules/$RELEASE/modules.dep
}

# This comes first: there are no headers yet, so nothing can be compiled.
test_binary_tarball() {
	assert_status 1 test -e /debian/usr/src/linux-headers-$RELEASE/.config
	# Debian 12's DKMS exits with 1 when it has loaded a tarball that has no source.
	debian 'dkms ldtarball hwbp.dkms.tar.gz || [ $? = 1 ]'
	assert_match "$(debian dkms status)" "^hwbp/$VERSION, .*: built\$"
	debian dkms install hwbp/$VERSION
	use_and_remove
}

# The kernel's headers come second, as they do with each new kernel.
test_package() {
	debian dpkg -i 'hwbp-*.deb'
	assert_eq "$(debian dkms status)" "hwbp/$VERSION: added"
	need_headers
	assert_match "$(debian dkms status)" "^hwbp/$VERSION, .*: installed\$"
	assert_match "$(debian modinfo -F signer hwbp)" "^DKMS module signing key\$"
	assert_eq "$(find /debian/usr -name 'hwbp_test*')" "" "the test driver"
	assert_counts_reads debian hwbp-trigger
	debian dpkg --remove hwbp-dkms hwbp-tools
	assert_nothing_left
}

# DKMS installs no programs, so hwbp-trigger is the harness's.
use_and_remove() {
	assert_counts_reads hwbp-trigger
	debian dkms remove hwbp/$VERSION --all
	# DKMS keeps the copy of the source that it made, if there was any.
	rm -rf /debian/usr/src/hwbp-$VERSION
	assert_nothing_left
}

test_clone() {
	need_headers
	debian git clone -q hwbp.bundle clone
	debian 'cd clone; dkms install .'
	use_and_remove
}

# Here the build is started by the hook that each new kernel runs.
test_tarball() {
	need_headers
	debian "tar -xf hwbp-$VERSION.tar.gz; cd hwbp-$VERSION; dkms add ."
	debian /etc/kernel/postinst.d/dkms $RELEASE
	use_and_remove
}

# assert_skipped KERNEL EDIT: with this kernel's configuration, as changed by a sed script.
assert_skipped() {
	local build="dkms build hwbp/$VERSION -k $1 --kernelsourcedir /root/other"

	sed "$2" /boot/config-$RELEASE >/debian/root/other/.config
	assert_match "$(debian "$build 2>&1 || true")" BUILD_EXCLUSIVE "$build, after '$2'"
}

test_unsuitable_kernels_are_skipped() {
	local autoinstall="dkms autoinstall -k 5.4.0 --kernelsourcedir /root/other"

	need_headers
	debian "tar -xf hwbp-$VERSION.tar.gz; dkms add ./hwbp-$VERSION"
	mkdir -p /debian/root/other/include
	assert_skipped $RELEASE/riscv64 ''
	assert_skipped 5.4.0 ''
	assert_skipped 5.10.0 /^CONFIG_STACKTRACE=/d
	assert_skipped 6.12.0 /^CONFIG_HAVE_HW_BREAKPOINT=/d
	assert_skipped 6.12.0/armv7l '1i CONFIG_CPU_32v6=y'

	# The fault of Debian 12's DKMS, and the way round it, from docs/install.md.
	assert_match "$(debian "$autoinstall 2>&1 || echo status \$?")" '^status 11$'
	sed -i /^AUTOINSTALL/d /debian/usr/src/hwbp-$VERSION/dkms.conf
	debian "$autoinstall"
	debian "dkms remove hwbp/$VERSION --all; rm -r /usr/src/hwbp-$VERSION"
}
