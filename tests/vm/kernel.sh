# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernels: Debian's own, and three built from Debian's source. A kernel's cache entry has
# vmlinuz, and build/ to compile modules against.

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

	need_packages xz-utils
	list=$(with_apt "$KERNEL_SUITE" "$DEB_ARCH" kernel_packages)
	mapfile -t packages < <(grep -v kbuild <<<"$list")
	kbuild=$(grep kbuild <<<"$list")
	with_apt "$KERNEL_SUITE" "$DEB_ARCH" unpack "${packages[@]}"
	with_apt "$KERNEL_SUITE" "$(host_arch)" unpack "$kbuild"

	ln -s usr/src/linux-headers-*-"$FLAVOUR" build
	ln -s "$(find . -name 'vmlinu[xz]*' -type f ! -path './usr/src/*' -print -quit)" vmlinuz
	# One module that Debian has signed, and that therefore loads under lockdown.
	find . -name 'loop.ko*' -exec mv -t . {} \; -quit
	[[ ! -e loop.ko.xz ]] || unxz loop.ko.xz
	rm -rf {,usr/}lib/modules/*/kernel usr/lib/linux-image-*
	sed -i "s|/usr/src/|$PWD&|g" build/Makefile
	sed -i "s/gcc-[0-9]\+/$COMPILER/" build/.kernelvariables
	gcc=$(toolchain "$CC_SUITE" "$COMPILER")
	relocate "$gcc" usr/lib/linux-kbuild-*
}

fetch_device_tree() {
	local list

	list=$(with_apt "$KERNEL_SUITE" "$DEB_ARCH" kernel_packages)
	mkdir package
	(cd package && with_apt "$KERNEL_SUITE" "$DEB_ARCH" unpack "${list%%$'\n'*}")
	mv "$(find package -name "$DEVICE_TREE" -print -quit)" board.dtb
	rm -r package
}

device_tree() {
	echo "$(cached "dtb-$KERNEL-${DEVICE_TREE%.dtb}" fetch_device_tree)/board.dtb"
}

fetch_source() {
	need_packages xz-utils
	with_apt "$BASE_SUITE" "$(host_arch)" unpack linux-source-6.12
	say UNPACK linux-source-6.12
	tar -xf usr/src/linux-source-6.12.tar.xz --strip-components=1 \
		--exclude=drivers/{gpu,media,net,staging}/'*/*/*.[ch]'
	rm -r usr/share usr/src
}

kernel_source() {
	cached linux-source fetch_source
}

# shuffled_functions OBJECT: those that have a section of their own, in an order that the seed fixes.
shuffled_functions() {
	readelf -SW "$1" | sed -n 's/.*\] \.text\.\([^ ]*\) .*/\1/p' |
		sort -uR --random-source=<(yes "$SHUFFLE_SEED")
}

# compile_kernel CONFIG...
compile_kernel() {
	local source gcc make dropped

	[[ $ARCH == arm64 ]] || die "the $KERNEL kernel is configured for arm64 only"
	need_packages make gcc libc6-dev flex bison bc binutils
	source=$(kernel_source)
	gcc=$(toolchain "$CC_SUITE" "$COMPILER")
	make=(env PATH="$gcc/path:$PATH" make -s -j"$(nproc)" -C "$source" O="$PWD/build"
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" "${KBUILD_TOOLS[@]}" HOSTCC=gcc)
	if [[ $SHUFFLE_SEED ]]; then
		# The linker's own --shuffle-sections would also undo the sorting of the exports.
		make+=("LD=ld.lld --symbol-ordering-file=$PWD/order --no-warn-symbol-ordering")
		touch order
	fi

	touch .resumable
	cat "$@" >wanted
	"${make[@]}" KCONFIG_ALLCONFIG="$PWD/wanted" allnoconfig
	if dropped=$(grep ^CONFIG wanted | grep -vxFf build/.config); then
		die "kconfig dropped: $dropped"
	fi
	say KERNEL "$KERNEL: compiling, which takes some minutes"
	if [[ $SHUFFLE_SEED ]]; then
		"${make[@]}" vmlinux_o
		shuffled_functions build/vmlinux.o >order
	fi
	"${make[@]}" Image modules
	ln -sf build/arch/arm64/boot/Image vmlinuz
}

kernel_root() {
	local configs=("$VM/config/base.config" "$VM/config/$KERNEL.config") recipe

	if [[ -e ${configs[1]} ]]; then
		recipe=$(grep -h CONFIG_ "${configs[@]}")$SHUFFLE_SEED
		cached "linux-$KERNEL-$ARCH-$(digest <<<"$recipe")" compile_kernel "${configs[@]}"
	else
		cached "linux-$KERNEL-$ARCH" fetch_kernel
	fi
}

kernel_release() {
	cut -d'"' -f2 "$(kernel_root)/build/include/generated/utsrelease.h"
}
