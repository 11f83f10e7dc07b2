# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Incremental builds of the modules and programs for a guest, under build/ARCH/.

# kbuild DIR [ARG...]: run the kernel's make on the external module in DIR.
kbuild() {
	local kernel gcc

	kernel=$(kernel_root)
	gcc=$(toolchain "$GCC_SUITE" "$GCC")
	PATH=$gcc/path:$PATH make -s -j"$(nproc)" -C "$kernel/build" M="$1" \
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" "${@:2}" >&2
}

# link_sources DIR: before 6.13 kbuild writes beside the sources, so give it a tree of links.
link_sources() {
	mkdir -p "$1"
	find "$1" -xtype l -delete
	(cd "$TOP" && find Kbuild VERSION module tests/driver -type f ! -name '.*' \
		! -name '*.o' ! -name '*.ko' ! -name '*.mod*' ! -name 'Module.symvers' \
		! -name modules.order 2>/dev/null || true) | while read -r file; do
		[[ -L $1/$file ]] && continue
		mkdir -p "$(dirname "$1/$file")"
		ln -s "$TOP/$file" "$1/$file"
	done
}

# build_modules DIR [KBUILD_ARG...]
build_modules() {
	local dir=$1 symbols=

	link_sources "$dir"
	if [[ -e $TOP/module/main.c && -e $TOP/module/arch/$KERNEL_ARCH/port.h ]]; then
		kbuild "$dir" "${@:2}" modules
		symbols=$dir/Module.symvers
	fi
	if [[ -e $dir/tests/driver/Kbuild ]]; then
		kbuild "$dir/tests/driver" KBUILD_EXTRA_SYMBOLS="$symbols" "${@:2}" modules
	fi
}

build_programs() {
	local root gcc cc

	root=$(sysroot)
	gcc=$(toolchain bookworm gcc-12)
	cc="$gcc/path/$TRIPLET-gcc --sysroot=$root"
	make -s -j"$(nproc)" -C "$TOP" -f "$VM/tools.mk" O="$BUILD/tools" CC="$cc" ARCH="$ARCH" >&2
	[[ -e $TOP/userspace/Makefile ]] || return 0
	PKG_CONFIG_SYSROOT_DIR=$root \
		PKG_CONFIG_LIBDIR=$root/usr/lib/$TRIPLET/pkgconfig:$root/usr/share/pkgconfig \
		make -s -j"$(nproc)" -C "$TOP/userspace" O="$BUILD/userspace" CC="$cc" \
		SYSROOT="$root" >&2
}

# Runs on different kernels share the programs, so one build at a time.
build_all() (
	need_packages make gcc pkgconf binutils cpio xz-utils
	mkdir -p "$BUILD"
	exec 7>"$BUILD/lock"
	flock 7
	say BUILD "$ARCH $KERNEL"
	build_modules "$BUILD/$KERNEL" W=1
	build_programs
)
