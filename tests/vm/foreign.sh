# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Layers of kernel code that is not ours, for heap watches. A "tools:" header names them:
#   drivers  modules from the kernel's own package, in /drivers, and devices for the virtio ones
#   peers    /hwbp_peers.ko: the tests of KASAN and LKDTM, from Debian's source (tests/peers/)

FOREIGN_LAYERS=(drivers peers)
DRIVERS=(overlay vfat nls_cp437 nls_ascii loop veth tun virtio_pci virtio_net 9pnet_virtio 9p)

# kernel_can_have TOOL: if not, the tests that name it skip themselves.
kernel_can_have() {
	case $1 in
	bpftrace) grep -q ^CONFIG_BPF_EVENTS=y "$(kernel_root)/build/.config" ;;
	drivers) [[ ! -e $VM/config/$KERNEL.config ]] ;;
	peers) [[ $(kernel_release) == 6.12.* ]] && kernel_can_have drivers ;;
	esac
}

# copy_driver NAME: from package/, unless it is built in. NAME.needs lists what to load first.
copy_driver() {
	local path name copy=layer/drivers/$1

	[[ ! -e $copy.ko ]] || return 0
	path=$(find package/ -name "${1//[-_]/[-_]}.ko*" -print -quit)
	if [[ -z $path ]]; then
		grep -q "/${1//[-_]/[-_]}.ko" "$(kernel_root)"/{,usr/}lib/modules/*/modules.builtin ||
			die "the kernel has no $1"
		return
	fi
	xz -dcf "$path" >"$copy.ko"
	grep -azoP '^depends=\K.*' "$copy.ko" | tr -- '-,\0' '_  ' >"$copy.needs" || true
	for name in $(<"$copy.needs"); do
		copy_driver "$name"
	done
}

# Newer kernels have a package for their modules.
unpack_modules() {
	local image

	image=linux-image-$(kernel_release)
	private apt-cache show "$image" &>/dev/null ||
		die "Debian no longer has $image: delete $(kernel_root) to get a newer kernel"
	unpack "$(dependencies "$image" '^linux-modules-[0-9]' || echo "$image")"
}

make_drivers_layer() {
	local name

	mkdir -p package layer/drivers
	(cd package && with_apt "$KERNEL_SUITE" "$DEB_ARCH" unpack_modules)
	for name in "${DRIVERS[@]}"; do
		copy_driver "$name"
	done
	archive layer >layer.cpio
	rm -rf package layer
}

make_peers_layer() {
	local source

	source=$(kernel_source)
	cp -r "$TOP/tests/peers" build
	say BUILD "the tests of KASAN and LKDTM"
	kbuild "$PWD/build" LINUX_SOURCE="$source" modules
	mkdir layer
	cp build/hwbp_peers.ko layer/
	archive layer >layer.cpio
	rm -rf build layer
}

# foreign_layer NAME: print its cache entry.
foreign_layer() {
	local recipe=${DRIVERS[*]}

	kernel_can_have "$1" || die "the $KERNEL kernel can have no $1"
	[[ $1 != peers ]] || recipe=$(find "$TOP/tests/peers" -type f -print0 | sort -z | xargs -0 cat)
	cached "layer-$1-$(kernel_release)-$(digest <<<"$recipe")" "make_$1_layer"
}

# driver_devices DIR: QEMU's options for two network cards that reach only each other, and for a
# 9P share of the empty folder DIR.
driver_devices() {
	local card

	mkdir -p "$1"
	for card in 0 1; do
		printf '%s ' -netdev "hubport,id=card$card,hubid=0" \
			-device "virtio-net-pci,netdev=card$card,romfile="
	done
	echo "-fsdev local,id=share,path=$1,security_model=none" \
		"-device virtio-9p-pci,fsdev=share,mount_tag=share"
}
