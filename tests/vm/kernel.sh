# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's kernels. A kernel's cache entry has vmlinuz, and build/ to compile modules against.

# Prints the names of the image and headers packages, and of the parts that they are split into.
kernel_packages() {
	local image headers

	image=$(dependencies "linux-image-$FLAVOUR" '^linux-image-[0-9]') ||
		die "Debian has no $KERNEL kernel for $ARCH"
	[[ $image == "linux-image-${KERNEL%-*}"[.+-]* ]] ||
		die "$KERNEL_SUITE has moved on from $KERNEL to $image: update tests/vm/machines.sh"
	headers=$(dependencies "linux-headers-$FLAVOUR" '^linux-headers-[0-9]')
	dependencies "$image" '^linux-binary-' || echo "$image"
	echo "$headers"
	dependencies "$headers" '^linux-(kbuild|base-[0-9]|headers-.*-common)'
}

fetch_kernel() {
	local list packages kbuild gcc

	list=$(with_apt "$KERNEL_SUITE" "$DEB_ARCH" kernel_packages)
	mapfile -t packages < <(grep -v kbuild <<<"$list")
	kbuild=$(grep kbuild <<<"$list")
	with_apt "$KERNEL_SUITE" "$DEB_ARCH" unpack "${packages[@]}"
	with_apt "$KERNEL_SUITE" "$(host_arch)" unpack "$kbuild"

	ln -s usr/src/linux-headers-*-"$FLAVOUR" build
	ln -s "$(find . -name 'vmlinu[xz]*' -type f ! -path './usr/src/*' -print -quit)" vmlinuz
	rm -rf {,usr/}lib/modules/*/kernel usr/lib/linux-image-*
	sed -i "s|/usr/src/|$PWD&|g" build/Makefile
	sed -i "s/gcc-[0-9]\+/$GCC/" build/.kernelvariables
	gcc=$(toolchain "$GCC_SUITE" "$GCC")
	relocate "$gcc" usr/lib/linux-kbuild-*
}

kernel_root() {
	cached "linux-$KERNEL-$ARCH" fetch_kernel
}
