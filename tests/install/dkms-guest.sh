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
		chroot /debian /usr/bin/bash -ec "cd /root; $*" || {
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
	assert_match "$(debian cat $HWBP/stats)" "^linux_proc_banner +armed +rw +$((11 * one)) .* 0\$"
	debian modprobe -r hwbp
}

assert_nothing_left() {
	assert_eq "$(debian dkms status)" "" "dkms status"
	assert_eq "$(find /debian -path /debian/root -prune -o -path /debian/proc -prune -o \
		-path /debian/sys -prune -o -name '*hwbp*' -print)" "" "files left"
	assert_status 1 grep -s hwbp /debian/lib/modules/$RELEASE/modules.dep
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

# install_from DIR. DKMS installs no programs, so hwbp-trigger is the harness's.
install_from() {
	need_headers
	debian "cd $1; dkms install ."
	assert_counts_reads hwbp-trigger
	debian dkms remove hwbp/$VERSION --all
	# DKMS keeps the copy of the source that it made.
	rm -r /debian/usr/src/hwbp-$VERSION
	assert_nothing_left
}

test_clone() {
	debian git clone -q hwbp.bundle clone
	install_from clone
}

test_tarball() {
	debian tar -xf hwbp-$VERSION.tar.gz
	install_from hwbp-$VERSION
}

# assert_skipped DKMS_ARG...
assert_skipped() {
	assert_match "$(debian "dkms build hwbp/$VERSION $* 2>&1 || echo status \$?")" \
		BUILD_EXCLUSIVE "dkms build $*"
}

test_unsuitable_kernels_are_skipped() {
	local autoinstall="dkms autoinstall -k 5.4.0 --kernelsourcedir /root/other"

	need_headers
	debian "tar -xf hwbp-$VERSION.tar.gz; dkms add ./hwbp-$VERSION"
	mkdir -p /debian/root/other/include
	cp /boot/config-$RELEASE /debian/root/other/.config
	assert_skipped -k $RELEASE/riscv64
	assert_skipped -k 5.4.0 --kernelsourcedir /root/other
	sed -i /^CONFIG_HAVE_HW_BREAKPOINT=/d /debian/root/other/.config
	assert_skipped -k 6.12.0 --kernelsourcedir /root/other

	# The fault of Debian 12's DKMS, and the way round it, from docs/install.md.
	assert_match "$(debian "$autoinstall 2>&1 || echo status \$?")" '^status 11$'
	sed -i /^AUTOINSTALL/d /debian/usr/src/hwbp-$VERSION/dkms.conf
	debian "$autoinstall"
	debian "dkms remove hwbp/$VERSION --all; rm -r /usr/src/hwbp-$VERSION"
}
