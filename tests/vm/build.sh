# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Incremental builds of the modules and programs for a guest, under build/ARCH/.

# kbuild DIR [ARG...]: run the kernel's make on the external module in DIR. If ccache is there,
# clones share objects through it. It compares paths relative to make's working directory, which
# is therefore a mirror of the kernel's inside the clone.
kbuild() (
	kernel=$(kernel_root)
	gcc=$(toolchain "$GCC_SUITE" "$GCC")
	mirror=$BUILD/kernels/${kernel##*/}
	if [[ ! -e $mirror/path ]]; then
		mkdir -p "$mirror"
		find "$kernel/build/" -mindepth 1 -maxdepth 1 -exec ln -sft "$mirror" {} +
		mkdir -p "$mirror/path"
	fi
	if ccache=$(command -v ccache); then
		ln -sf "$ccache" "$mirror/path/$TRIPLET-gcc"
		ln -sf "$ccache" "$mirror/path/$TRIPLET-$GCC"
		export CCACHE_DIR=$CACHE/ccache CCACHE_BASEDIR=$TOP CCACHE_NOHASHDIR=1
	fi
	PATH=$mirror/path:$gcc/path:$PATH make -s -j"$(nproc)" -C "$mirror" M="$1" \
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" "${@:2}" >&2
)

# link_sources DIR: before 6.13 kbuild writes beside the sources, so give it a tree of links.
link_sources() {
	local file

	mkdir -p "$1"
	find "$1" -xtype l -delete
	while read -r file; do
		[[ ! -L $1/$file ]] || continue
		mkdir -p "$(dirname "$1/$file")"
		ln -s "$TOP/$file" "$1/$file"
	done < <(cd "$TOP" && find Kbuild VERSION module tests/driver -type f ! -name '.*' \
		! -name '*.o' ! -name '*.ko' ! -name '*.mod*' ! -name Module.symvers \
		! -name modules.order)
}

# build_modules DIR [KBUILD_ARG...]
build_modules() {
	link_sources "$1"
	[[ ! -e $TOP/module/arch/$KERNEL_ARCH/port.h ]] || kbuild "$1" "${@:2}" modules
	kbuild "$1/tests/driver" "${@:2}" modules
}

guest_cc() {
	local root gcc

	root=$(sysroot)
	gcc=$(toolchain bookworm gcc-12)
	echo "$gcc/path/$TRIPLET-gcc --sysroot=$root"
}

# build_userspace NAME [MAKE_ARG...]
build_userspace() {
	local cc

	cc=$(guest_cc)
	make -s -j"$(nproc)" -C "$TOP/userspace" O="$BUILD/$1" CC="$cc" SYSROOT="$(sysroot)" \
		LIBBPF=1 LIBDW=1 JSON_C=1 "${@:2}" >/dev/null
}

# build_variant NAME: the other builds of hwbp that a test's "programs:" header may ask for.
build_variant() {
	case $1 in
	hwbp-static) build_userspace "$1" STATIC=1 ;;
	hwbp-minimal) build_userspace "$1" LIBBPF=0 LIBDW=0 JSON_C=0 ;;
	*) die "unknown program $1: choose hwbp-static or hwbp-minimal" ;;
	esac
}

# build_all [VARIANT...]. Runs on different kernels share the programs, so one build at a time.
build_all() (
	need_packages make gcc pkgconf binutils cpio xz-utils
	mkdir -p "$BUILD"
	exec 7>"$BUILD/lock"
	flock 7
	say BUILD "$ARCH $KERNEL"
	build_modules "$BUILD/$KERNEL" W=1
	cc=$(guest_cc)
	make -s -j"$(nproc)" -C "$TOP" -f "$VM/tools.mk" O="$BUILD/tools" CC="$cc" ARCH="$ARCH" >&2
	build_userspace userspace
	for variant; do
		build_variant "$variant"
	done
)
