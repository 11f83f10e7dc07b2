# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The machines and kernels that can be tested. Reads ARCH, KERNEL and CPU.

# Guest programs and QEMU come from here, whatever the host runs.
BASE_SUITE=bookworm-backports

case ${ARCH:=arm64} in
aarch64) ARCH=arm64 ;;
x86 | amd64) ARCH=x86_64 ;;
powerpc) ARCH=ppc64el ;;
arm) ARCH=armhf ;;
esac

# The kernel prints on CONSOLE. Tests print on PORT, so that neither can break the other's lines.
# NO_FLUSH turns off page table isolation or its like. An emulator gains no safety from that, and
# flushes its TLB for it on each system call, which makes a guest several times slower.
read -r DEB_ARCH KERNEL_ARCH FLAVOUR TRIPLET CONSOLE PORT \
	QEMU_PACKAGE QEMU DEFAULT_CPU NO_FLUSH MACHINE < <(
	sed -z 's/\n\t*  */ /g' <<-END | sed -n "s/^$ARCH //p"
		arm64   arm64   arm64   arm64       aarch64-linux-gnu     ttyAMA0 ttyAMA1
		        arm     aarch64 cortex-a72  kpti=0                virt,gic-version=3
		x86_64  amd64   x86     amd64       x86_64-linux-gnu      ttyS0   ttyS1
		        x86     x86_64  Nehalem     pti=off               q35
		ppc64el ppc64el powerpc powerpc64le powerpc64le-linux-gnu hvc0    hvc1
		        ppc     ppc64   power8      mitigations=off       pseries,x-vof=on
		armhf   armhf   arm     armmp       arm-linux-gnueabihf   ttyAMA0 ttyAMA1
		        arm     arm     cortex-a15  mitigations=off       virt,highmem=off
	END
) || die "unknown ARCH=$ARCH: choose arm64, x86_64, ppc64el or armhf"

CC_SUITE=bookworm COMPILER=gcc-12 KBUILD_TOOLS=() KERNEL_APPEND='' ICOUNT_SHIFT=1
# A port that cannot time an exception has a fixed default rate, which is meant for a real CPU's
# speed. At a quarter of the usual speed, that rate alone is a third of each CPU.
[[ $ARCH = arm* ]] && SLOW_SHIFT=2 || SLOW_SHIFT=0
# With a seed, a kernel that is compiled with LTO has its functions scattered, as by AutoFDO.
SHUFFLE_SEED=''
FAST_ALLOCATOR='init_on_alloc=0 cgroup_disable=memory'
case ${KERNEL:=6.12} in
5.10) KERNEL_SUITE=bullseye ;;
6.1) KERNEL_SUITE=bookworm ;;
6.12 | bare) KERNEL_SUITE=bookworm-backports ;;
debug) KERNEL_SUITE=bookworm-backports KERNEL_APPEND=irqchip.gicv3_pseudo_nmi=1 ICOUNT_SHIFT=0 ;;
6.12-rt) KERNEL_SUITE=bookworm-backports FLAVOUR=rt-$FLAVOUR ;;
6.12-16k) KERNEL_SUITE=bookworm-backports FLAVOUR=$FLAVOUR-16k DEFAULT_CPU=max ;;
7.3) KERNEL_SUITE=trixie-backports CC_SUITE=trixie COMPILER=gcc-14 ;;
vendor)
	KERNEL_SUITE=bookworm-backports COMPILER=clang-19 KBUILD_TOOLS=(LLVM=1) DEFAULT_CPU=max
	SHUFFLE_SEED=1 FAST_ALLOCATOR=''
	;;
*) die "KERNEL=$KERNEL is none of 5.10, 6.1, 6.12, 6.12-rt, 6.12-16k, 7.3, debug, bare, vendor" ;;
esac

QEMU_CPU=${CPU:=$DEFAULT_CPU}
# The architected algorithm for pointer authentication is very slow to emulate.
[[ ! $ARCH/$CPU =~ ^arm64/(max|vhe|mte)$ ]] || QEMU_CPU=max,pauth-impdef=on
# A board has a DEVICE_TREE and all of its BOARD_CPUS, and its kernel cannot turn it off.
DEVICE_TREE='' BOARD_CPUS=''
case $ARCH/$CPU in
arm64/raspi3b)
	MACHINE=raspi3b QEMU_CPU=cortex-a53 DEVICE_TREE=bcm2837-rpi-3-b.dtb BOARD_CPUS=4
	# The PL011 gets no driver there, so the early console stays.
	CONSOLE=tty0 PORT=ttyS1 KERNEL_APPEND+=' earlycon=pl011,0x3f201000 keep_bootcon'
	;;
arm64/vhe) MACHINE+=,virtualization=on ;;
arm64/mte) MACHINE+=,mte=on ;;
esac

# For each module that comes or goes, 32-bit ARM flushes its TLB page by page from the modules to
# the vmalloc area. All of RAM lies between them.
[[ $ARCH != armhf ]] || : "${MEMORY:=256}"

# CPUs can take turns only if one that waits for another says so, as arm64's do with YIELD. Elsewhere
# it spins through its whole turn, and each stop_machine() takes seconds. There, a guest on a
# clock that counts instructions has one CPU.
CPUS_YIELD=yes
[[ $ARCH == arm64 || $ARCH == x86_64 ]] || CPUS_YIELD=no

# With a thread for each CPU, QEMU can go on running its translation of code that another CPU has
# since patched. x86 patches by way of an INT3, and oopses on one that outlasts the patch.
PATCHES_RACE=no
[[ $ARCH != x86_64 ]] || PATCHES_RACE=yes

BUILD=$TOP/build/$ARCH
