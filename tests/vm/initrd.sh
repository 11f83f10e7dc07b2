# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest's root: uncompressed cpio layers, joined at each boot. The emulated kernel has to copy
# every byte, so a layer holds only a program and the libraries that it loads.

# The package behind each name that a test's "tools:" header may give.
declare -A TOOL_PACKAGE=(
	[bash]=bash
	[bpftrace]=bpftrace
	[busybox]=busybox-static
	[gdb]=gdb-minimal
	[jq]=jq
	[perf]=linux-perf
	[strace]=strace
)
# Debian 12's jq spends 160 million instructions on each start. The ports run it too seldom to be
# worth another suite's index.
declare -A TOOL_SUITE=([jq:arm64]=trixie-backports)
BASE_TOOLS=(bash busybox jq perf)

archive() {
	(cd "$1" && find . -mindepth 1 | cpio -o -H newc -R 0:0 --quiet)
}

# copy_libraries ROOT DEST FILE...: copy all that the FILEs load, from ROOT to DEST/lib.
copy_libraries() {
	local root=$1 dest=$2 name path

	mkdir -p "$dest/lib"
	for name in $(readelf -d "${@:3}" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
		[[ ! -e $dest/lib/$name ]] || continue
		path=$(find "$root"/{,usr/}lib/ -name "$name" -xtype f -print -quit)
		[[ $path ]] || die "no $name under $root"
		cp -L "$path" "$dest/lib/$name"
		copy_libraries "$root" "$dest" "$path"
	done
}

# A tool from another suite keeps its loader and libraries to itself.
make_tool_layer() {
	local tool=$1 suite=${TOOL_SUITE[$1:$ARCH]:-$BASE_SUITE} home='' loader

	[[ $suite == "$BASE_SUITE" ]] || home=/opt/$tool
	mkdir -p packages/lib layer/bin
	(cd packages && with_apt "$suite" "$DEB_ARCH" unpack_closure "${TOOL_PACKAGE[$tool]}")
	cp -L "$(find packages/ -path "*/bin/$tool" -print -quit)" layer/bin/
	copy_libraries packages "layer$home" "layer/bin/$tool"
	if [[ $home ]]; then
		need_packages patchelf
		loader=$(basename "$(patchelf --print-interpreter "layer/bin/$tool")")
		cp -L "packages/usr/lib/$TRIPLET/$loader" "layer$home/lib/"
		patchelf --set-interpreter "$home/lib/$loader" "layer/bin/$tool"
		patchelf --force-rpath --set-rpath "$home/lib" "layer/bin/$tool"
	fi
	archive layer >layer.cpio
	rm -rf packages layer
}

# The libraries that the project's own programs may load.
make_library_layer() {
	local root

	root=$(sysroot)
	mkdir -p layer/lib
	cp -L "$root"/{,usr/}lib/"$TRIPLET"/lib{bpf,dw,json-c,gcc_s,m}.so.[0-9]* layer/lib/ \
		2>/dev/null || true
	rm -f layer/lib/*.so.*.*
	copy_libraries "$root" layer layer/lib/*
	cp -L "$root/lib/$TRIPLET"/ld*.so.? layer/lib/
	ln -s lib layer/lib64
	archive layer >layer.cpio
	rm -rf layer
}

# stage_root DIR: fill DIR with what was built here, and with the guest's side of the harness.
stage_root() {
	local dir=$1 kernel modules module name

	kernel=$(kernel_root)
	modules=$dir/lib/modules/$(kernel_release)
	mkdir -p "$dir"/{bin,boot,dev,etc,proc,root,sys,tmp,src/tests} "$modules/extra"
	cp "$VM"/guest/* "$dir/"
	cp -r "$TOP/tests/guest" "$dir/src/tests/"
	cp "$TOP/VERSION" "$dir/src/"
	cp "$kernel/build/.config" "$dir/boot/config-${modules##*/}"
	sed -n 's/^CONFIG_\([^=]*\)=[ym].*/\1/p' "$kernel/build/.config" >"$dir/etc/options"
	[[ ! -e $kernel/loop.ko ]] || cp "$kernel/loop.ko" "$modules/"
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/sh >"$dir/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$dir/etc/group"
	echo "export ARCH=$ARCH KERNEL=$KERNEL CPU=$CPU PORT=/dev/$PORT" >"$dir/etc/machine"

	for module in "$BUILD/$KERNEL"/{,tests/driver/}*.ko; do
		cp "$module" "$modules/extra/"
		printf 'extra/%s:' "${module##*/}"
		for name in $(grep -azoP '^depends=\K.*' "$module" | tr ',\0' '  '); do
			printf ' extra/%s.ko' "$name"
		done
		echo
	done >"$modules/modules.dep"
	# Nine tenths of it are DWARF, which each load would copy. Only the driver's is read.
	"$(toolchain bookworm gcc-12)/path/$TRIPLET-objcopy" --strip-debug "$modules/extra/hwbp.ko"
	find "$BUILD"/{tools,userspace} -maxdepth 1 -type f -perm -u+x -exec cp -t "$dir/bin" {} +
}

# write_initrd FILE STAGE [TOOL...]. LAYER may name one more archive.
write_initrd() {
	local tool dir layers=()

	dir=$(cached "layer-libraries-$ARCH" make_library_layer)
	layers+=("$dir/layer.cpio")
	for tool in "${BASE_TOOLS[@]}" "${@:3}"; do
		if [[ ${TOOL_PACKAGE[$tool]:-} ]]; then
			dir=$(cached "layer-$tool-$ARCH" make_tool_layer "$tool")
		elif [[ " ${FOREIGN_LAYERS[*]} " == *" $tool "* ]]; then
			dir=$(foreign_layer "$tool")
		else
			die "unknown guest tool $tool: choose from ${!TOOL_PACKAGE[*]} ${FOREIGN_LAYERS[*]}"
		fi
		[[ " ${layers[*]} " == *" $dir/layer.cpio "* ]] || layers+=("$dir/layer.cpio")
	done
	{ cat "${layers[@]}" ${LAYER:+"$LAYER"} && archive "$2"; } >"$1"
}
