# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Incremental builds of the modules and programs for a guest, under build/ARCH/.

# kbuild_directory: where to start the kernel's make. ccache compares paths relative to the
# compiler's working directory, so clones share objects only if that is inside the clone. From 6.13
# on it is the module's own. Before, it is the kernel's, for which a mirror stands in. A newer
# kernel must not get one: it would put its output there, through the links.
kbuild_directory() {
	local kernel mirror

	kernel=$(kernel_root)
	if grep -q KBUILD_OUTPUT "$kernel/build/Makefile"; then
		echo "$kernel/build"
		return
	fi
	mirror=$BUILD/kernels/${kernel##*/}
	mkdir -p "$mirror"
	[[ -e $mirror/Makefile ]] ||
		find "$kernel/build/" -mindepth 1 -maxdepth 1 -exec ln -sft "$mirror" {} +
	echo "$mirror"
}

# kbuild DIR [ARG...]: run the kernel's make on the external module in DIR.
kbuild() (
	directory=$(kbuild_directory)
	gcc=$(toolchain "$CC_SUITE" "$COMPILER")
	PATH=$gcc/path:$PATH
	if ccache=$(command -v ccache); then
		mkdir -p "$BUILD/ccache"
		ln -sf "$ccache" "$BUILD/ccache/$TRIPLET-gcc"
		ln -sf "$ccache" "$BUILD/ccache/$TRIPLET-$COMPILER"
		ln -sf "$ccache" "$BUILD/ccache/clang"
		PATH=$BUILD/ccache:$PATH
		export CCACHE_DIR=$CACHE/ccache CCACHE_BASEDIR=$TOP CCACHE_NOHASHDIR=1
	fi
	make -s -j"$(nproc)" -C "$directory" M="$1" \
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" "${KBUILD_TOOLS[@]}" "${@:2}" >&2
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
