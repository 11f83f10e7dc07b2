# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The compilers and the emulator. They are unpacked into the cache, not installed: a kernel needs
# the compiler of its own suite, and every host should give the same results.

fetch_gcc() {
	local suite=$1 gcc=$2 package=$2-${TRIPLET//_/-} tool

	[[ $DEB_ARCH != "$(host_arch)" ]] || package=$gcc
	with_apt "$suite" "$(host_arch)" unpack_closure "$package" pahole
	relocate "$PWD" usr/bin usr/lib*/gcc*
	mkdir path
	for tool in usr/bin/"$TRIPLET"-* usr/bin/pahole; do
		ln -s "../$tool" path/
	done
	ln -sf "../usr/bin/$TRIPLET-$gcc" "path/$TRIPLET-gcc"
}

fetch_clang() {
	local llvm=llvm-${2#clang-}

	with_apt "$1" "$(host_arch)" unpack_closure "$2" "lld-${2#clang-}" "$llvm"
	relocate "$PWD" "usr/lib/$llvm/bin"
	ln -s "usr/lib/$llvm/bin" path
}

# toolchain SUITE COMPILER: its path/ has $TRIPLET-gcc, binutils and pahole; or LLVM's tools.
toolchain() {
	cached "$2-$ARCH" "fetch_${2%-*}" "$@"
}

fetch_qemu() {
	with_apt "$BASE_SUITE" "$(host_arch)" unpack_closure "qemu-system-$QEMU_PACKAGE"
	relocate "$PWD" "usr/bin/qemu-system-"*
}

qemu_root() {
	cached "qemu-$QEMU_PACKAGE" fetch_qemu
}

# sysroot: what the guest's programs are compiled against.
sysroot() {
	cached "sysroot-$ARCH" with_apt "$BASE_SUITE" "$DEB_ARCH" unpack_closure \
		libc6-dev libbpf-dev libdw-dev libelf-dev libjson-c-dev libzstd-dev libbz2-dev
}
